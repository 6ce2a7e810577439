// Reading and writing each kind of RWTexture.
#include "put.hlsli"

//! texture line1 r32i size=3 1 2 3
//! expect line1 1 -2 4
RWTexture1D<int> line1;
//! texture plane rgba32f size=2x1 1.0:8.0
//! expect plane 8.0 7.0 6.0 5.0  5.0 0.0 7.0 0.5
RWTexture2D<float4> plane;
//! texture pairs rg32f size=1x2
//! expect pairs 0.0 0.0 1.5 1.5
RWTexture2D<float2> pairs;
//! texture planes r32ui size=2x1 layers=2
//! expect planes 0 0 9 0
RWTexture2DArray<uint> planes;
//! texture volume r32f size=2x2x2 1.0:8.0
//! expect volume 1.0:5.0 12.0 7.0 8.0
RWTexture3D<float> volume;
//! texture bytes rgba8
//! expect bytes 0xff3300ff
[[vk::image_format("rgba8")]] RWTexture2D<float4> bytes;

void twice(inout float x) { x *= 2; }

[numthreads(1, 1, 1)]
void main()
{
  uint one = hide(1u);
  line1[one] = -line1[one];
  put(line1[2]++);              //= 3
  plane[uint2(0, 0)] = plane.Load(int2(one, 0)).wzyx;
  plane[uint2(one, 0)].yw = float2(0, 0.5);
  pairs[uint2(0, one)] = 1.5;
  planes[uint3(0, 0, one)] = 9;
  twice(volume[uint3(one, 0, one)]);
  put(volume[uint3(1, 0, 1)]);  //= 12.0
  bytes[uint2(0, 0)] = float4(2, -1, 0.2, 1);
}
