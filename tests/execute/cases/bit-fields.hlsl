#include "put.hlsli"

struct Packed { uint low : 4; uint middle : 8; uint high : 20; int small : 3; int large : 9; float after; };

enum class Model : uint { Unlit, Hair };
struct WithEnum { uint low : 4; Model model : 4; };

//! buffer stored 0x12345678 0xfffff01d 1.5  3*0
//! expect stored 0x12345ff8 0xfffff01d 1.5  0x00003021 0x0000002c 6.0
RWStructuredBuffer<Packed> stored;

//! buffer raw 0x12345678 0x0000001d 2.5  3*0
//! expect raw 0x12345678 0x0000001d 2.5  0x00003021 0x0000002c 6.0
RWByteAddressBuffer raw;

[numthreads(1, 1, 1)]
void main()
{
  Packed local = { hide(0x11u), 2, 3, hide(4), 5, 6 };
  Packed loaded = stored[0];

  put(sizeof(Packed));                                      //= 12
  put(sizeof(WithEnum));                                    //= 4
  put(uint3(loaded.low, loaded.middle, loaded.high));       //= 8 0x67 0x12345
  put(int2(stored[0].small, stored[0].large));              //= -3 3
  put(int2(local.low, local.small));                        //= 1 -4
  put(raw.Load<Packed>(0).middle);                          //= 0x67

  stored[1] = local;
  raw.Store(12, local);
  put(stored[0].middle = hide(0x1ffu));                     //= 0xff
  local.low += 15;
  put(local.low);                                           //= 0
}
