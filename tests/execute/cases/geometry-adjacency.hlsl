// All six vertices of two triangles with adjacency arrive in order, with their matrices, bools and
// distances. Each primitive becomes one point.

//! needs geometry
//! topology triangles-adjacency
//! draw 12
//! target colour rgba32f size=2x1
//! expect colour 543210.0 15.0 3.0 7.5  1209876.0 51.0 3.0 25.5

struct Corner
{
  float2x2 grid : GRID;
  bool is_odd : ODD;
  float distances[2] : SV_ClipDistance;
};
struct Vertex
{
  float4 position : SV_Position;
  [[vk::builtin("PointSize")]] float size : PSIZE;
  float4 colour : COLOR;
};

Corner vs(uint id : SV_VertexID)
{
  Corner result = { 0, id, 0, 0, (id & 1) != 0, 1, id * 0.5 };
  return result;
}

[maxvertexcount(1)]
void gs(triangleadj Corner corners[6], uint primitive : SV_PrimitiveID,
        inout PointStream<Vertex> stream)
{
  Vertex vertex = { primitive - 0.5, 0, 0.5, 1, 1, 0, 0, 0, 0 };
  for (int i = 5; i >= 0; i--)
  {
    vertex.colour.x = vertex.colour.x * 10 + corners[i].grid._12;
    vertex.colour.yzw += float3(corners[i].grid[0].y, corners[i].is_odd, corners[i].distances[1]);
  }
  stream.Append(vertex);
}

float4 ps(float4 colour : COLOR) : SV_Target { return colour; }
