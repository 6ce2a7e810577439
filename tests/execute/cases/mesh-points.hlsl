// Points from a mesh shader, which name their vertices out of order.

//! mesh 1
//! target colour r32f size=4
//! expect colour 10.0 0.0 12.0 0.0

struct Vertex
{
  float4 position : SV_Position;
  [[vk::builtin("PointSize")]] float size : PSIZE;
  float value : VALUE;
};

[outputtopology("point")]
[numthreads(3, 1, 1)]
void ms(uint i : SV_GroupIndex, out vertices Vertex v[3], out indices uint points[2])
{
  Vertex vertex = { 0.5 * i - 0.75, 0, 0.5, 1, 1, 10 + i };

  SetMeshOutputCounts(3, 2);
  v[i] = vertex;
  if (i < 2)
    points[i] = 2 - 2 * i;
}

float ps(float value : VALUE) : SV_Target { return value; }
