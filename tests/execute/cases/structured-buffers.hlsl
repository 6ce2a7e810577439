// Structs in structured buffers: their layout, copies and partial stores.
#include "put.hlsli"

struct Particle { float mass; float3 velocity; int2 cell; uint tags[3]; };

// A particle takes 36 bytes, rounded up to its alignment of 16.
//! buffer source  1.0 2.0 3.0 4.0 5 6 7 8 9 3*_  10.0 11.0 12.0 13.0 14 15 16 17 18 3*_
StructuredBuffer<Particle> source : register(t3);

//! buffer sink 24*0
//! expect sink  10.0 11.0 12.0 13.0 14 15 16 17 18 3*_  0.0 4.0 0.0 2.0 0 -1 0 0 9
RWStructuredBuffer<Particle> sink : register(u1, space1);

//! buffer points 1.0 2.0 3.0 _ 4.0 5.0 6.0 _
StructuredBuffer<float3> points;

[numthreads(1, 1, 1)]
void main()
{
  uint one = hide(1u);
  sink[0] = source[one];
  sink[one].velocity.zx = source[0].velocity.xz;
  sink[one].cell[one]--;
  sink[1].tags[one + 1] = source.Load(0).tags[2];
  put(sink[0].velocity.y);    //= 12.0
  put(points[one]);           //= 4.0 5.0 6.0

  uint count, stride;
  source.GetDimensions(count, stride);
  put(uint2(count, stride));  //= 2 48
  points.GetDimensions(count, stride);
  put(uint2(count, stride));  //= 2 16
}
