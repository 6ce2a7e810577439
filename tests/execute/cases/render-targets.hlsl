// Several targets of several types, and the pixel's position.
#include "cover.hlsli"

//! target positions rgba32f size=2x2
//! target numbers rg32i size=2x2
//! target masks r32ui size=2x2
//! draw 3
//! expect positions  0.5 0.5 0.5 1.0  1.5 0.5 0.5 1.0  0.5 1.5 0.5 1.0  1.5 1.5 0.5 1.0
//! expect numbers  0 0  -1 0  0 -1  -1 -1
//! expect masks 1 2 4 8

struct Targets
{
  uint mask : SV_Target2;
  float4 position : SV_Target0;
  int2 number : SV_Target1;
};

Targets ps(Covered pixel)
{
  int2 at = pixel.position.xy;
  Targets result = { 1u << (at.y * 2 + at.x), pixel.position, -at };
  return result;
}
