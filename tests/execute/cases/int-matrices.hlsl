// Matrices of integers and bools, which SPIR-V does not have.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  int2x3 m = int2x3(1, -2, 3, 4, 5, -6) * hide(1);
  put2(m / 2);                               //= 0 -1 1  2 2 -3
  put2(m & 3);                               //= 1 2 3  0 1 2
  put2(~m << 1);                             //= -4 2 -8  -10 -12 10
  put3(transpose(m));                        //= 1 4  -2 5  3 -6
  put(mul(m, int3(1, 10, 100)));             //= 281 -546
  put(mul(int2(1, 10), m));                  //= 41 48 -57
  put2(mul(m, transpose(m)));                //= 14 -24  -24 77
  put2((float2x2)m * 0.5);                   //= 0.5 -1.0 2.0 2.5

  m[hide(1)][hide(0)] = 0;
  m._13_11 = int2(7, 8);
  put2(m);                                   //= 8 -2 7  0 5 -6

  bool2x3 positive = m > 0;
  put2(positive);                            //= true false true  false true false
  put2(!positive);                           //= false true false  true false true
  put(bool2(any(positive), all(positive)));  //= true false
  put2((uint2x2)positive + 1);               //= 2 1 1 2
}
