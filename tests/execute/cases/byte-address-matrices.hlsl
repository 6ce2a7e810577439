// A byte-address buffer holds a matrix column by column, although others hold it row by row.
#include "put.hlsli"

struct Stated { row_major int2x3 m; };

//! option hlsl.row-major=true
//! buffer bytes 1:6 6*0
//! expect bytes 1:6 11 21 12 22 13 23
RWByteAddressBuffer bytes;

[numthreads(1, 1, 1)]
void main()
{
  put2(bytes.Load<int2x3>(0));    //= 1 3 5 2 4 6
  put2(bytes.Load<Stated>(0).m);  //= 1 3 5 2 4 6
  bytes.Store(24, int2x3(11, 12, 13, 21, 22, 23));
}
