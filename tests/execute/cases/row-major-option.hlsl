// The option makes rows the default.
#include "put.hlsli"

//! option hlsl.row-major=true

//! buffer Matrices 0.0:15.0
cbuffer Matrices { float2x2 by_default; column_major float2x2 by_column; };

[numthreads(1, 1, 1)]
void main()
{
  put2(by_default);  //= 0.0 1.0 4.0 5.0
  put2(by_column);   //= 8.0 12.0 9.0 13.0
}
