// An amplification shader starts two groups, each of which makes a triangle for both pixels of a
// row and culls one. The position's y is inverted lane by lane, so the first row is the lower.

//! needs amplification
//! option hlsl.invert-y=true
//! mesh 1
//! target colour rg32f size=2x2
//! expect colour 0.0 0.0  41.0 11.0  10.0 0.0  0.0 0.0

struct Payload { float values[4]; bool culls; };
struct Vertex { float4 position : SV_Position; };
struct Primitive { uint id : SV_PrimitiveID; bool is_culled : SV_CullPrimitive; };

groupshared Payload shared_payload;

[numthreads(4, 1, 1)]
void as(uint i : SV_GroupIndex)
{
  shared_payload.values[i] = 10 * (i + 1);
  shared_payload.culls = true;
  GroupMemoryBarrierWithGroupSync();
  DispatchMesh(2, 1, 1, shared_payload);
}

[outputtopology("triangle")]
[numthreads(2, 1, 1)]
void ms(uint column : SV_GroupIndex, uint row : SV_GroupID, in payload Payload given,
        out indices uint3 triangles[2], out vertices Vertex v[6], out primitives Primitive p[2])
{
  const float2 corners[3] = { -0.4, -0.4, 0.4, -0.4, 0, 0.4 };

  SetMeshOutputCounts(6, 2);
  for (uint i = 0; i < 3; i++)
  {
    float4 at = float4(corners[i] + float2(column - 0.5, 0.5 - row), 0.5, 1);
    if (i == 0)
      v[3 * column].position = at;
    else
      for (uint lane = 0; lane < 4; lane++)
        v[3 * column + i].position[lane] = at[lane];
  }
  triangles[column] = 3 * column + uint3(0, 1, 2);

  Primitive primitive = { given.values[2 * row + column] * 100 + 10 * row + column, false };
  p[column] = primitive;
  if (given.culls && row != column)
    p[column].is_culled = true;
}

float2 ps(uint id : SV_PrimitiveID, bool is_culled : SV_CullPrimitive) : SV_Target
{
  return float2(id / 100 + id % 10, id % 100) + is_culled;
}
