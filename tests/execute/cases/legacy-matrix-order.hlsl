// With the option, a byte-address buffer holds every matrix row by row.
#include "put.hlsli"

//! option hlsl.legacy-buffer-matrix-order=true
//! buffer bytes 1:6
//! expect bytes 1 2 9 4 5 6
RWByteAddressBuffer bytes;

[numthreads(1, 1, 1)]
void main()
{
  int2x3 m = bytes.Load<int2x3>(0);

  put2(m);  //= 1 2 3 4 5 6
  m._13 = 9;
  bytes.Store(0, m);
}
