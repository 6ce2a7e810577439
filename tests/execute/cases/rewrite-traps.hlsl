// Expressions that look as if they could be simpler, and cannot.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  int i = hide(-7);
  uint u = hide(0x80000001u);
  float f = hide(-1.5);
  put(i / 2 * 2);                                     //= -6
  put(i % 2 == 1);                                    //= false
  put(i >> 1 << 1);                                   //= -8
  put(u * 2 / 2);                                     //= 1
  put(u + u > u);                                     //= false
  put(u << 1 >> 1);                                   //= 1
  put(int3(5 - (i - 3), 5 - (3 - i), (i - 3) - 5));   //= 15 -5 -15
  put((uint)i / 2);                                   //= 0x7ffffffc
  put((int)u / 2);                                    //= -1073741823
  put((int)u >> 31);                                  //= -1
  put(u > 0 && u - 1 >= 0);                           //= true
  put((i > 0 ? 1 : 0) - (i < 0 ? 1u : 0u));           //= -1
  put((i & 3) + (i | 3));                             //= -4
  put(float3(-abs(f), abs(-f), -(f - 1)));            //= -1.5 1.5 2.5
  put(float2(min(max(f, 1), 0), max(min(f, 0), 1)));  //= 0.0 1.0
  put(float2(saturate(-f) * 2, saturate(-f * 2)));    //= 2.0 1.0
  put(sqrt(f * f));                                   //= ~1e-6 1.5
  put(float2(floor(-f), -floor(f)));                  //= 1.0 2.0
  put(f < 0 ? f : -f);                                //= -1.5
  put((bool)(i & 2) == (bool)(i & 4));                //= true
  put((bool)i + (bool)u);                             //= 2
}
