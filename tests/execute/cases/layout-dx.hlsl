// Direct3D's layout: structured buffers are packed, and constants fill the ends of rows.
#include "put.hlsli"

//! option hlsl.layout=dx
//! needs scalar-layout

struct Vertex { float3 position; float2 uv; float2x3 m; };

//! buffer vertices 0.0:21.0
StructuredBuffer<Vertex> vertices;

//! buffer Constants 0.0:15.0
cbuffer Constants { float list[2]; float3 after_list; float2 a; float3 b; };

[numthreads(1, 1, 1)]
void main()
{
  put(vertices[hide(1)].position);  //= 11.0 12.0 13.0
  put(vertices[1].uv);              //= 14.0 15.0
  put2(vertices[0].m);              //= 5.0 7.0 9.0  6.0 8.0 10.0
  put(list[hide(1)]);               //= 4.0
  put(after_list);                  //= 5.0 6.0 7.0
  put(b);                           //= 12.0 13.0 14.0
}
