// Prefix and postfix, on scalars, vectors, members and matrices.
#include "put.hlsli"

struct Counter { uint n; };

[numthreads(1, 1, 1)]
void main()
{
  int i = hide(5);
  put(i++);    //= 5
  put(++i);    //= 7
  put(i--);    //= 7
  put(--i);    //= 5

  float2 v = hide(float2(0.5, -1));
  put(v++);    //= 0.5 -1.0
  put(--v.y);  //= -1.0
  put(v);      //= 1.5 -1.0

  Counter c = { hide(0u) };
  c.n--;
  put(c.n);    //= 0xffffffff

  float2x2 m = float2x2(v, v * 2);
  m++;
  --m[1];
  m._12++;
  put2(m);     //= 2.5 1.0 3.0 -2.0
}
