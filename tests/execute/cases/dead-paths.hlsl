// Code that never runs, and loops that never go round.
#include "put.hlsli"

int after_return(int x)
{
  return x;
  x = 5;
  return -1;
}

int both_return(int x)
{
  for (;;)
  {
    if (x > 0)
      return 1;
    else
      return 2;
  }
}

int all_cases_return(int x)
{
  switch (x)
  {
    x = 100;
  case 1: return 10;
  default: return 20;
  }
}

void nothing() {}

[numthreads(1, 1, 1)]
void main()
{
  put(after_return(hide(3)));                                 //= 3
  put(int2(both_return(hide(1)), both_return(hide(0))));      //= 1 2
  put(int2(all_cases_return(hide(1)), all_cases_return(hide(2)))); //= 10 20

  int x = hide(0);
  for (int i = 0; i < 10; i++, x += 100)
  {
    x++;
    break;
    x = -1;
  }
  while (false)
    x = -1;
  for (int j = 0; j < 2; j++)
  {
    continue;
    x = -1;
  }
  switch (x) {}
  hide(true) ? nothing() : nothing();
  put(x);                                                     //= 1
}
