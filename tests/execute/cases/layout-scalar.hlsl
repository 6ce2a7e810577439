// The scalar layout has no padding at all.
#include "put.hlsli"

//! option hlsl.layout=scalar
//! needs scalar-layout

//! buffer Constants 0.0:15.0
cbuffer Constants { float2 a; float3 b; float list[3]; float2x2 m; float4 c; };

[numthreads(1, 1, 1)]
void main()
{
  put(b);              //= 2.0 3.0 4.0
  put(list[hide(2)]);  //= 7.0
  put2(m);             //= 8.0 10.0 9.0 11.0
  put(c);              //= 12.0:15.0
}
