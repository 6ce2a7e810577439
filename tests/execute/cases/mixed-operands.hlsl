// Operands of different types and shapes meet at a common type.
#include "put.hlsli"

float takes_vector(float3 v) { return v.x + v.y + v.z; }
int2 gives_pair(float x) { return x; }

[numthreads(1, 1, 1)]
void main()
{
  int2 i = hide(int2(-3, 4));
  uint2 u = hide(uint2(1, 2));
  bool2 b = hide(bool2(true, false));
  float f = hide(0.5);
  put(i * f);                   //= -1.5 2.0
  put(i + u > 0);               //= true true
  put(b + f);                   //= 1.5 0.5
  put(b * i);                   //= -3 0
  put(b & 3);                   //= 1 0
  put(~b);                      //= -2 -1
  put(!i);                      //= false false
  put(!(f - 0.5));              //= true
  put(i < f);                   //= true false
  put(takes_vector(i.y));       //= 12.0
  put(gives_pair(f + 2));       //= 2 2
  put(clamp(i, f, 2.5));        //= 0.5 2.5
  put(lerp(i, u, f));           //= -1.0 3.0
  put(floor(i));                //= -3.0 4.0
  put(abs(hide(0xfffffffeu)));  //= 0xfffffffe
  put(sign(u - 1));             //= 0 1

  b.y |= true;
  b.x ^= true;
  put(b);                       //= false true
  bool sum = hide(true);
  sum += 1;
  put((int)sum);                //= 1
  u -= f;
  put(u);                       //= 0 1
  i /= 2u;
  put(i);                       //= 0x7ffffffe 2
}
