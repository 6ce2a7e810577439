// Behind a pointer, the layout scalar leaves no gaps.

#include "put.hlsli"

//! option hlsl.layout=scalar
//! needs scalar-layout
//! buffer numbers 0.0:31.0
//! buffer addresses &numbers
StructuredBuffer<uint64_t> addresses;

struct Record { float a; float2 b; float3 c[2]; float2x3 m; float last; };

[numthreads(1, 1, 1)]
void main()
{
  vk::BufferPointer<Record> p = vk::BufferPointer<Record>(addresses[0]);
  Record whole = p.Get();

  put(p.Get().b);               //= 1.0 2.0
  put(p.Get().c[hide(1)]);      //= 6.0 7.0 8.0
  put(p.Get().m[1]);            //= 10.0 12.0 14.0
  put(whole.last);              //= 15.0
}
