// A payload that is a copy, a grid of groups in both stages, and a triangle for each row.

//! needs amplification
//! mesh 1x2
//! target colour rg32f size=2x4
//! expect colour  4*10.0  11.0 -1.0 11.0 -1.0  4*20.0  21.0 -1.0 21.0 -1.0

struct Inner { bool is_second[2]; int2x2 m; };
struct Payload { uint first_row; Inner inner; };
struct Vertex { float4 position : SV_Position; };
struct Row { int2 value : VALUE; bool is_second : SECOND; };

void launch(Payload payload) { DispatchMesh(1, 1, 2, payload); }

[numthreads(1, 1, 1)]
void as(uint3 group : SV_GroupID)
{
  int base = 10 * (group.y + 1);
  Payload payload = { 2 * group.y, false, true, base, base, base + 1, 99 };

  launch(payload);
}

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void ms(uint3 id : SV_DispatchThreadID, in payload Payload given, out vertices Vertex v[3],
        out indices uint3 corners[1], out primitives Row rows[1])
{
  Inner inner = given.inner;
  float y = (id.x == 1 ? 1.0 : 0.6) - 0.5 * (given.first_row + id.z);

  SetMeshOutputCounts(3, 1);
  v[id.x].position = float4(id.x * 4.0 - 4, y, 0.5, 1);
  if (id.x == 0)
  {
    corners[0] = uint3(0, 1, 2);
    rows[0].value.yx = inner.m[id.z].yx;
    rows[0].is_second = given.inner.is_second[id.z];
  }
}

float2 ps(Row given) : SV_Target
{
  return float2(given.value.x, given.is_second ? -1 : given.value.y);
}
