// A load sees the stores before it, however their addresses were spelled.
#include "put.hlsli"

//! buffer cells 10 20 30 40
//! expect cells 3 20 33 2
RWStructuredBuffer<int> cells;

void poke(int index) { cells[index] += 1; }

[numthreads(1, 1, 1)]
void main()
{
  int zero = hide(0);
  int before = cells[0];
  cells[zero] = 1;
  put(int2(before, cells[0]));  //= 10 1

  before = cells[3];
  cells[3] = 1;
  poke(zero + 3);
  put(int2(before, cells[3]));  //= 40 2

  int seen = 0;
  for (int i = 0; i < zero + 3; i++)
  {
    seen += cells[2];
    poke(2);
  }
  put(seen);                    //= 93

  before = cells[0];
  if (zero == 0)
    InterlockedAdd(cells[0], 2);
  put(int2(before, cells[0]));  //= 1 3

  if (zero != 0)
    cells[1] = -1;
  put(cells[1]);                //= 20
}
