// Break and continue belong to the innermost loop.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  int n = hide(4), pairs = 0, visits = 0;
  for (int i = 0; i < n; i++)
  {
    if (i == 1)
      continue;
    for (int j = 0; j < n; j++)
    {
      visits++;
      if (j == i)
        break;
      if (j == 1)
        continue;
      pairs = pairs * 100 + i * 10 + j;
    }
  }
  put(int2(pairs, visits));  //= 203032 8

  int primes = 0, last = 0;
  for (int p = 2; p < hide(30); p++)
  {
    int d = 2;
    while (d * d <= p && p % d != 0)
      d++;
    if (d * d <= p)
      continue;
    primes++;
    last = p;
  }
  put(int2(primes, last));   //= 10 29

  int triples = 0;
  for (int x = 0; x < n; x++)
    for (int y = x; y < n; y++)
    {
      int z = y;
      do
        triples++;
      while (++z < n);
    }
  put(triples);              //= 20
}
