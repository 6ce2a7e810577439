// Break leaves the switch, and continue the loop's iteration.
#include "put.hlsli"

int run(int n)
{
  int trace = 0;
  for (int i = 0; i < n; i++)
  {
    switch (i)
    {
    case 0:
      continue;
    case 1:
      for (int j = 0; j < n; j++)
        if (j == 1)
          break;
      trace = trace * 10 + 1;
      break;
    case 2:
      switch (n)
      {
      case 3: trace = trace * 10 + 2; continue;
      case 4: break;
      default: trace = trace * 10 + 3;
      }
      trace = trace * 10 + 4;
      break;
    case 4:
      return -trace;
    }
    trace = trace * 10 + 9;
  }
  return trace;
}

[numthreads(1, 1, 1)]
void main()
{
  put(run(hide(1)));  //= 0
  put(run(hide(2)));  //= 19
  put(run(hide(3)));  //= 192
  put(run(hide(4)));  //= 19499
  put(run(hide(9)));  //= -193499
}
