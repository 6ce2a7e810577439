// Outputs share locations, and a matrix starts in the middle of two.

//! option hlsl.pack-signatures=true
//! draw 3
//! target first rgba32f
//! target second rgba32f
//! target third rgba32f
//! expect first ~0.001 1.0 2.0 5.0 6.0
//! expect second ~0.001 7.0 8.0 9.0 10.0
//! expect third ~0.001 3.0 4.0 11.0 12.0

struct Vertex
{
  float4 position : SV_Position;
  float2 pairs[2] : PAIRS;
  float2x2 grid : GRID;
  float3 three : THREE;
  float one : ONE;
};

Vertex vs(uint id : SV_VertexID)
{
  Vertex vertex = { id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 };
  return vertex;
}

void ps(Vertex vertex, out float4 targets[3] : SV_Target)
{
  targets[0] = float4(vertex.pairs[0], vertex.grid[0]);
  targets[1] = float4(vertex.grid[1], vertex.three.xy);
  targets[2] = float4(vertex.pairs[1], vertex.three.z, vertex.one);
}
