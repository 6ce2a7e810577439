// Two patches of one vertex become triangles, one over each pixel, and pass through a geometry
// shader. The domain shader reads the factors back, and patch constants of several shapes.

//! needs tessellation
//! needs geometry
//! patch 1
//! draw 2
//! target colour rgba32f size=2x1
//! expect colour ~0.001 1234.0 7.0 10.0 100.0  1234.0 8.0 11.0 201.0

struct Given { float4 position : SV_Position; };
struct Control { float4 position : SV_Position; uint patch : PATCH; };
struct Patch
{
  float edges[3] : SV_TessFactor;
  float inside : SV_InsideTessFactor;
  int2 numbers[2] : NUMBERS;
  float2x2 grid : GRID;
};
struct Vertex { float4 position : SV_Position; float4 colour : COLOR; };

static const float2 corners[3] = { -0.5, -1, 0.5, -1, 0, 3 };

Given vs(uint id : SV_VertexID) { return (Given) float4(id - 0.5, 0, 0.5, 1); }

Patch constants(uint id : SV_PrimitiveID)
{
  Patch patch = { 1, 2, 3, 4, 0, 0, 0, 7 + id, 0, 0, 10 + id, 0 };
  return patch;
}

[domain("tri")]
[partitioning("fractional_odd")]
[outputtopology("triangle_ccw")]
[outputcontrolpoints(3)]
[patchconstantfunc("constants")]
Control hs(InputPatch<Given, 1> given, uint id : SV_OutputControlPointID,
           uint patch : SV_PrimitiveID)
{
  Control result = { given[0].position + float4(corners[id], 0, 0), 100 * (patch + 1) };
  return result;
}

[domain("tri")]
Vertex ds(const OutputPatch<Control, 3> points, float3 at : SV_DomainLocation, Patch patch,
          uint id : SV_PrimitiveID)
{
  Vertex result = {
    at.x * points[0].position + at.y * points[1].position + at.z * points[2].position,
    patch.edges[0] * 1000 + patch.edges[1] * 100 + patch.edges[2] * 10 + patch.inside,
    patch.numbers[1].y, patch.grid._21, points[2].patch + id,
  };
  return result;
}

[maxvertexcount(3)]
void gs(triangle Vertex vertices[3], inout TriangleStream<Vertex> stream)
{
  for (uint i = 0; i < 3; i++)
    stream.Append(vertices[i]);
}

float4 ps(Vertex vertex) : SV_Target { return vertex.colour; }
