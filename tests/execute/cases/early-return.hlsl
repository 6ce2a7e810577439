// Returns from deep inside functions that are themselves called in loops.
#include "put.hlsli"

int factor(int product, out int tries)
{
  tries = 0;
  if (product < 4)
    return 0;
  for (int a = 2; a < 6; a++)
    for (int b = a; b < 6; b++)
    {
      tries++;
      if (a * b == product)
        return a * 10 + b;
      if (a * b > product)
        break;
    }
  return -1;
}

void clamp_once(inout int x)
{
  while (true)
  {
    if (x <= 10)
      return;
    x -= 7;
  }
}

bool is_small(int x)
{
  do
  {
    if (x > 3)
      return false;
  } while (false);
  return true;
}

int next(int x)
{
  if (x == 1)
    return 3;
  return x + 1;
}

[numthreads(1, 1, 1)]
void main()
{
  for (int p = hide(3); p < 16; p += 4)
  {
    int tries;
    put(factor(p, tries));
    put(tries);  //= 0 0  -1 6  -1 8  35 7
  }

  int x = hide(30);
  clamp_once(x);
  put(x);        //= 9

  int trace = 0;
  for (int i = hide(0); is_small(i); i = next(i))
    trace = trace * 10 + i + 1;
  put(trace);    //= 124

  if (x == 9)
    return;
  put(-1);
}
