// Payloads go in and come back whole, also from a shader that ends inside a function.

#include "put.hlsli"
#include "scene.hlsli"

//! record generate
//! record miss
//! record miss_small
//! record ignore_all+closest
//! record accept_first+closest
//! trace 1

struct Inner { bool flags[2]; int2x2 grid; };
struct Payload
{
  uint n_seen;
  bool3 lanes;
  Inner inner[2];
  float2x3 m;

  void see() { n_seen++; }
};
struct Small { uint value; };
typedef BuiltInTriangleIntersectionAttributes Attributes;

void leave(bool ignores)
{
  for (uint i = 0; i < 4; i++)
    if (i == DispatchRaysDimensions().x)
    {
      if (ignores)
        IgnoreHit();
      AcceptHitAndEndSearch();
    }
}

void see_and_leave(inout Payload payload, bool ignores)
{
  payload.see();
  leave(ignores);
  payload.n_seen = 1000;
}

[shader("anyhit")]
void ignore_all(inout Payload payload, Attributes attributes)
{
  payload.inner[PrimitiveIndex()].flags[1] = true;
  see_and_leave(payload, true);
  payload.lanes = false;
}

[shader("anyhit")]
void accept_first(inout Payload payload, Attributes attributes)
{
  payload.m._23 = 60;
  see_and_leave(payload, false);
}

[shader("closesthit")]
void closest(inout Payload payload, Attributes attributes)
{
  payload.n_seen += 10;
  if (payload.lanes.x)
    return;
  payload.n_seen = 2000;
}

[shader("miss")]
void miss(inout Payload payload)
{
  Inner first = payload.inner[0];

  payload.inner[0] = payload.inner[1];
  payload.inner[1] = first;
  payload.lanes.yz = payload.lanes.zy;
}

[shader("miss")]
void miss_small(inout Small small) { small.value = small.value * 2 + 1; }

//! buffer stored 20 30
//! expect stored 20 61
RWStructuredBuffer<Small> stored;
static Small kept = { 7 };

[shader("raygeneration")]
void generate()
{
  Payload a = { 0, true, true, false, false, false, 1, 2, 3, 4, true, false, 5, 6, 7, 8,
                1, 2, 3, 4, 5, 6 };
  Payload b = a;

  TraceRay(scene, 0, 0xff, 0, 0, 0, ray_at(clear_sheets), a);
  TraceRay(scene, 0, 0xff, 1, 0, 0, ray_at(clear_sheets), b);
  put(a.n_seen);                                //= 2
  put(a.lanes);                                 //= true false true
  put((bool2) a.inner[0].flags);                //= true true
  put((bool2) a.inner[1].flags);                //= false true
  put2(a.inner[0].grid);                        //= 5 6 7 8
  put(b.n_seen);                                //= 11
  put2(b.m);                                    //= 1.0 2.0 3.0 4.0 5.0 60.0

  // A payload may be anywhere that can be written.
  Small smalls[2] = { 1, 2 };
  uint i = DispatchRaysDimensions().x;
  TraceRay(scene, 0, 0xff, 0, 0, 1, ray_at(nothing), smalls[i--]);
  TraceRay(scene, 0, 0xff, 0, 0, 1, ray_at(nothing), stored[i + 1]);
  TraceRay(scene, 0, 0xff, 0, 0, 1, ray_at(nothing), kept);
  put(uint4(smalls[0].value, smalls[1].value, i, kept.value));  //= 1 5 0 15
}
