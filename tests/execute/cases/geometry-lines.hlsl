// A line with adjacency becomes a triangle strip. An output that is the same for every vertex is
// still written for each, and the pixel shader sees the primitive's number that the shader gave.

//! needs geometry
//! topology lines-adjacency
//! draw 4
//! target colour rgba32f size=2x2
//! expect colour ~0.001 0.25 0.25 1234.0 42.0  0.75 0.25 1234.0 42.0
//!               0.25 0.75 1234.0 42.0  0.75 0.75 1234.0 42.0

struct Vertex
{
  float4 position : SV_Position;
  float2 uv : UV;
  float same : SAME;
  uint primitive : SV_PrimitiveID;
};

uint vs(uint id : SV_VertexID) : DIGIT { return id + 1; }

[maxvertexcount(4)]
void gs(lineadj uint digits[4] : DIGIT, inout TriangleStream<Vertex> stream)
{
  Vertex vertex;
  vertex.same = digits[0] * 1000 + digits[1] * 100 + digits[2] * 10 + digits[3];
  vertex.primitive = 42;
  [unroll] for (uint i = 0; i < 4; i++)
  {
    vertex.uv = uint2(i & 1, i >> 1);
    vertex.position = float4(vertex.uv * float2(2, -2) + float2(-1, 1), 0.5, 1);
    stream.Append(vertex);
  }
}

float4 ps(Vertex vertex) : SV_Target { return float4(vertex.uv, vertex.same, vertex.primitive); }
