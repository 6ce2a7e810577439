// The first ray passes two boxes. The any-hit shader counts the nearer and then ignores it, so the
// farther is the closest hit, which calls the callable shader. The second ray misses.

//! boxes pair -1.0 -1.0 0.0 1.0 1.0 1.0  -1.0 -1.0 4.0 1.0 1.0 5.0
//! scene scene
//! instance pair id=7  1.0 0.0 0.0 0.0  0.0 1.0 0.0 0.0  0.0 0.0 1.0 10.0
//! record generate
//! record intersect+any_hit+closest_hit
//! record miss
//! record callable
//! trace 2
//! buffer found 12*_
//! expect found 1 14.0 101.0 7 1.0 3.0  0 -1.0 5.0 0 0.0 2.0

struct [raypayload] Payload
{
  uint n_ignored : read(caller, anyhit) : write(caller, anyhit);
  float distance : read(caller) : write(caller, closesthit, miss);
  float value : read(caller) : write(caller, closesthit, miss);
  uint instance : read(caller) : write(caller, closesthit);
  float primitive : read(caller) : write(caller, closesthit);
  float counted : read(caller) : write(caller, closesthit, miss);
};
struct Attributes { float value; bool is_near; };
struct Data { float value; float counted; };

RaytracingAccelerationStructure scene;
RWStructuredBuffer<Payload> found;

// Each shader starts with its own.
static float counter = DispatchRaysDimensions().x;

[shader("raygeneration")]
void generate()
{
  uint i = DispatchRaysIndex().x;
  RayDesc ray = { 5 * i, 0, 0, 0, 0, 0, 1, 100 };
  Payload payload = (Payload) 0;

  counter = 50;
  TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 0, ray, payload);
  found[i] = payload;
}

[shader("intersection")]
void intersect()
{
  Attributes attributes = { 100 * PrimitiveIndex(), PrimitiveIndex() == 0 };
  ReportHit(4 * PrimitiveIndex() - ObjectRayOrigin().z, 0, attributes);
}

void ignore(inout uint count)
{
  count++;
  IgnoreHit();
}

[shader("anyhit")]
void any_hit(inout Payload payload, Attributes attributes)
{
  if (attributes.is_near)
    ignore(payload.n_ignored);
}

[shader("closesthit")]
void closest_hit(inout Payload payload, Attributes attributes)
{
  Data data = { attributes.value, 0 };

  CallShader(0, data);
  payload.distance = RayTCurrent();
  payload.value = data.value;
  payload.instance = InstanceID();
  payload.primitive = PrimitiveIndex();
  payload.counted = data.counted;
}

[shader("callable")]
void callable(inout Data data)
{
  data.value++;
  data.counted = ++counter;
}

[shader("miss")]
void miss(inout Payload payload)
{
  payload.distance = -1;
  payload.value = WorldRayOrigin().x;
  payload.counted = counter;
}
