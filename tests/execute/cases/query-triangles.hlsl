// All that a ray query tells of a triangle, as a candidate and once it is committed.

#include "put.hlsli"
#include "scene.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  RayQuery<RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES> q;

  // Only the farther triangle is in reach.
  q.TraceRayInline(scene, RAY_FLAG_CULL_OPAQUE, 0xff, ray_at(turned_clear_sheets, 3.75));
  put(q.RayFlags());                                      //= 0x240
  put(q.RayTMin());                                       //= 3.75
  put(q.WorldRayOrigin());                                //= 96.0 244.0 0.0
  put(q.WorldRayDirection());                             //= 0.0 0.0 1.0

  put(q.Proceed());                                       //= true
  put(q.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE);  //= true
  put(q.CommittedStatus() == COMMITTED_NOTHING);          //= true
  put(q.CandidateTriangleRayT());                         //= ~1e-5 4.0
  put(q.CandidateInstanceIndex());                        //= 1
  put(q.CandidateInstanceID());                           //= 6
  put(q.CandidateInstanceContributionToHitGroupIndex());  //= 2
  put(q.CandidateGeometryIndex());                        //= 1
  put(q.CandidatePrimitiveIndex());                       //= 1
  put(q.CandidateTriangleBarycentrics());                 //= ~1e-5 0.25 0.5
  put(q.CandidateTriangleFrontFace());                    //= false
  put(q.CandidateObjectRayOrigin());                      //= 11.0 2.0 -6.0
  put(q.CandidateObjectRayDirection());                   //= 0.0 0.0 2.0
  put3(q.CandidateObjectToWorld3x4());  //= 0.0 -2.0 0.0 100.0  4.0 0.0 0.0 200.0  0.0 0.0 0.5 3.0
  put4(q.CandidateObjectToWorld4x3());  //= 0.0 4.0 0.0  -2.0 0.0 0.0  0.0 0.0 0.5  100.0 200.0 3.0
  put3(q.CandidateWorldToObject3x4());  //= 0.0 0.25 0.0 -50.0  -0.5 0.0 0.0 50.0  0.0 0.0 2.0 -6.0
  put4(q.CandidateWorldToObject4x3());  //= 0.0 -0.5 0.0  0.25 0.0 0.0  0.0 0.0 2.0  -50.0 50.0 -6.0

  q.CommitNonOpaqueTriangleHit();
  put(q.CommittedStatus() == COMMITTED_TRIANGLE_HIT);     //= true
  put(q.Proceed());                                       //= false
  put(q.CommittedRayT());                                 //= ~1e-5 4.0
  put(q.CommittedInstanceIndex());                        //= 1
  put(q.CommittedInstanceID());                           //= 6
  put(q.CommittedInstanceContributionToHitGroupIndex());  //= 2
  put(q.CommittedGeometryIndex());                        //= 1
  put(q.CommittedPrimitiveIndex());                       //= 1
  put(q.CommittedTriangleBarycentrics());                 //= ~1e-5 0.25 0.5
  put(q.CommittedTriangleFrontFace());                    //= false
  put(q.CommittedObjectRayOrigin());                      //= 11.0 2.0 -6.0
  put(q.CommittedObjectRayDirection());                   //= 0.0 0.0 2.0
  put3(q.CommittedObjectToWorld3x4());  //= 0.0 -2.0 0.0 100.0  4.0 0.0 0.0 200.0  0.0 0.0 0.5 3.0
  put4(q.CommittedObjectToWorld4x3());  //= 0.0 4.0 0.0  -2.0 0.0 0.0  0.0 0.0 0.5  100.0 200.0 3.0
  put3(q.CommittedWorldToObject3x4());  //= 0.0 0.25 0.0 -50.0  -0.5 0.0 0.0 50.0  0.0 0.0 2.0 -6.0
  put4(q.CommittedWorldToObject4x3());  //= 0.0 -0.5 0.0  0.25 0.0 0.0  0.0 0.0 2.0  -50.0 50.0 -6.0
  put(mul(q.CommittedObjectToWorld3x4(), float4(11, 2, 2, 1)));   //= 96.0 244.0 4.0
  put(mul(float4(96, 244, 4, 1), q.CommittedWorldToObject4x3())); //= 11.0 2.0 2.0

  // The same query again, where the geometry and the primitive have different numbers.
  q.TraceRayInline(scene, RAY_FLAG_FORCE_OPAQUE, 0xff, ray_at(clear_sheets));
  put(q.Proceed());                                       //= false
  put(uint3(q.CommittedInstanceID(), q.CommittedGeometryIndex(), q.CommittedPrimitiveIndex()));
                                                          //= 5 1 0
  put(q.CommittedTriangleFrontFace());                    //= true
}
