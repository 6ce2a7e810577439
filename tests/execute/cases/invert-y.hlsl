// The option turns the picture upside down.
#include "cover.hlsli"

//! option hlsl.invert-y=true
//! target color r32f size=1x2
//! draw 3
//! expect color ~1e-5 0.75 0.25

float ps(Covered pixel) : SV_Target
{
  return pixel.uv.y;
}
