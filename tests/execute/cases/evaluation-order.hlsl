// Operands are read from left to right, before later ones change them.
#include "put.hlsli"

static int global;

int bump() { return ++global; }
int digits(int a, int b, int c) { return a * 100 + b * 10 + c; }

[numthreads(1, 1, 1)]
void main()
{
  global = hide(1);
  put(global + bump() * 10);            //= 21
  put(digits(global, bump(), global));  //= 233
  put(int3(bump(), global, bump()));    //= 4 4 5

  int i = hide(1);
  put(digits(i, i++, i));               //= 112
  put(max(i, ++i) + min(i++, 9));       //= 6
  put(i);                               //= 4

  // Intrinsics that use an argument twice still evaluate it once.
  float f = hide(1.0);
  put(lerp(f++, 5, 0.5));               //= 3.0
  put(dot((f++).xx, 1));                //= 4.0
  put((float3)f++);                     //= 3*3.0
  put((float4)(float2x2)f++);            //= 4*4.0
  put(f);                               //= 5.0

  float2x2 m = 0;
  int4 v = 0;
  i = hide(0);
  m[i++].yx += float2(1, 2);
  v[i++]++;
  put2(m);                              //= 2.0 1.0 0.0 0.0
  put(v);                               //= 0 1 0 0
  put(i);                               //= 2
}
