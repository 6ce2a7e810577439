// Powers, roots and logarithms.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  float2 v = hide(float2(4, 0.25));
  put(sqrt(v));         //= ~1e-6 2.0 0.5
  put(rsqrt(v));        //= ~1e-5 0.5 2.0
  put(rcp(v));          //= ~1e-6 0.25 4.0
  put(exp(v));          //= ~1e-4 54.59815 1.284025
  put(exp2(v));         //= ~1e-4 16.0 1.189207
  put(log(v));          //= ~1e-4 1.386294 -1.386294
  put(log2(v));         //= ~1e-4 2.0 -2.0
  put(log10(v * 250));  //= ~1e-4 3.0 1.795880
  put(pow(v, 1.5));     //= ~1e-4 8.0 0.125
  put(pow(v, 2));       //= ~1e-4 16.0 0.0625
  put(pow(2, v));       //= ~1e-4 16.0 1.189207
  put(sqrt(hide(9)));   //= ~1e-6 3.0
}
