// An intersection shader reports from a function, and an any-hit shader judges by the attributes.

#include "put.hlsli"
#include "scene.hlsli"

//! record generate
//! record closest
//! record closest
//! record closest
//! record closest
//! record intersect+judge+closest
//! trace 1

struct Attributes { bool is_wanted; int steps[2]; float2x2 m; };
struct Payload { uint n_judged; uint kinds; float t; Attributes attributes; };

bool report(float t, uint kind, bool is_wanted)
{
  Attributes attributes = { is_wanted, kind, -(int) kind, t, 2 * t, 3 * t, 4 * t };
  return ReportHit(t, kind, attributes);
}

[shader("intersection")]
void intersect()
{
  // The second is ignored, so the third is reported; that ends the search, and the shader.
  for (uint kind = 1; kind < 8; kind++)
    if (report(4 - 0.125 * kind, kind, kind != 2) != (kind != 2))
      return;
}

[shader("anyhit")]
void judge(inout Payload payload, Attributes attributes)
{
  payload.n_judged++;
  payload.kinds = payload.kinds * 10 + HitKind();
  if (!attributes.is_wanted)
    IgnoreHit();
  if (attributes.steps[1] == -3)
    AcceptHitAndEndSearch();
}

[shader("closesthit")]
void closest(inout Payload payload, Attributes attributes)
{
  // The parameter is the shader's own copy.
  attributes.steps[payload.n_judged % 2] *= 10;
  payload.attributes = attributes;
  payload.t = RayTCurrent();
}

[shader("raygeneration")]
void generate()
{
  Payload payload = (Payload) 0;

  TraceRay(scene, 0, 0xff, 0, 0, 0, ray_at(clear_blocks, 2.5), payload);
  put(payload.kinds);                           //= 123
  put(payload.t);                               //= 3.625
  put(payload.attributes.is_wanted);            //= true
  put((int2) payload.attributes.steps);         //= 3 -30
  put2(payload.attributes.m);                   //= 3.625 7.25 10.875 14.5
}
