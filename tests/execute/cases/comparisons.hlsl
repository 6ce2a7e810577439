// Each comparison on each kind of number, lane by lane.
#include "put.hlsli"

#define COMPARE(a, b) put(a < b); put(a <= b); put(a > b); put(a >= b); put(a == b); put(a != b)

[numthreads(1, 1, 1)]
void main()
{
  int3 i = hide(int3(-1, 2, 3));
  uint3 u = hide(uint3(1, 2, 0xffffffff));
  float3 f = hide(float3(-0.5, 2, 2.5));
  COMPARE(i, 2);                           //= 1 0 0  1 1 0  0 0 1  0 1 1  0 1 0  1 0 1
  COMPARE(u, 2);                           //= 1 0 0  1 1 0  0 0 1  0 1 1  0 1 0  1 0 1
  COMPARE(2, f);                           //= 0 0 1  0 1 1  1 0 0  1 1 0  0 1 0  1 0 1
  put(!(i < 2));                           //= false true true
  put(i.z > i.y > i.x);                    //= true
  put(hide(true) > hide(false));           //= true
  put(hide(bool2(true, false)) == false);  //= false true
}
