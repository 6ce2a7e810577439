// Each of two instances makes two quads of one triangle, a pixel each. Without the restart between
// them, the strip would paint the pixel that it skips.

//! needs geometry
//! draw 3
//! target colour rgba32f size=3x2
//! expect colour 1.0 20.0 0.0 0.0  4*0.0  3.0 20.0 0.0 0.0
//!               1.0 20.0 1.0 0.0  4*0.0  3.0 20.0 1.0 0.0

struct Corner { float2 pair : PAIR; };
struct Vertex { float4 position : SV_Position; nointerpolation float4 colour : COLOR; };

Corner vs(uint id : SV_VertexID)
{
  Corner result = { float2(id + 1, 10 * (id + 1)) };
  return result;
}

void quad(inout TriangleStream<Vertex> stream, uint2 pixel, float4 colour)
{
  for (uint i = 0; i < 4; i++)
  {
    float2 at = (pixel + uint2(i & 1, i >> 1)) / float2(3, 2);
    Vertex vertex = { float4(at * float2(2, -2) + float2(-1, 1), 0.5, 1), colour };
    stream.Append(vertex);
  }
  stream.RestartStrip();
}

[maxvertexcount(8)]
[instance(2)]
void gs(triangle Corner corners[3], uint row : SV_GSInstanceID, uint primitive : SV_PrimitiveID,
        inout TriangleStream<Vertex> stream)
{
  for (uint i = 0; i < 3; i += 2)
    quad(stream, uint2(i, row), float4(corners[i].pair.x, corners[1].pair.y, row, primitive));
}

float4 ps(Vertex vertex) : SV_Target { return vertex.colour; }
