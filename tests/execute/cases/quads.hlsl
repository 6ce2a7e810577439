// Reading the other pixels of a quad.
#include "cover.hlsli"

//! needs waves
//! target color rgba32i size=2x2
//! draw 3
//! expect color  1 2 3 2   0 3 2 2   3 0 1 2   2 1 0 2

int4 ps(Covered pixel) : SV_Target
{
  int me = (int)pixel.position.y * 2 + (int)pixel.position.x;
  return int4(QuadReadAcrossX(me), QuadReadAcrossY(me), QuadReadAcrossDiagonal(me),
              QuadReadLaneAt(me, 2));
}
