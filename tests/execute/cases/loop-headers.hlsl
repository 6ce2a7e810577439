// Conditions and steps that branch, call and have effects.
#include "put.hlsli"

static int calls = 0;

bool more(int i, int n)
{
  calls++;
  for (int k = 0; k < n; k++)
    if (k == i)
      return true;
  return false;
}

int advance(int i)
{
  switch (i)
  {
  case 0: return 2;
  case 2: break;
  default: return i + 1;
  }
  return 5;
}

[numthreads(1, 1, 1)]
void main()
{
  int n = hide(7), trace = 0;
  for (int i = 0; more(i, n); i = advance(i))
  {
    if (i == 2)
      continue;
    trace = trace * 10 + i + 1;
  }
  put(int2(trace, calls));     //= 167 5

  int k = 0;
  trace = 0;
  do
  {
    if (k == 5)
      continue;
    trace += k;
  } while (more(k = advance(k), n) && (k < 6 || more(0, 0)));
  put(int3(trace, k, calls));  //= 2 6 9

  while (int left = n - k++)
    trace += left * 100;
  put(int2(trace, k));         //= 102 8

  for (bool go = true; go; go = !go)
    trace++;
  put(trace);                  //= 103
}
