#include "put.hlsli"

int walk(int start)
{
  int trail = 0;
  switch (start)
  {
    case 0:
    {
      int kept = 1;
      trail = kept;
    case 1:
      kept = 2;
      trail = trail * 10 + kept;
    }
    {
    case 2:
      trail = trail * 10 + 3;
      break;
    default:
      trail = 9;
    }
  }
  return trail;
}

[numthreads(1, 1, 1)]
void main()
{
  put(int4(walk(hide(0)), walk(hide(1)), walk(hide(2)), walk(hide(3)))); //= 123 23 3 9

  // The step sees the variable that the test declares.
  int total = 0;
  for (int i = hide(0); int left = 3 - i; i++, total += left)
    if (left == 2)
      continue;
  put(total);                                      //= 6
}
