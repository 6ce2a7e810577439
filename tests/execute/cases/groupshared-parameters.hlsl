#include "put.hlsli"

//! option hlsl.hlsl-version=202x

groupshared uint table[4];

// Copies would not see the writes through the other name.
void add(groupshared uint all[4], groupshared uint one)
{
  InterlockedAdd(all[1], 2);
  one = table[1] * 10;
  all[0] = table[2] + 1;
}

void pass_on(groupshared uint all[4]) { add(all, all[hide(2)]); }

[numthreads(1, 1, 1)]
void main()
{
  table[1] = 1;
  pass_on(table);
  put(uint3(table[0], table[1], table[2]));        //= 31 3 30
}
