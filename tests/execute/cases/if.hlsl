// Chains, nesting, the dangling else, and values that leave a branch.
#include "put.hlsli"

int classify(int x)
{
  int kind;
  if (x < 0)
    kind = -1;
  else if (x == 0)
    kind = 0;
  else if (x < 10)
  {
    kind = 1;
    [flatten] if (x & 1)
      kind += 10;
  }
  else
    kind = 2;
  return kind;
}

[numthreads(1, 1, 1)]
void main()
{
  put(int3(classify(hide(-4)), classify(hide(0)), classify(hide(4)))); //= -1 0 1
  put(int2(classify(hide(5)), classify(hide(50))));           //= 11 2

  int x = 0;
  if (hide(false))
    if (hide(false))
      x = 1;
    else
      x = 2;
  put(x);                                                     //= 0

  int a = hide(1), b = hide(2);
  [branch] if (a < b)
  {
    int t = a;
    a = b;
    b = t;
  }
  put(int2(a, b));                                            //= 2 1

  if (hide(0.25))
    ;
  else
    a = 100;
  if (int rest = a % 2)
    b = rest + 100;
  put(int2(a, b));                                            //= 2 1
}
