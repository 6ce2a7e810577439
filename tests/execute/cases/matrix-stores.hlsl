// Writing whole matrices, rows and elements to buffers.
#include "put.hlsli"

struct Both { float2x2 by_column; row_major float2x2 by_row; };

//! buffer both 16*0.0
//! expect both 1.0 3.0 2.0 4.0  1.0 2.0 3.0 4.0   0.0 5.0 7.0 6.0  0.0 8.0 9.0 0.0
RWStructuredBuffer<Both> both;

//! buffer bare 1.0:8.0
//! expect bare 1.0:4.0  1.0 3.0 2.0 4.0
RWStructuredBuffer<float2x2> bare;

[numthreads(1, 1, 1)]
void main()
{
  both[0].by_column = float2x2(hide(float4(1, 2, 3, 4)));
  both[0].by_row = both[0].by_column;
  both[1].by_column[hide(1)] = float2(5, 6);
  both[1].by_column._12 = 7;
  both[1].by_row._12_21 = float2(8, 9);

  put2(bare[0]);  //= 1.0 3.0 2.0 4.0
  bare[1] = transpose(bare[0]);
}
