// While and do-while, where continue goes to the condition.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  uint n = hide(27u), steps = 0;
  while (n != 1)
  {
    n = n & 1 ? 3 * n + 1 : n / 2;
    steps++;
  }
  put(steps);          //= 111

  int runs = 0;
  do
    runs++;
  while (hide(false));
  put(runs);           //= 1

  int i = 0, odd = 0;
  do
  {
    if (i % 2 == 0)
      continue;
    odd = odd * 10 + i;
  } while (++i < hide(7));
  put(int2(i, odd));   //= 7 135

  do
  {
    runs += 10;
    if (hide(true))
      continue;
    runs = -1;
  } while (false);
  put(runs);           //= 11

  do
  {
    if (runs > hide(5))
      break;
    runs = -1;
  } while (true);
  put(runs);           //= 11

  i = hide(3);
  while (i--)
    runs++;
  put(int2(i, runs));  //= -1 14
}
