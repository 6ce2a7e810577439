// A scene for rays that start at z = 0 and run along z.
//
// Each model has an opaque geometry over x = 0 to 4, with one primitive at z = 1, and one that is
// not opaque over x = 10 to 14, with two in a row. Only the farther triangle shows its back.

//! triangles sheets opaque  0.0 0.0 1.0  0.0 4.0 1.0  4.0 0.0 1.0
//! triangles sheets  10.0 0.0 1.0  10.0 4.0 1.0  14.0 0.0 1.0
//!                   10.0 0.0 2.0  14.0 0.0 2.0  10.0 4.0 2.0
//! boxes blocks opaque  0.0 0.0 1.0  4.0 4.0 2.0
//! boxes blocks  10.0 0.0 1.0  14.0 4.0 2.0
//!               10.0 0.0 3.0  14.0 4.0 4.0

//! scene scene
//! instance sheets id=5 mask=1
//! instance sheets id=6 mask=2 offset=2  0.0 -2.0 0.0 100.0  4.0 0.0 0.0 200.0  0.0 0.0 0.5 3.0
//! instance blocks id=7 mask=4 offset=4  1.0 0.0 0.0 0.0  0.0 1.0 0.0 20.0  0.0 0.0 1.0 0.0
RaytracingAccelerationStructure scene;

// Each of these is at (1, 2) or at (11, 2) of its model.
static const float2 opaque_sheet = { 1, 2 };
static const float2 clear_sheets = { 11, 2 };
static const float2 turned_opaque_sheet = { 96, 204 };
static const float2 turned_clear_sheets = { 96, 244 };
static const float2 opaque_block = { 1, 22 };
static const float2 clear_blocks = { 11, 22 };
static const float2 nothing = { -5, -5 };

RayDesc ray_at(float2 place, float nearest = 0.25, float farthest = 50)
{
  RayDesc ray = { place, 0, nearest, 0, 0, 1, farthest };
  return ray;
}
