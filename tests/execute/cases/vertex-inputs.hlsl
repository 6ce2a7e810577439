// Vertex inputs of several types reach the pixel shader, through structs and parameters.
#include "put.hlsli"

//! input POSITION rg32f  -1.0 1.0  3.0 1.0  -1.0 -3.0
//! input COLOR0 rgb32f  1.0 2.0 3.0  1.0 2.0 3.0  1.0 2.0 3.0
//! input BONES rg32i  -4 5  0 0  0 0
//! input WEIGHT r32ui 7 8 9
//! target color rgba32f
//! draw 3
//! expect color ~1e-5 2.0 4.0 6.0 7.0

struct Skin { int2 bones : BONES; };
struct Vertex { float2 position : POSITION; Skin skin; float3 color : COLOR0; };

struct Varyings
{
  float4 position : SV_Position;
  float3 color : COLOR0;
  nointerpolation int2 bones : BONES;
  nointerpolation bool heavy : HEAVY;
};

Varyings vs(Vertex vertex, uint weight : WEIGHT, out nointerpolation uint passed : WEIGHT)
{
  Varyings result = { vertex.position, 0, 1, vertex.color * 2, vertex.skin.bones, weight == 7 };
  passed = weight;
  return result;
}

float4 ps(Varyings varyings, nointerpolation uint weight : WEIGHT) : SV_Target
{
  put(varyings.bones);  //= -4 5
  put(varyings.heavy);  //= true
  return float4(varyings.color, weight);
}
