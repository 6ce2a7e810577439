// Neighbouring invocations take different paths.

//! buffer limits 0 3 1 7 2 5 4 6
//! buffer sums 8*0
//! expect sums -1 4 1 109 1 9 4 9
StructuredBuffer<int> limits;
RWStructuredBuffer<int> sums;

int sum_odd(int limit)
{
  int sum = 0;
  for (int i = 1; i <= limit; i++)
  {
    if (i % 2 == 0)
      continue;
    if (i == 7)
      return sum + 100;
    sum += i;
  }
  return sum;
}

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
  if (limits[id] == 0)
  {
    sums[id] = -1;
    return;
  }
  sums[id] = sum_odd(limits[id]);
}
