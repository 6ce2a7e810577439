#include "put.hlsli"

struct Both { int2x3 by_column; row_major int2x3 by_row; bool2x2 flags; };

//! option hlsl.layout=scalar
//! needs scalar-layout
//! buffer both 1 4 2 5 3 6  1:6  1 0 7 0
//! expect both 1 7 20 8 3 9  1:6  1 0 7 1
RWStructuredBuffer<Both> both;

[numthreads(1, 1, 1)]
void main()
{
  Both copy = both[0];

  put(copy.by_column[0]);                     //= 1 2 3
  put(copy.by_row[1]);                        //= 4 5 6
  put(both[0].by_column[hide(1)]);            //= 4 5 6
  put(both[0].by_column[1][hide(2)]);         //= 6
  put(both[0].flags[0]);                      //= true true

  both[0].by_column[1] = int3(7, 8, 9);
  both[0].by_column._m01 = 20;
  both[0].flags[1][1] = true;
}
