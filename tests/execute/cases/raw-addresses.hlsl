// vk::RawBufferLoad and vk::RawBufferStore, of each shape.

#include "put.hlsli"

//! option hlsl.enable-16bit-types=true
//! buffer source  7 -2 0 5  1.0 2.0 3.0 4.0  2.5d 0x100000002l  1.5h 3s _
//! buffer copy    16*9
//! expect copy    1 8 0 1  4.0 3.0 2.0 9  1 -2 5.0d  3.0h 4s 9 9 9
//! buffer addresses &source &copy
StructuredBuffer<uint64_t> addresses;

struct Mixed { bool flag; int number; double wide; };

[numthreads(1, 1, 1)]
void main()
{
  uint64_t from = addresses[0], to = addresses[1];

  put(vk::RawBufferLoad(from));                                 //= 7
  put(vk::RawBufferLoad<int>(from + hide(4)));                  //= -2
  put(vk::RawBufferLoad<bool3>(from + 4));                      //= true false true
  put(vk::RawBufferLoad<float3>(from + 20));                    //= 2.0 3.0 4.0
  put((float) vk::RawBufferLoad<double>(from + 32, 8));         //= 2.5
  put(uint(vk::RawBufferLoad<uint64_t>(from + 40, 8) >> 32));   //= 1
  put((uint) vk::RawBufferLoad<uint16_t>(from + 50, 2));        //= 3

  Mixed mixed = vk::RawBufferLoad<Mixed>(from, 8);
  mixed.wide = 5;
  vk::RawBufferStore(to, true);
  vk::RawBufferStore<uint>(to + 4, 8);
  vk::RawBufferStore(to + 8, bool2(false, true));
  vk::RawBufferStore(to + 16, vk::RawBufferLoad<float4>(from + 16, 16).wzy);
  vk::RawBufferStore(to + 32, mixed, 8);
  vk::RawBufferStore<half>(to + 48, vk::RawBufferLoad<half>(from + 48, 2) * 2, 2);
  vk::RawBufferStore<uint16_t>(to + 50, 4, 2);

  // A store is seen by the next load.
  uint before = vk::RawBufferLoad(from);
  vk::RawBufferStore(from + hide(0), before + 1);
  put(vk::RawBufferLoad(from) - before);                        //= 1

  float2x2 m = vk::RawBufferLoad<float2x2>(from + 16);
  put(m._11_22);                                                //= 1.0 4.0
}
