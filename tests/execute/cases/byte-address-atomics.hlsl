// Atomics on 64 bits and on floats, at byte addresses.
#include "put.hlsli"

//! buffer bytes 0xffffffffl -5l -5l 0xf0l 7l 7l  1.5 -0.0 nan
//! expect bytes 0x100000001l 3l -5l 0x100000033l 0x900000000l 7l  2.5 4.0 6.0
RWByteAddressBuffer bytes;
//! buffer several[0] 0l
//! buffer several[1] 0l 1l
//! expect several[1] 0l 0x500000001l
RWByteAddressBuffer several[2];

void put64(uint64_t value) { put(uint2(value, value >> 32)); }
void add(RWByteAddressBuffer to, uint64_t value) { to.InterlockedAdd64(8, value); }

[numthreads(1, 1, 1)]
void main()
{
  uint64_t before;
  float old;

  bytes.InterlockedAdd64(hide(0u), 2, before);
  put64(before);                                      //= 0xffffffff 0
  bytes.InterlockedMax64(8, (int64_t)hide(3));
  bytes.InterlockedMax64(16, (uint64_t)hide(3u));
  bytes.InterlockedOr64(24, 0x100000003ull);
  bytes.InterlockedAnd64(24, ~0x80ull);
  bytes.InterlockedXor64(24, 0x40);
  bytes.InterlockedCompareExchange64(32, 7, 0x900000000ull, before);
  put64(before);                                      //= 7 0
  bytes.InterlockedCompareStore64(40, 0x100000007ull, 1);
  put(bytes.Load(4));                                 //= 1

  bytes.InterlockedExchangeFloat(48, 2.5, old);
  put(old);                                           //= 1.5
  bytes.InterlockedCompareExchangeFloatBitwise(52, hide(0.0), 3, old);
  put(asuint(old));                                   //= 0x80000000
  bytes.InterlockedCompareStoreFloatBitwise(52, old, 4);
  bytes.InterlockedCompareStoreFloatBitwise(56, bytes.Load<float>(56), 6);

  add(several[1], 0x500000000ull);
}
