#include "put.hlsli"

//! buffer grid[0] 10
//! buffer grid[1] 11
//! buffer grid[2] 12
//! buffer grid[3] 13
StructuredBuffer<uint> grid[2][2];

struct Material { Buffer<uint> color; StructuredBuffer<uint> extras[2]; };
//! texture material.color r32ui size=1 20
//! buffer material.extras[0] 21
//! buffer material.extras[1] 22
Material material;

uint pick(StructuredBuffer<uint> row[2], uint i) { return row[i][0]; }
uint pick(StructuredBuffer<uint> all[2][2], uint i, uint j) { return pick(all[i], j); }
uint sum(Material m) { return m.color[0] + m.extras[0][0] + m.extras[1][0]; }

[numthreads(1, 1, 1)]
void main()
{
  StructuredBuffer<uint> second[2] = grid[1];

  put(pick(grid[0], hide(1u)));               //= 11
  put(pick(grid, hide(1u), hide(0u)));        //= 12
  put(second[hide(1u)][0]);                   //= 13
  put(sum(material));                         //= 63
}
