// A ray query is a handle: a copy of it, or a parameter, means the same query.

#include "put.hlsli"
#include "scene.hlsli"

typedef RayQuery<RAY_FLAG_FORCE_OPAQUE> Query;

static Query kept;

void start(inout Query q, float2 place) { q.TraceRayInline(scene, 0, 0xff, ray_at(place)); }
uint finish(Query q)
{
  while (q.Proceed()) {}
  return q.CommittedInstanceID();
}
void make(out Query q, RaytracingAccelerationStructure where)
{
  Query made;
  made.TraceRayInline(where, 0, 0xff, ray_at(turned_opaque_sheet));
  q = made;
}

struct Tracer
{
  uint n_traced;
  Query query;

  uint trace(float2 place)
  {
    n_traced++;
    start(query, place);
    return finish(query);
  }
};

[numthreads(1, 1, 1)]
void main()
{
  Query a, b;
  start(a, opaque_sheet);
  start(b, turned_opaque_sheet);
  put(finish(b));                       //= 6
  put(finish(a));                       //= 5
  put(b.CommittedRayT());               //= ~1e-5 3.5

  Query copy = a;
  start(copy, clear_sheets);
  put(a.WorldRayOrigin().x);            //= 11.0

  Query made;
  make(made, scene);
  put(finish(made));                    //= 6

  start(kept, opaque_sheet);
  put(finish(kept));                    //= 5

  Tracer tracer;
  tracer.n_traced = 0;
  put(tracer.trace(turned_clear_sheets));       //= 6
  put(tracer.query.CommittedGeometryIndex());   //= 1
  put(tracer.n_traced);                         //= 1

  Query pair[2];
  start(pair[0], opaque_sheet);
  start(pair[1], turned_opaque_sheet);
  put(finish(pair[0]));                 //= 5
  put(finish(pair[1]));                 //= 6
}
