// Angles, within the precision that Vulkan promises.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  float2 v = hide(float2(0.5, -1));
  put(sin(v));            //= ~1e-3 0.479426 -0.841471
  put(cos(v));            //= ~1e-3 0.877583 0.540302
  put(tan(v));            //= ~1e-3 0.546302 -1.557408
  put(asin(v));           //= ~1e-3 0.523599 -1.570796
  put(acos(v));           //= ~1e-3 1.047198 3.141593
  put(atan(v));           //= ~1e-3 0.463648 -0.785398
  put(atan2(v, v.yx));    //= ~1e-3 2.677945 -1.107149
  put(sinh(v));           //= ~1e-3 0.521095 -1.175201
  put(cosh(v));           //= ~1e-3 1.127626 1.543081
  put(tanh(v));           //= ~1e-3 0.462117 -0.761594
  put(degrees(v));        //= ~1e-5 28.64789 -57.29578
  put(radians(v * 180));  //= ~1e-5 1.570796 -3.141593

  float4 both;
  sincos(v, both.xy, both.zw);
  put(both);              //= ~1e-3 0.479426 -0.841471 0.877583 0.540302
}
