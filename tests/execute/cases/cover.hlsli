// One triangle over the whole target, for "draw 3". uv runs from 0 at the top left to 1.

struct Covered
{
  float4 position : SV_Position;
  float2 uv : TEXCOORD0;
};

Covered vs(uint id : SV_VertexID)
{
  Covered result;
  result.uv = float2(id == 1 ? 2 : 0, id == 2 ? 2 : 0);
  result.position = float4(result.uv * float2(2, -2) + float2(-1, 1), 0.5, 1);
  return result;
}
