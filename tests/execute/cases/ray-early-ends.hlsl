// An any-hit shader that ends in a function keeps what it wrote to its payload, however it got
// there: as a whole, as a member, or as one of several arguments.

#include "put.hlsli"
#include "scene.hlsli"

//! record generate
//! record miss
//! record judge
//! trace 1

struct Payload { uint way; uint2 pair; uint list[2]; };

void member(inout uint2 pair) { pair.y = 1; IgnoreHit(); }
void element(out uint value) { value = 2; AcceptHitAndEndSearch(); }
void deeper(inout uint list[2], uint i) { element(list[i]); }
void two(inout uint2 a, inout uint b) { a.x = 3; b = 4; IgnoreHit(); }

[shader("anyhit")]
void judge(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes)
{
  switch (payload.way)
  {
  case 0: member(payload.pair); break;
  case 1: deeper(payload.list, payload.way); break;
  case 2: two(payload.pair, payload.list[1]); break;
  }
  payload.way = 99;
}

[shader("miss")]
void miss(inout Payload payload) { payload.way += 10; }

[shader("raygeneration")]
void generate()
{
  for (uint way = 0; way < 3; way++)
  {
    Payload payload = { way, 0, 0, 0, 0 };

    TraceRay(scene, RAY_FLAG_FORCE_NON_OPAQUE, 0xff, 0, 0, 0, ray_at(opaque_sheet), payload);
    put(payload.way);
    put(uint4(payload.pair, (uint2) payload.list));   //= 10 0 1 0 0   1 0 0 0 2   12 3 0 0 4
  }
}
