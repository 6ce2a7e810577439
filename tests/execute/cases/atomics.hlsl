// Each atomic gives the old value, and minds the sign of its target.
#include "put.hlsli"

//! buffer ints 5 5
//! expect ints -3 9
RWStructuredBuffer<int> ints;
//! buffer uints 0xf0 5
//! expect uints 0x5a 0xfffffffd
RWStructuredBuffer<uint> uints;
//! buffer raw 1 2
//! expect raw 12 7
RWByteAddressBuffer raw;
//! texture image r32ui size=2x1 3 4
//! expect image 9 14
RWTexture2D<uint> image;
//! texture texels r32i size=2 1 2
//! expect texels 1 -8
RWBuffer<int> texels;

groupshared int cell;

[numthreads(1, 1, 1)]
void main()
{
  int i;
  uint u;
  InterlockedMin(ints[0], hide(-3), i);
  put(i);              //= 5
  InterlockedMax(ints[1], -3);
  InterlockedCompareExchange(ints[1], 4, 8, i);
  put(i);              //= 5
  InterlockedCompareStore(ints[1], 5, 9);

  InterlockedOr(uints[0], 0x0f, u);
  put(u);              //= 0xf0
  InterlockedAnd(uints[0], 0x7e);
  InterlockedXor(uints[0], 0x24, u);
  put(u);              //= 0x7e
  InterlockedMax(uints[1], hide(0xfffffffdu));

  raw.InterlockedAdd(0, 11, u);
  put(u);              //= 1
  raw.InterlockedCompareExchange(hide(4), 2, 7, u);
  put(u);              //= 2

  InterlockedAdd(image[uint2(1, 0)], 10, u);
  put(u);              //= 4
  InterlockedExchange(image[uint2(0, 0)], 9, u);
  put(u);              //= 3
  InterlockedMin(texels[1], -8);

  cell = 6;
  InterlockedAdd(cell, -10);
  InterlockedExchange(cell, 1, i);
  put(int2(i, cell));  //= -4 1
}
