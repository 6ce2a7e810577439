// Ray queries and scenes that are picked as the shader runs.

#include "put.hlsli"
#include "scene.hlsli"

//! scene others[0]
//! instance sheets id=20
//! scene others[1]
//! instance sheets id=21
RaytracingAccelerationStructure others[2];

[numthreads(1, 1, 1)]
void main()
{
  RayQuery<RAY_FLAG_NONE> queries[3];
  uint n = hide(2u);

  queries[n].TraceRayInline(scene, 0, 0xff, ray_at(opaque_sheet));
  for (uint i = 0; i < n; i++)
    queries[i].TraceRayInline(others[i], 0, 0xff, ray_at(opaque_sheet));
  for (uint j = 0; j <= n; j++)
  {
    queries[n - j].Proceed();
    put(queries[n - j].CommittedInstanceID());    //= 5 21 20
  }
}
