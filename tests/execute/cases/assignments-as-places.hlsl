#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  int a = hide(1);
  float2 v = hide(float2(1, 2));

  ++(++a);
  put(a);                                     //= 3
  (a += 2) *= 3;
  put(a);                                     //= 15
  (--v).y = 7;
  put(v);                                     //= 0.0 7.0
}
