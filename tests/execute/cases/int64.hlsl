// 64-bit integers.
#include "put.hlsli"

void put64(uint64_t x) { put(uint2(x, x >> 32)); }

//! buffer wide -5l 0l
//! expect wide -5l 25000000000l
RWStructuredBuffer<int64_t> wide;

[numthreads(1, 1, 1)]
void main()
{
  uint64_t big = hide(0xffffffffu);
  int64_t negative = hide(-7);
  put64(big + 1);                                      //= 0x100000000l
  put64(big * big);                                    //= 0xfffffffe00000001l
  put64(negative);                                     //= -7l
  put64(negative / 2);                                 //= -3l
  put64(negative % 4);                                 //= -3l
  put64(negative >> 1);                                //= -4l
  put64((uint64_t)negative >> 60);                     //= 15l
  put64(1ull << hide(40));                             //= 0x10000000000l
  put64(big << hide(68));                              //= 0xffffffff0l
  put64(~big ^ 0x123456789abcdef0ull);                 //= 0xedcba9879abcdef0l
  put64(max(negative, -9) + abs(negative));            //= 0l
  put64((int64_t)hide(-3e10));                         //= -30000001024l
  put(bool2(wide[0] < 0, (uint64_t)wide[0] < big));    //= true false
  put((float)(big + 1));                               //= 4294967296.0
  put((bool)(big + 1));                                //= true
  wide[1] = wide[0] * -5000000000ll;
}
