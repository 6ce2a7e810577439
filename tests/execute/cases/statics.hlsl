// Static globals start before main, in order; static locals start once.
#include "put.hlsli"

//! buffer seeds 6
StructuredBuffer<int> seeds;

static int first = seeds[0];
static int second = first * 2;
static float3 zeroed;
static int table[3] = { 1, second, 3 };
static struct { int calls; } state;

int count()
{
  static int n = 10;
  state.calls++;
  return n++;
}

int remember(int x)
{
  static int kept = x;
  static int sum;
  sum += x;
  return kept * 100 + sum;
}

static int third = count();

[numthreads(1, 1, 1)]
void main()
{
  put(int3(first, second, third));          //= 6 12 10
  put(zeroed);                              //= 3*0.0
  table[first - 4] += count();
  put(int3(table[0], table[1], table[2]));  //= 1 12 14
  for (int i = 0; i < first - 4; i++)
    put(count());                           //= 12 13
  put(state.calls);                         //= 4
  put(remember(first));                     //= 606
  put(remember(1));                         //= 607
}
