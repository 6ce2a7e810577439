// Two invocations write each vertex, a part each, in every way that names part of an output.

//! buffer picks 0 1 2 3
//! mesh 1
//! target a rgba32f
//! target b rgba32f
//! target c rgba32f
//! target d rgba32f
//! expect a ~0.001 1.0 2.0 3.0 4.0
//! expect b ~0.001 5.0 6.0 7.0 8.0
//! expect c ~0.001 9.0 10.0 11.0 12.0
//! expect d ~0.001 0.0 1.0 13.0 14.0

StructuredBuffer<uint> picks;

struct Pair
{
  float first;
  float second;

  void set_second(float value) { second = value; }
};
struct Vertex
{
  float4 position : SV_Position;
  float4 lanes : LANES;
  float2x2 grid : GRID;
  Pair pairs[2] : PAIRS;
  bool2 flags : FLAGS;
  float2 distances : SV_ClipDistance1;
  float nearest : SV_ClipDistance0;
};

void place(out Vertex vertex, uint i) { vertex.position.xy = float2(i == 1, i == 2) * 4 - 1; }
void finish(out Vertex all[3], uint i) { all[i].position.wz = float2(1, 0.5); }
void both(out float a, out int b) { a = 6; b = 7; }
void first(inout Pair pair, float value) { pair.first = value; }

[outputtopology("triangle")]
[numthreads(3, 2, 1)]
void ms(uint2 id : SV_GroupThreadID, out vertices Vertex v[3], out indices uint3 triangles[1])
{
  uint i = id.x;

  SetMeshOutputCounts(3, 1);
  if (id.y == 0)
  {
    place(v[i], i);
    v[i].lanes.zx = float2(3, 1);
    v[i].grid._11_22 = float2(5, 8);
    first(v[i].pairs[0], 9);
    first(v[i].pairs[picks[1]], 11);
    v[i].flags.x = false;
    v[i].distances[picks[1]] = 14;
    triangles[0][i] = i;
  }
  else
  {
    finish(v, i);
    v[i].lanes[picks[1]] = 2;
    v[i].lanes.xw[picks[1]] = 4;
    both(v[i].grid[picks[0]][1], v[i].grid._21);
    v[i].pairs[picks[0]].second = 10;
    v[i].pairs[1].set_second(12);
    v[i].flags[picks[1]] = true;
    v[i].distances.x = 13;
    v[i].nearest = 1;
  }
}

void ps(Vertex v, out float4 targets[4] : SV_Target)
{
  targets[0] = v.lanes;
  targets[1] = float4(v.grid[0], v.grid[1]);
  targets[2] = (float4) v.pairs;
  targets[3] = float4(v.flags, v.distances);
}
