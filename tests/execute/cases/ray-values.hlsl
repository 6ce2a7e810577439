// What each stage of a ray pipeline is told, and which record a ray picks.

#include "scene.hlsli"

//! record generate 900
//! record miss 800
//! record miss 801
//! record closest 700
//! record closest 701
//! record closest 702
//! record any_hit+closest 703
//! record intersect+closest_box 704
//! record intersect+closest_box 705
//! trace 1

struct Record { uint tag; };
[[vk::shader_record_ext]] ConstantBuffer<Record> record;

// The stages take turns, so they share a cursor.
//! buffer cursor 0
RWStructuredBuffer<uint> cursor;
RWStructuredBuffer<uint> results;

template <typename T> void put(T value) { results[cursor[0]++] = asuint(value); }
template <typename T, int N> void put(vector<T, N> v)
{
  for (int i = 0; i < N; i++)
    put(v[i]);
}

struct Payload { uint unused; };
struct Attributes { float3 normal; };

void put_hit()
{
  put(uint4(InstanceIndex(), InstanceID(), GeometryIndex(), PrimitiveIndex()));
  put(ObjectRayOrigin());
  put(ObjectRayDirection());
}

[shader("raygeneration")]
void generate()
{
  Payload payload = { 0 };

  put(record.tag);                      //= 900
  TraceRay(scene, RAY_FLAG_CULL_OPAQUE, 0xff, 0, 1, 0, ray_at(turned_clear_sheets, 3.75), payload);
  TraceRay(scene, 0, 0xff, 1, 0, 0, ray_at(opaque_block), payload);
  TraceRay(scene, RAY_FLAG_FORCE_OPAQUE, 6, 0, 0, 1, ray_at(opaque_sheet, 0.5, 9), payload);
}

[shader("anyhit")]
void any_hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes)
{
  put(record.tag);                      //= 703
  put_hit();                            //= 1 6 1 1  11.0 2.0 -6.0  0.0 0.0 2.0
  put(RayTCurrent());                   //= ~1e-5 4.0
  put(attributes.barycentrics);         //= ~1e-5 0.25 0.5
  put(HitKind());                       //= 255
}

[shader("closesthit")]
void closest(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes)
{
  put(record.tag);                      //= 703
  put_hit();                            //= 1 6 1 1  11.0 2.0 -6.0  0.0 0.0 2.0
  put(float2(RayTMin(), RayTCurrent()));  //= ~1e-5 3.75 4.0
  put(attributes.barycentrics);         //= ~1e-5 0.25 0.5
  put(RayFlags());                      //= 0x40
  put(uint3(HitKind(), HIT_KIND_TRIANGLE_BACK_FACE, HIT_KIND_TRIANGLE_FRONT_FACE));  //= 255 255 254
  put(ObjectToWorld3x4()[0]);           //= 0.0 -2.0 0.0 100.0
  put(ObjectToWorld()[1]);              //= 4.0 0.0 0.0 200.0
  put(ObjectToWorld4x3()[3]);           //= 100.0 200.0 3.0
  put(WorldToObject3x4()[0]);           //= 0.0 0.25 0.0 -50.0
  put(WorldToObject()[2]);              //= 0.0 0.0 2.0 -6.0
  put(WorldToObject4x3()[0]);           //= 0.0 -0.5 0.0
  put(mul(ObjectToWorld3x4(), float4(ObjectRayOrigin(), 1)));  //= 96.0 244.0 0.0
  put(mul(WorldRayDirection(), (float3x3) WorldToObject4x3()));  //= 0.0 0.0 2.0
}

[shader("intersection")]
void intersect()
{
  Attributes attributes = { 1, 2, 3 };

  put(record.tag);                      //= 705
  put_hit();                            //= 2 7 0 0  1.0 2.0 0.0  0.0 0.0 1.0
  put(RayTCurrent());                   //= 50.0
  put(uint(ReportHit(60, 1, attributes)));    //= false
  put(uint(ReportHit(1.5, 42, attributes)));  //= true
  put(uint(ReportHit(1.75, 43, attributes)));  //= false
}

[shader("closesthit")]
void closest_box(inout Payload payload, Attributes attributes)
{
  put(uint2(record.tag, HitKind()));    //= 705 42
  put(attributes.normal);               //= 1.0 2.0 3.0
}

[shader("miss")]
void miss(inout Payload payload)
{
  put(uint2(record.tag, RayFlags()));   //= 801 1
  put(WorldRayOrigin());                //= 1.0 2.0 0.0
  put(WorldRayDirection());             //= 0.0 0.0 1.0
  put(float2(RayTMin(), RayTCurrent()));  //= 0.5 9.0
}
