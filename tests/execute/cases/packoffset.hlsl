// Members placed by hand, in any order.
#include "put.hlsli"

//! buffer Placed 0.0:19.0
cbuffer Placed
{
  float4 last : packoffset(c4);
  float2 middle : packoffset(c1.z);
  float first : packoffset(c0.y);
  float list[2] : packoffset(c2);
};

struct Spaced
{
  float a;
  [[vk::offset(20)]] float b;
  float c;
};

//! buffer spaced 0.0:7.0
ConstantBuffer<Spaced> spaced;

[numthreads(1, 1, 1)]
void main()
{
  put(last);                                  //= 16.0:19.0
  put(middle);                                //= 6.0 7.0
  put(first);                                 //= 1.0
  put(list[1]);                               //= 12.0
  put(float3(spaced.a, spaced.b, spaced.c));  //= 0.0 5.0 6.0
}
