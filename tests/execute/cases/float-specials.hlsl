// Infinities, NaNs and the negative zero.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  float inf = hide(1.#INF), nan = asfloat(hide(0x7fc00000u)), one = hide(1.0);
  put(float2(inf, -inf));                                    //= inf -inf
  put(one / inf);                                            //= 0.0
  put(isinf(float3(inf, -inf, one)));                        //= true true false
  put(isnan(float3(nan, inf, one)));                         //= true false false
  put(isfinite(float3(nan, inf, one)));                      //= false false true
  put(bool4(nan < one, nan <= one, nan > one, nan >= one));  //= 4*false
  put(nan == one);                                           //= false
  put(float2(min(nan, one), max(one, nan)));                 //= 1.0 1.0
  put(asuint(-hide(0.0)));                                   //= 0x80000000
  put(asuint(abs(asfloat(hide(0x80000000u)))));              //= 0
  put(hide(0.0) == asfloat(hide(0x80000000u)));              //= true

  // The sum is rounded before the difference is taken.
  precise float large = hide(16777216.0);
  precise float lost = (large + one) - large;
  put(lost);                                                 //= 0.0
}
