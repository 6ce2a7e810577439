// Instance numbers and facing. Each instance covers one pixel, and the odd ones are mirrored.

//! target color rg32i size=4x1
//! draw 3x4
//! expect color 0 true  1 false  2 true  3 false

float4 vs(uint vertex : SV_VertexID, uint instance : SV_InstanceID,
          out nointerpolation uint number : NUMBER) : SV_Position
{
  static const float2 corners[3] = { -0.2, -0.5, 0, 0.5, 0.2, -0.5 };
  float2 corner = corners[vertex];
  if (instance & 1)
    corner.x = -corner.x;
  number = instance;
  return float4(corner + float2(instance * 0.5 - 0.75, 0), 0, 1);
}

int2 ps(nointerpolation uint number : NUMBER, bool front : SV_IsFrontFace) : SV_Target
{
  return int2(number, front);
}
