// The for loop, with each part there or left out.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  int n = hide(5), sum = 0;
  for (int i = 0; i < n; i++)
    sum += i;
  put(sum);           //= 10

  sum = 0;
  for (int low = 0, high = n; low < high; low++, high--)
    sum = sum * 100 + low * 10 + high;
  put(sum);           //= 51423

  int k = 0;
  for (;;)
    if (++k * k > 50)
      break;
  put(k);             //= 8

  for (k = n; k < 3; k++)
    sum = -1;
  put(int2(k, sum));  //= 5 51423

  sum = 0;
  [loop] for (uint u = n; u-- > 0;)
  {
    if (u == 2)
      continue;
    sum = sum * 10 + u;
  }
  put(sum);           //= 4310

  float total = 0;
  for (float t = 0; t <= hide(1.0); t += 0.25)
    total += t;
  put(total);         //= 2.5

  sum = 0;
  for (int j = 0; j < n && sum < 20; j += j > 1 ? 2 : 1)
    sum += j * j;
  put(sum);           //= 21
}
