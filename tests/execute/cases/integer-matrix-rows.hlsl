// A computed row of an integer matrix that a buffer stores by column.
#include "put.hlsli"

struct Both { int3x2 numbers; bool2x2 flags; };

//! option hlsl.layout=scalar
//! needs scalar-layout
//! buffer both 1 3 5 2 4 6  0 0 0 0
//! expect both 108 30 50 7 45 56  0 1 0 0
RWStructuredBuffer<Both> both;

void bump(inout int2 row) { row += int2(45, 50); }

[numthreads(1, 1, 1)]
void main()
{
  both[0].numbers[hide(1)] = int2(30, 40);
  both[0].numbers[hide(0)].yx = int2(7, 8);
  both[0].numbers[hide(1)][hide(1)] += 5;
  bump(both[0].numbers[hide(2)]);
  InterlockedAdd(both[0].numbers[hide(0)].x, 100);
  both[0].flags[hide(1)][0] = 9;
  put(both[0].numbers[hide(1)].yx);  //= 45 30
  put(both[0].flags[hide(1)]);       //= true false
}
