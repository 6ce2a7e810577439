// Atomics on 64-bit integers.
#include "put.hlsli"

//! buffer cells 0xffffffffl 5l
//! expect cells 0x100000000l 0x700000000l
RWStructuredBuffer<uint64_t> cells;

[numthreads(1, 1, 1)]
void main()
{
  uint64_t before;
  InterlockedAdd(cells[0], 1, before);
  put(uint2(before, before >> 32));  //= 0xffffffff 0
  InterlockedMax(cells[1], (uint64_t)hide(7u) << 32);
}
