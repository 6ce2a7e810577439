// A clip distance cuts the left half of the triangle away.

//! target color r32f size=4x1 4*-1.0
//! draw 3
//! expect color ~1e-5 -1.0 -1.0 0.25 0.75

float4 vs(uint id : SV_VertexID, out float2 distances : SV_ClipDistance0) : SV_Position
{
  float2 corner = float2(id == 1 ? 3 : -1, id == 2 ? -3 : 1);
  distances = float2(1, corner.x);
  return float4(corner, 0, 1);
}

float ps(float2 distances : SV_ClipDistance0) : SV_Target
{
  return distances.y;
}
