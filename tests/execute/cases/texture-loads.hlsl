// Load and [] on each kind of texture.
#include "put.hlsli"

//! texture line1 r32f size=4 levels=2 1.0:6.0
Texture1D<float> line1;
//! texture lines r32i size=2 layers=2 -4:-1
Texture1DArray<int> lines;
//! texture plane rg32f size=2x2 levels=2 1.0:10.0
Texture2D<float2> plane;
//! texture planes r32ui size=2x2 layers=2 levels=2 1:10
Texture2DArray<uint> planes;
//! texture volume r32f size=2x2x2 1.0:8.0
Texture3D<float> volume;
//! texture color rgba32f 1.0:4.0
Texture2D color;
//! texture multi rgba32f size=2x2 samples=4 5.0:8.0
Texture2DMS<float4> multi;

[numthreads(1, 1, 1)]
void main()
{
  int one = hide(1);
  put(line1[one + 1]);                            //= 3.0
  put(line1.Load(int2(one, 1)));                  //= 6.0
  put(line1.Load(int2(one, 0), 2));               //= 4.0
  put(lines[uint2(0, one)]);                      //= -2
  put(lines.Load(int3(one, 0, 0)));               //= -3
  put(plane[uint2(one, 0)]);                      //= 3.0 4.0
  put(plane.Load(int3(0, one, 0)));               //= 5.0 6.0
  put(plane.Load(int3(0, one, 0), int2(1, -1)));  //= 3.0 4.0
  put(plane.mips[one][uint2(0, 0)]);              //= 9.0 10.0
  put(planes[uint3(one, 0, 1)]);                  //= 6
  put(planes.Load(int4(0, 0, one, 1)));           //= 10
  put(volume[uint3(0, one, 1)]);                  //= 7.0
  put(volume.Load(int4(one, 0, 1, 0)));           //= 6.0
  put(color[uint2(0, 0)].wzy);                    //= 4.0 3.0 2.0
  put(multi.Load(int2(one, 1), 3));               //= 5.0:8.0
  put(multi.sample[2][uint2(0, one)].y);          //= 6.0
}
