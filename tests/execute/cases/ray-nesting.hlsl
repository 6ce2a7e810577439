// A closest-hit shader keeps its own hit and payload while it queries, traces and calls. Its record
// holds an address.

#include "scene.hlsli"

//! buffer material 3.0
//! record generate
//! record miss
//! record outer &material
//! record inner
//! record inner
//! record twice
//! trace 1

//! buffer found 8*0
//! expect found ~1e-5  0.5 0.25 5.0 1.0  6.0 3.5 6.0 8.0
RWStructuredBuffer<float4> found;

struct Payload { float4 hit; float4 others; };
struct Record { vk::BufferPointer<float, 4> shine; };
typedef BuiltInTriangleIntersectionAttributes Attributes;

[[vk::shader_record_ext]] ConstantBuffer<Record> record;

[shader("raygeneration")]
void generate()
{
  Payload payload = (Payload) 4;

  TraceRay(scene, 0, 0xff, 0, 0, 0, ray_at(opaque_sheet), payload);
  found[0] = payload.hit;
  found[1] = payload.others;
}

float distance_to(float2 place)
{
  Payload payload = (Payload) 0;

  TraceRay(scene, RAY_FLAG_FORCE_OPAQUE, 0xff, 0, 0, 0, ray_at(place), payload);
  return payload.hit.w;
}

[shader("closesthit")]
void outer(inout Payload payload, Attributes attributes)
{
  RayQuery<RAY_FLAG_NONE> q;
  Payload data = payload;

  payload.hit.z = InstanceID();
  q.TraceRayInline(scene, 0, 0xff, ray_at(turned_opaque_sheet));
  q.Proceed();
  payload.others.x = q.CommittedInstanceID();
  payload.others.y = distance_to(turned_clear_sheets + float2(2, 0));
  data.others.z = record.shine.Get();
  CallShader(0, data);
  payload.others.zw = data.others.zw;
  payload.hit.xyw = float3(attributes.barycentrics, RayTCurrent());
}

[shader("closesthit")]
void inner(inout Payload payload, Attributes attributes) { payload.hit.w = RayTCurrent(); }

[shader("miss")]
void miss(inout Payload payload) { payload.hit = -1; }

[shader("callable")]
void twice(inout Payload data) { data.others *= 2; }
