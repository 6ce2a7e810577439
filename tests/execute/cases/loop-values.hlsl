// Variables that trade places in a loop, or are read an iteration late.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  int a = 1, b = 2, c = 3;
  for (int i = 0; i < hide(4); i++)
  {
    int t = a;
    a = b;
    b = c;
    c = t;
  }
  put(int3(a, b, c));          //= 2 3 1

  int now = hide(1), before = 0;
  do
  {
    before = now;
    now *= 3;
  } while (now < 50);
  put(int2(before, now));      //= 27 81

  int found = -1, constant = 9;
  for (int k = 0; k < hide(10); k++)
  {
    int fresh = 0;
    fresh += k;
    constant = 9;
    if (fresh * fresh > 10)
    {
      found = fresh;
      break;
    }
  }
  put(int2(found, constant));  //= 4 9

  float4 v = 0;
  for (int lane = 0; lane < hide(3); lane++)
  {
    v = v.wxyz;
    v.x += lane + 1;
  }
  put(v);                      //= 3.0 2.0 1.0 0.0
}
