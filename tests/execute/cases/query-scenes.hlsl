// Scenes that are picked as the shader runs.

#include "put.hlsli"
#include "scene.hlsli"

//! scene others[0]
//! instance sheets id=20
//! scene others[1]
//! instance sheets id=21
RaytracingAccelerationStructure others[2];

uint find(RaytracingAccelerationStructure where)
{
  RayQuery<RAY_FLAG_NONE> q;

  q.TraceRayInline(where, 0, 0xff, ray_at(opaque_sheet));
  q.Proceed();
  return q.CommittedInstanceID();
}

[numthreads(1, 1, 1)]
void main()
{
  put(find(scene));                     //= 5
  for (uint i = 0; i < hide(2u); i++)
    put(find(others[1 - i]));           //= 21 20
}
