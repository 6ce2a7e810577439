// Behind a pointer, OpenGL's layout is std430.

#include "put.hlsli"

//! option hlsl.layout=gl
//! buffer numbers 0.0:31.0
//! buffer addresses &numbers
StructuredBuffer<uint64_t> addresses;

struct Record { float a; float2 b; float3 c[2]; float2x3 m; float last; };

[numthreads(1, 1, 1)]
void main()
{
  vk::BufferPointer<Record> p = vk::BufferPointer<Record>(addresses[0]);
  Record whole = p.Get();

  put(p.Get().b);               //= 2.0 3.0
  put(p.Get().c[hide(1)]);      //= 8.0 9.0 10.0
  put(p.Get().m[1]);            //= 13.0 15.0 17.0
  put(whole.last);              //= 18.0
}
