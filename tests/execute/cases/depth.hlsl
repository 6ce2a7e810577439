// A depth that the pixel shader writes is the one that is tested and kept.
#include "cover.hlsli"

//! target color r32f size=4x1 4*-1.0
//! target depth d32f size=4x1 4*0.4
//! draw 3
//! expect color 1.0 1.0 -1.0 -1.0
//! expect depth ~1e-6 0.125 0.375 0.4 0.4

float ps(Covered pixel, out float depth : SV_Depth) : SV_Target
{
  depth = pixel.uv.x;
  return 1;
}
