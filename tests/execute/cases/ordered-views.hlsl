// Four triangles cover one pixel, and each appends a digit in its turn.

//! buffer digits 0
//! draw 3x4
//! expect digits 1234

RasterizerOrderedStructuredBuffer<uint> digits;

float4 vs(uint id : SV_VertexID, uint instance : SV_InstanceID, out uint digit : DIGIT) : SV_Position
{
  digit = instance + 1;
  return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1);
}

void ps(uint digit : DIGIT) { digits[0] = digits[0] * 10 + digit; }
