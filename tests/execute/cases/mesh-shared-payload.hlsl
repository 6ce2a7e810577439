// A groupshared payload takes atomics, and may be one element of what the group shares.

//! needs amplification
//! mesh 2
//! buffer found 8*0
//! expect found  1 3 0 0  10 12 14 16

struct Payload { uint n_kept; uint group; uint sum; };
struct Vertex { float4 position : SV_Position; };

RWStructuredBuffer<uint> found;
groupshared Payload payloads[2];

void keep(inout Payload payload, uint value)
{
  InterlockedAdd(payload.n_kept, 1);
  InterlockedAdd(payload.sum, value);
}

[numthreads(4, 1, 1)]
void as(uint i : SV_GroupIndex, uint group : SV_GroupID)
{
  Payload empty = { 0, group, 0 };

  if (i < 2)
    payloads[i] = empty;
  GroupMemoryBarrierWithGroupSync();
  if (group == 1 || i < 2)
    keep(payloads[group], i + group);
  GroupMemoryBarrierWithGroupSync();
  DispatchMesh(payloads[group].n_kept, 1, 1, payloads[group]);
}

[outputtopology("triangle")]
[numthreads(1, 1, 1)]
void ms(uint group : SV_GroupID, in payload Payload given, out vertices Vertex v[3],
        out indices uint3 triangles[1])
{
  SetMeshOutputCounts(0, 0);
  found[4 * given.group + group] = given.sum + 2 * group;
}

void ps() {}
