// From HLSL 202x on, a literal has a type from the start, as in C.
#include "put.hlsli"

//! option hlsl.hlsl-version=202x

[numthreads(1, 1, 1)]
void main()
{
  put(uint4(sizeof(1), sizeof(1l), sizeof(3000000000), sizeof(1.0)));   //= 4 8 8 4
  put(0xFFFFFFFF + 2 == 1);                   //= true
  put(16777216.0 + 1.0 - 16777216.0);         //= 0.0
  put(1 << 33);                               //= 2
}
