// Values that the front end must know: array lengths, case labels and sizes.
#include "put.hlsli"

static const int BASE = 3;
static const uint MASK = (1u << BASE) - 1;
static const float HALF = 1.0 / 2;
static const int2 PAIR = int2(BASE, BASE * 2);
static const int TABLE[] = { BASE, BASE + 1, -7 / 2, -7 % 4 };
static const float3 AXIS = normalize(float3(0, 3, 4));

[numthreads(1, 1, 1)]
void main()
{
  const int local = BASE > 2 ? 4 : 1;
  int a[BASE * 2 - local];
  int b[PAIR.y];
  int c[(int)(HALF * 6)];
  put(uint3(sizeof(a), sizeof(b), sizeof(c)));                //= 8 24 12
  put(uint3(sizeof(float3), sizeof(double), sizeof(int2x2))); //= 12 8 16
  put(MASK);                                                  //= 7
  put(int2(TABLE[2], TABLE[hide(3)]));                        //= -3 -3
  put(TABLE[hide(1)]);                                        //= 4
  put(AXIS);                                                  //= ~1e-6 0.0 0.6 0.8

  switch (hide(7))
  {
  case BASE: put(0); break;
  case BASE + local: put(1); break;                           //= 1
  default: put(2); break;
  }
}
