// Matrices in buffers lie by column unless they say otherwise.
#include "put.hlsli"

struct Pair { float2x2 m[2]; };

//! buffer Matrices 0.0:63.0
cbuffer Matrices
{
  float2x3 by_default;
  row_major float2x3 by_row;
  column_major float3x2 by_column;
  Pair pair;
#pragma pack_matrix(row_major)
  float2x2 by_pragma;
  column_major float2x2 despite_pragma;
#pragma pack_matrix(column_major)
};

[numthreads(1, 1, 1)]
void main()
{
  put2(by_default);                       //= 0.0 4.0 8.0  1.0 5.0 9.0
  put2(by_row);                           //= 12.0 13.0 14.0  16.0 17.0 18.0
  put3(by_column);                        //= 20.0 24.0  21.0 25.0  22.0 26.0
  put2(pair.m[hide(1)]);                  //= 36.0 40.0  37.0 41.0
  put2(by_pragma);                        //= 44.0 45.0  48.0 49.0
  put2(despite_pragma);                   //= 52.0 56.0  53.0 57.0
  put(by_default[hide(1)][hide(2)]);      //= 9.0
  put(by_row._12_21);                     //= 13.0 16.0
  put(mul(by_default, float3(1, 0, 1)));  //= 8.0 10.0
  put(mul(float2(1, 1), by_row));         //= 28.0 30.0 32.0

  Pair copy = pair;
  put2(copy.m[0]);                        //= 28.0 32.0  29.0 33.0
}
