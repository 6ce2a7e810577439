// OpenGL's layout aligns a vector to its size.
#include "put.hlsli"

//! option hlsl.layout=gl

//! buffer Constants 0.0:11.0
cbuffer Constants { float a; float3 b; float c; float d; float2 e; };

[numthreads(1, 1, 1)]
void main()
{
  put(b);                //= 4.0 5.0 6.0
  put(float4(c, d, e));  //= 7.0 8.0 10.0 11.0
}
