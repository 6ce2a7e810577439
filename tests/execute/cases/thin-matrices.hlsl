// Matrices with one row or one column.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  float1x3 row = float1x3(hide(float3(1, 2, 3)));
  float3x1 column = float3x1(4, 5, 6);
  float1x1 single = hide(2.0);
  put(row[0]);                                           //= 1.0 2.0 3.0
  put(float3(row._13, column._21, column[hide(2)][0]));  //= 3.0 5.0 6.0
  put(mul(row, column)._11);                             //= 32.0
  put3(mul(column, row));                             //= 4.0 8.0 12.0  5.0 10.0 15.0  6.0 12.0 18.0
  put(mul(single, row)[0]);                              //= 2.0 4.0 6.0
  put((float3)transpose(row));                           //= 1.0 2.0 3.0
  put((float2)mul(float2x3(1, 0, 0, 0, 1, 1), column));  //= 4.0 11.0
  column[1] = 0;
  column._m20 *= single._11;
  put((float3)column);                                   //= 4.0 0.0 12.0
}
