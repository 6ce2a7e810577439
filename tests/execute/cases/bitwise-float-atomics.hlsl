// Floats in a structured buffer are compared as bits, wherever in it they lie.
#include "put.hlsli"

struct Cell { float first; float lanes[3]; float2x2 by_column; row_major float2x2 by_row; };

//! buffer cells[0] 12*0.0
//! buffer cells[1] 12*0.0  -0.0 1.0 2.0 3.0  4.0 5.0 6.0 7.0  8.0 9.0 10.0 11.0
//! expect cells[1] 12*0.0  -0.0 1.0 2.0 30.0  4.0 5.0 60.0 7.0  8.0 90.0 10.0 11.0
RWStructuredBuffer<Cell> cells[2];

void swap(inout float target, float from, float to) { InterlockedCompareStoreFloatBitwise(target, from, to); }

[numthreads(1, 1, 1)]
void main()
{
  uint one = hide(1u);
  float old;

  InterlockedCompareExchangeFloatBitwise(cells[1][one].first, 0.0, 5, old);
  put(asuint(old));  //= 0x80000000
  swap(cells[NonUniformResourceIndex(hide(1.0))][one].lanes[hide(2)], 3, 30);
  InterlockedCompareStoreFloatBitwise(cells[1][one].by_column[0][one], 6, 60);
  InterlockedCompareExchangeFloatBitwise(cells[1][one].by_row[0][one], 9, 90, old);
  put(old);          //= 9.0
}
