// Local arrays, indexed by constants and by values.
#include "put.hlsli"

typedef int Row[3];

int sum(int values[3]) { return values[0] + values[1] + values[2]; }
Row reversed(Row row) { Row result = { row[2], row[1], row[0] }; return result; }

[numthreads(1, 1, 1)]
void main()
{
  int one = hide(1);
  int grid[2][3] = { { 1, 2, 3 }, { 4, 5, 6 } };
  put(grid[one][one + 1]);                        //= 6
  grid[0][one] = 20;
  put(int2(sum(grid[0]), sum(grid[one])));        //= 24 15

  int copy[3] = grid[one];
  grid[1][0] = 0;
  grid[0] = reversed(copy);
  put(int3(grid[0][0], grid[0][2], grid[1][0]));  //= 6 4 0

  // A store through a value may hit the element that a constant names.
  copy[1] = 7;
  copy[one] = 8;
  copy[one + 1] = 9;
  put(copy[1]);                                   //= 8

  float2 points[] = { float2(1, 2), float2(3, 4), float2(5, 6) };
  points[one][one] = 0;
  put(points[points[0].x]);                       //= 3.0 0.0

  int mixed[5] = { 4, one, 5, 2, 3 }, sorted[5];
  for (int i = 0; i < 5; i++)
  {
    int rank = 0;
    for (int j = 0; j < 5; j++)
      rank += mixed[j] < mixed[i];
    sorted[rank] = mixed[i];
  }
  for (int k = 0; k < 5; k++)
    put(sorted[k]);                               //= 1:5
}
