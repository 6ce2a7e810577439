// Shaders that trace and call again, with their own payload or with another of its type.

#include "scene.hlsli"

//! record generate
//! record bounce
//! record shade
//! record factorial
//! record scale  2.0 _ _ _  true
//! record scale  3.0 _ _ _  false
//! trace 2x1x2

//! buffer found 12*_
//! expect found  1 2.0 0x212   21 -6.0 0x212   321 12.0 0x212   4321 -72.0 0x212

struct Payload { uint depth; uint digits; };
struct Number { uint n; float value; };
struct Found { uint digits; float value; uint size; };

RWStructuredBuffer<Found> found;

[[vk::shader_record_ext]] cbuffer Record
{
  float4 factor;
  bool is_positive;
};

[shader("raygeneration")]
void generate()
{
  uint3 size = DispatchRaysDimensions();
  uint i = DispatchRaysIndex().x + 2 * DispatchRaysIndex().z;
  Payload payload = { i + 1, 0 };
  Number number = { i + 1, 0 };

  TraceRay(scene, 0, 0xff, 0, 0, 0, ray_at(opaque_sheet), payload);
  CallShader(0, number);
  CallShader(1 + i % 2, number);

  Found result = { payload.digits, number.value, size.x << 8 | size.y << 4 | size.z };
  found[i] = result;
}

// Each level appends its depth on the way down. This one passes a copy on.
[shader("closesthit")]
void shade(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes)
{
  Payload next = { payload.depth - 1, payload.digits * 10 + payload.depth };

  if (next.depth > 0)
    TraceRay(scene, 0, 0xff, 0, 0, 0, ray_at(nothing), next);
  payload.digits = next.digits;
}

[shader("miss")]
void bounce(inout Payload payload)
{
  payload.digits = payload.digits * 10 + payload.depth;
  if (--payload.depth > 0)
    TraceRay(scene, 0, 0xff, 0, 0, 0, ray_at(opaque_sheet), payload);
}

[shader("callable")]
void factorial(inout Number number)
{
  Number less = { number.n - 1, 1 };

  if (less.n > 0)
    CallShader(0, less);
  number.value = less.value * number.n;
}

[shader("callable")]
void scale(inout Number number) { number.value *= is_positive ? factor.x : -factor.x; }
