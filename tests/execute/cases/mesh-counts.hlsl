// Groups that make fewer primitives than they may, or none, after sharing work through memory.

//! mesh 3
//! buffer counts 2 0 1
//! target colour r32f size=2x3 6*-1.0
//! expect colour 1.0 0.0  -1.0 -1.0  21.0 -1.0

StructuredBuffer<uint> counts;
groupshared float values[2];

struct Vertex { float4 position : SV_Position; };
struct Primitive { float value : VALUE; };

void emit(uint i, uint row, out Vertex v[6], out uint3 corners)
{
  for (uint k = 0; k < 3; k++)
    v[3 * i + k].position = float4(i - 0.5 + 0.4 * (k - 1.0),
                                   (1.0 - row) * 2 / 3 + (k == 1 ? 0.2 : -0.2), 0.5, 1);
  corners = 3 * i + uint3(0, 1, 2);
}

[outputtopology("triangle")]
[numthreads(2, 1, 1)]
void ms(uint i : SV_GroupIndex, uint row : SV_GroupID, out vertices Vertex v[6],
        out indices uint3 triangles[2], out primitives Primitive p[2])
{
  values[i] = 10 * row + i;
  GroupMemoryBarrierWithGroupSync();
  SetMeshOutputCounts(3 * counts[row], counts[row]);
  if (i >= counts[row])
    return;

  emit(i, row, v, triangles[i]);
  p[i].value = values[1 - i];
}

float ps(Primitive p) : SV_Target { return p.value; }
