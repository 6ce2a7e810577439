// Each word of the buffer holds its own index, so a value shows where it was read.
#include "put.hlsli"

struct Inner { float3 f; };

//! buffer Packed 0.0:47.0
cbuffer Packed : register(b2)
{
  float a;
  float3 fits;
  float2 b;
  float3 straddles;
  float c;
  Inner inner;
  float after_struct;
  float list[2];
  float2 after_list;
  float2 d;
  float4 rows[2];
};

[numthreads(1, 1, 1)]
void main()
{
  put(a);                               //= 0.0
  put(fits);                            //= 1.0 2.0 3.0
  put(b);                               //= 4.0 5.0
  put(straddles);                       //= 8.0 9.0 10.0
  put(c);                               //= 11.0
  put(inner.f);                         //= 12.0 13.0 14.0
  put(after_struct);                    //= 16.0
  put(float2(list[0], list[hide(1)]));  //= 20.0 24.0
  put(float4(after_list, d));           //= 28.0:31.0
  put(rows[hide(1)][hide(2)]);          //= 38.0

  float copy[2] = list;
  put(copy[hide(1)]);                   //= 24.0
}
