// Rounding, signs and the parts of a float.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  float4 v = hide(float4(2.5, -2.5, 3.5, -0.75));
  put(floor(v));                                 //= 2.0 -3.0 3.0 -1.0
  put(ceil(v));                                  //= 3.0 -2.0 4.0 0.0
  put(trunc(v));                                 //= 2.0 -2.0 3.0 0.0
  put(round(v));                                 //= 2.0 -2.0 4.0 -1.0
  put(frac(v));                                  //= 0.5 0.5 0.5 0.25
  put(abs(v));                                   //= 2.5 2.5 3.5 0.75
  put(sign(float3(v.xy, 0)));                    //= 1 -1 0
  put(fmod(v, 2));                               //= 0.5 -0.5 1.5 -0.75
  put(fmod(v.x, -2));                            //= 0.5

  float4 whole;
  put(modf(v, whole));                           //= 0.5 -0.5 0.5 -0.75
  put(whole);                                    //= 2.0 -2.0 3.0 0.0

  float2 exponent;
  put(frexp(hide(float2(12, 0.25)), exponent));  //= 0.75 0.5
  put(exponent);                                 //= 4.0 -1.0
  put(ldexp(v.xy, float2(3, -1)));               //= ~1e-6 20.0 -1.25
}
