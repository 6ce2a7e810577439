// Differences across a quad, of 3x + 5y and of x times y, with y going down.
#include "cover.hlsli"

//! target linear_part rgba32f size=2x2
//! target fine rg32f size=2x2
//! target widths rg32f size=2x2
//! draw 3
//! expect linear_part  3.0 5.0 3.0 5.0  3.0 5.0 3.0 5.0  3.0 5.0 3.0 5.0  3.0 5.0 3.0 5.0
//! expect fine  0.5 0.5  0.5 1.5  1.5 0.5  1.5 1.5
//! expect widths  8.0 1.0  8.0 1.0  8.0 0.0  8.0 0.0

void ps(Covered pixel, out float4 linear_part : SV_Target0, out float2 fine : SV_Target1,
        out float2 widths : SV_Target2)
{
  float2 at = pixel.position.xy;
  float plane = 3 * at.x + 5 * at.y;
  linear_part = float4(ddx(plane), ddy(plane), ddx_coarse(plane), ddy_coarse(plane));
  fine = float2(ddx_fine(at.x * at.y), ddy_fine(at.x * at.y));

  // The derivative is taken where it is written, while the whole quad is still together.
  float slope = ddy(at).y;
  widths = float2(fwidth(-plane), 0);
  if (at.y < 1)
    widths.y = slope;
}
