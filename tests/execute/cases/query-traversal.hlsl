// Boxes, flags, masks and the ways that a ray query ends.

#include "put.hlsli"
#include "scene.hlsli"

// The distance of the nearest hit if every candidate is taken, or -1.
template <uint Flags>
float nearest(float2 place, uint flags, uint mask = 0xff)
{
  RayQuery<Flags> q;

  q.TraceRayInline(scene, flags, mask, ray_at(place));
  while (q.Proceed())
    switch (q.CandidateType())
    {
    case CANDIDATE_NON_OPAQUE_TRIANGLE:
      q.CommitNonOpaqueTriangleHit();
      break;
    case CANDIDATE_PROCEDURAL_PRIMITIVE:
      float t = 1.5 + 2 * q.CandidatePrimitiveIndex();
      if (q.CommittedStatus() == COMMITTED_NOTHING || t < q.CommittedRayT())
        q.CommitProceduralPrimitiveHit(t);
      break;
    }
  return q.CommittedStatus() == COMMITTED_NOTHING ? -1 : q.CommittedRayT();
}

//! buffer trials  11.0 2.0 0 0xff   11.0 2.0 0x20 0xff   11.0 2.0 0 0xfe   1.0 2.0 0x40 0xff
//!                11.0 22.0 0 4     11.0 22.0 0x80 4     1.0 2.0 0x100 1   -5.0 -5.0 0 0xff
struct Trial { float2 place; uint flags; uint mask; };
StructuredBuffer<Trial> trials;

[numthreads(1, 1, 1)]
void main()
{
  for (uint i = 0; i < 8; i++)
    put(nearest<RAY_FLAG_NONE>(trials[i].place, trials[i].flags, trials[i].mask));
                                                //= ~1e-5 1.0 2.0 -1.0 -1.0 1.5 -1.0 -1.0 -1.0
  put(nearest<RAY_FLAG_CULL_FRONT_FACING_TRIANGLES>(clear_sheets, 0));  //= ~1e-5 2.0

  RayQuery<RAY_FLAG_NONE> q;
  q.TraceRayInline(scene, 0, 0xff, ray_at(opaque_block));
  put(q.Proceed());                                     //= true
  put(q.CandidateType());                               //= 1
  put(q.CandidateProceduralPrimitiveNonOpaque());       //= false
  q.CommitProceduralPrimitiveHit(1.25);
  put(q.CommittedStatus());                             //= 2
  put(q.CommittedRayT());                               //= 1.25
  put(q.CommittedInstanceContributionToHitGroupIndex());  //= 4

  // Of two candidates, only one is seen.
  uint n_candidates = 0;
  q.TraceRayInline(scene, 0, 0xff, ray_at(clear_blocks));
  while (q.Proceed())
  {
    put(q.CandidateProceduralPrimitiveNonOpaque());     //= true
    n_candidates++;
    q.Abort();
  }
  put(n_candidates);                                    //= 1
  put(q.CommittedStatus());                             //= 0

  // A Proceed() whose result is not used still moves on.
  q.TraceRayInline(scene, 0, 0xff, ray_at(turned_opaque_sheet));
  q.Proceed();
  put(q.CommittedRayT());                               //= ~1e-5 3.5

  put(uint4(RAY_FLAG_FORCE_OPAQUE, RAY_FLAG_FORCE_NON_OPAQUE,
            RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH, RAY_FLAG_SKIP_CLOSEST_HIT_SHADER));
                                                        //= 1 2 4 8
  put(uint4(RAY_FLAG_CULL_BACK_FACING_TRIANGLES, RAY_FLAG_CULL_NON_OPAQUE, RAY_FLAG_SKIP_TRIANGLES,
            RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES));      //= 0x10 0x80 0x100 0x200
}
