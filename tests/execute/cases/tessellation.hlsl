// Three control points become four, and the patch's constants read both sets. The quad covers the
// target, and each pixel shows where in the domain it lies.

//! needs tessellation
//! draw 3
//! target colour rgba32f size=2x2
//! expect colour ~0.001 0.25 0.25 6.0 13.0  0.75 0.25 6.0 13.0
//!               0.25 0.75 6.0 13.0  0.75 0.75 6.0 13.0

struct Given { float weight : WEIGHT; };
struct Control { float2 at : AT; float weight : WEIGHT; };
struct Patch
{
  float edges[4] : SV_TessFactor;
  float inside[2] : SV_InsideTessFactor;
  float given : GIVEN;
  float made : MADE;
};
struct Vertex { float4 position : SV_Position; float4 colour : COLOR; };

Given vs(uint id : SV_VertexID)
{
  Given result = { id + 1 };
  return result;
}

Patch constants(InputPatch<Given, 3> given, const OutputPatch<Control, 4> made)
{
  Patch patch = { 2, 3, 2, 3, 2, 2, 0, 0 };
  for (uint i = 0; i < 3; i++)
    patch.given += given[i].weight;
  for (uint j = 0; j < 4; j++)
    patch.made += made[j].weight;
  return patch;
}

[domain("quad")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(4)]
[patchconstantfunc("constants")]
Control hs(InputPatch<Given, 3> given, uint id : SV_OutputControlPointID)
{
  Control result = { float2(id & 1 ? 1 : -1, id & 2 ? -1 : 1), given[id % 3].weight + id };
  return result;
}

[domain("quad")]
Vertex ds(Patch patch, float2 uv : SV_DomainLocation, const OutputPatch<Control, 4> points)
{
  float2 at = lerp(lerp(points[0].at, points[1].at, uv.x), lerp(points[2].at, points[3].at, uv.x),
                   uv.y);
  Vertex result = { float4(at, 0.5, 1), float4(uv, patch.given, patch.made) };
  return result;
}

float4 ps(Vertex vertex) : SV_Target { return vertex.colour; }
