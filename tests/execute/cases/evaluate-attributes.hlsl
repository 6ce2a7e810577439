// Inputs at other places in the pixel. The target is one pixel, so uv is the place itself, and four
// samples lie in the standard pattern.

#include "put.hlsli"

//! draw 3
//! target colour r32f samples=4

struct Varying
{
  float4 position : SV_Position;
  float2 uv : UV;
  float2 multiples[2] : MULTIPLES;
  float2x2 m : M;
};

Varying vs(uint id : SV_VertexID)
{
  float2 uv = float2(id == 1, id == 2) * 2;
  Varying result = { uv * float2(2, -2) + float2(-1, 1), 0.5, 1, uv, 2 * uv, 4 * uv, uv, -uv };
  return result;
}

float2 at_last(float2 value) { return EvaluateAttributeAtSample(value, 3); }

float ps(Varying v) : SV_Target
{
  if (IsHelperLane())
    return 0;

  put(abs(EvaluateAttributeCentroid(v.uv) - 0.5) < 0.5);        //= true true
  put(EvaluateAttributeAtSample(v.uv, 0));                      //= ~1e-3 0.375 0.125
  put(EvaluateAttributeAtSample(v.uv.yx, 1));                   //= ~1e-3 0.375 0.875
  put(EvaluateAttributeAtSample(v.multiples[1].y, 2));          //= ~1e-3 2.5
  put(EvaluateAttributeAtSample(v.m[1], 2));                    //= ~1e-3 -0.125 -0.625
  put(at_last(v.uv));                                           //= ~1e-3 0.625 0.875
  put(EvaluateAttributeSnapped(v.uv, int2(4, -8)));             //= ~1e-3 0.75 0.0

  // Only the low four bits of an offset count.
  put(EvaluateAttributeSnapped(v.uv, int2(0x12, 12)));          //= ~1e-3 0.625 0.25
  put2(EvaluateAttributeSnapped(v.m, int2(-4, 2)));             //= ~1e-3 0.25 0.625 -0.25 -0.625
  return 0;
}
