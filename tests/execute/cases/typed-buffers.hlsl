// Buffer and RWBuffer, whose elements have a format.
#include "put.hlsli"

//! texture colors rgba32f size=2 1.0:8.0
Buffer<float4> colors;
//! texture pairs rg32i size=3 -1:4
Buffer<int2> pairs;
//! texture bytes rgba8 0xff0000ff
Buffer<float4> bytes;

//! texture counts r32ui size=3 5 6 7
//! expect counts 5 16 5
RWBuffer<uint> counts;
//! texture sums rgba32f size=2
//! expect sums 4*0.0 6.0 8.0 10.0 12.0
RWBuffer<float4> sums;

[numthreads(1, 1, 1)]
void main()
{
  int one = hide(1);
  put(colors[one]);        //= 5.0:8.0
  put(colors.Load(0).wy);  //= 4.0 2.0
  put(pairs[one + 1]);     //= 3 4
  put(bytes[0]);           //= 1.0 0.0 0.0 1.0

  counts[one] += 10;
  counts[2] = counts.Load(0);
  sums[one] = colors[0] + colors[1];

  uint2 sizes;
  pairs.GetDimensions(sizes.x);
  sums.GetDimensions(sizes.y);
  put(sizes);              //= 3 2
}
