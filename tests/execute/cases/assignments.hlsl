// Compound assignments convert their result back, and find their target once.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  int i = hide(10);
  put(i += 5);                     //= 15
  put(i -= 1);                     //= 14
  put(i *= 3);                     //= 42
  put(i /= 4);                     //= 10
  put(i %= 6);                     //= 4
  put(i <<= 3);                    //= 32
  put(i |= 5);                     //= 37
  put(i &= 0x1f);                  //= 5
  put(i ^= 6);                     //= 3
  put(i >>= 1);                    //= 1
  i += 6;
  i *= hide(0.5);
  put(i);                          //= 3

  float f;
  f = i = hide(2.75);
  put(f);                          //= 2.0

  int a[3] = { 10, 20, 30 };
  int n = hide(0);
  a[n++] += 1;
  a[++n]--;
  put(int4(a[0], a[1], a[2], n));  //= 11 20 29 2

  float3 v = hide(float3(1, 2, 3));
  v *= 2;
  v.zx -= float2(1, 2);
  put(v);                          //= 0.0 4.0 5.0
  put((n = 7, n + 1));             //= 8
}
