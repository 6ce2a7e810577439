// Lines from a mesh shader, each with a value of its own.

//! mesh 1
//! target colour rg32f size=2x2
//! expect colour ~1e-3  0.25 7.0 0.75 7.0  2.75 8.0 2.25 8.0

struct Vertex { float4 position : SV_Position; float along : ALONG; };
struct Line { int value : VALUE; };

[outputtopology("line")]
[numthreads(2, 1, 1)]
void ms(uint row : SV_GroupIndex, out vertices Vertex v[4], out indices uint2 ends[2],
        out primitives Line lines[2])
{
  SetMeshOutputCounts(4, 2);
  for (uint i = 0; i < 2; i++)
  {
    Vertex end = { i == row ? -1 : 1, 0.5 - row, 0.5, 1, 2 * row + i };
    v[2 * row + i] = end;
  }
  ends[row].yx = 2 * row + uint2(1, 0);
  lines[row].value = 7 + row;
}

float2 ps(Vertex v, Line given) : SV_Target { return float2(v.along, given.value); }
