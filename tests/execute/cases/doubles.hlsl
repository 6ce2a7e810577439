// Doubles keep bits that floats lose.
#include "put.hlsli"

//! buffer wide 1.0d 3.0d 5*0.0d
//! expect wide 1.0d 3.0d 0.3333333333333333d 16777217.0d 0.1d 7.0d -3.0d
RWStructuredBuffer<double> wide;

[numthreads(1, 1, 1)]
void main()
{
  double one = wide[0], three = wide[1];
  wide[2] = one / three;
  wide[3] = hide(16777216.0) + one;
  wide[4] = one * 0.1L;
  wide[5] = fma(three, 2.0L, one);
  wide[6] = min(-abs(three), one);
  put((int)wide[3]);                                  //= 16777217
  put((float)wide[2]);                                //= 0x3eaaaaab
  put(one + 1e-12L > one);                            //= true
  put((float2)(double2(one, three) * hide(2)));       //= 2.0 6.0

  uint low, high;
  asuint(three, low, high);
  put(uint2(low, high));                              //= 0 0x40080000
  put((float)asdouble(hide(0u), hide(0xc0140000u)));  //= -5.0
}
