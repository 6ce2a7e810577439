// Factors are clamped from 1 to 63 and not rounded, and scaling takes none below 3.
#define PARTITIONING "fractional_odd"
#include "tessellation-factors.hlsli"

//! needs tessellation
//! draw 3
//! target colour rgba32f size=4

void measure(float zero, out float4 rows[4])
{
  float4 raw = zero + float4(0.25, 2, 100, 6.5), edges;
  float3 three;

  ProcessQuadTessFactorsMax(raw, 0.125, rows[0], rows[1].xy, rows[1].zw);
  //! expect colour 1.0 2.0 63.0 6.5  12.5 12.5 12.5 12.5
  Process2DQuadTessFactorsAvg(raw, float2(1, 0.5), edges, rows[2].xy, rows[2].zw);
  //! expect colour 3.0 26.625 3.0 26.625
  ProcessTriTessFactorsMin(raw.xyy, 1, three, rows[3].x, rows[3].y);
  ProcessTriTessFactorsAvg(raw.yzw, 0.01, three, rows[3].z, rows[3].w);
  //! expect colour ~0.001 1.66667 1.66667 3.0 3.0
}
