// Unrolled loops mean what rolled ones do.
#include "put.hlsli"

static const int weights[4] = { 1, 10, 100, 1000 };

int first_above(int4 v, int limit)
{
  [unroll] for (int i = 0; i < 4; i++)
    if (v[i] > limit)
      return i;
  return -1;
}

[numthreads(1, 1, 1)]
void main()
{
  int4 v = hide(int4(3, 1, 4, 2));
  int sum = 0;
  [unroll] for (int i = 0; i < 4; i++)
    sum += v[i] * weights[i];
  put(sum);                                         //= 2413

  sum = 0;
  int stopped;
  [unroll] for (stopped = 3; stopped >= 0; stopped--)
  {
    if (v[stopped] == 4)
      continue;
    if (v[stopped] == 3)
      break;
    sum = sum * 10 + v[stopped];
  }
  put(int2(sum, stopped));                          //= 21 0

  sum = 0;
  [unroll] for (int y = 0; y < 3; y++)
    [unroll] for (int x = 0; x <= y; x++)
      sum += v[x] * v[y];
  put(sum);                                         //= 45

  sum = 0;
  [unroll] for (uint stride = 8; stride > 0; stride >>= 1)
    sum += stride * v.x;
  [unroll] for (int none = 0; none < 0; none++)
    sum = 0;
  put(sum);                                         //= 45

  sum = 0;
  [unroll(4)] for (int k = 0; k < v.x; k++)
    sum += v[k];
  put(sum);                                         //= 8
  put(int2(first_above(v, 3), first_above(v, 4)));  //= 2 -1
}
