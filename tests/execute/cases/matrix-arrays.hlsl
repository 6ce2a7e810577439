// Arrays of matrices, and matrices that are not square, in buffers.
#include "put.hlsli"

//! buffer Bones 0.0:47.0
cbuffer Bones
{
  float4x3 by_column[2];
  row_major float3x4 by_row[2];
};

struct Grid { row_major int2x3 cells; };

//! buffer grids 1 2 3 _ 4 5 6 _
//! expect grids 1 2 -3 _ 8 10 12
RWStructuredBuffer<Grid> grids;

[numthreads(1, 1, 1)]
void main()
{
  int one = hide(1);
  put(by_column[one][3]);                        //= 15.0 19.0 23.0
  put(mul(float4(1, 0, 0, 1), by_column[one]));  //= 27.0 35.0 43.0
  put(by_row[one][one]);                         //= 40.0:43.0
  put(mul(by_row[0], float4(1, 0, 0, 1)));       //= 51.0 59.0 67.0
  put(((float3x3)by_row[one])._33_12);           //= 46.0 37.0

  float4x3 copies[2] = by_column;
  put(copies[one]._m30_m02);                     //= 15.0 20.0

  put2(grids[0].cells);                          //= 1:6
  grids[0].cells[one] *= 2;
  grids[0].cells._13 = -3;
}
