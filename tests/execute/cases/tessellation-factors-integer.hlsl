// Factors are clamped from 1 to 64, and rounded up.
#define PARTITIONING "integer"
#include "tessellation-factors.hlsli"

//! needs tessellation
//! draw 3
//! target colour rgba32f size=4

void measure(float zero, out float4 rows[4])
{
  float4 raw = zero + float4(0.25, 4.5, 100, 6.5), edges;
  float3 three;

  ProcessQuadTessFactorsAvg(raw, 0.125, rows[0], rows[1].xy, rows[1].zw);
  //! expect colour 1.0 5.0 64.0 7.0  4.0 4.0 3.5 3.5
  Process2DQuadTessFactorsMin(raw, float2(0.5, 7), edges, rows[2].xy, rows[2].zw);
  //! expect colour 1.0 7.0 1.0 6.5
  ProcessTriTessFactorsMax(raw.xyw, 0.5, three, rows[3].x, rows[3].y);
  ProcessIsolineTessFactors(raw.y, raw.z, rows[3].z, rows[3].w);
  //! expect colour 4.0 3.25 5.0 64.0
}
