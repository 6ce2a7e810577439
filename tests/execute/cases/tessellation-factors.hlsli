// A patch that covers the target, and shows the four rows that measure() makes, one a pixel.

struct Nothing { float unused : UNUSED; };
struct Patch
{
  float edges[4] : SV_TessFactor;
  float inside[2] : SV_InsideTessFactor;
  float4 rows[4] : ROWS;
};
struct Vertex { float4 position : SV_Position; nointerpolation float4 rows[4] : ROWS; };

void measure(float zero, out float4 rows[4]);

Nothing vs() { return (Nothing)0; }

Patch constants(InputPatch<Nothing, 3> given)
{
  Patch patch = (Patch)1;
  measure(given[0].unused, patch.rows);
  return patch;
}

[domain("quad")]
[partitioning(PARTITIONING)]
[outputtopology("triangle_cw")]
[outputcontrolpoints(1)]
[patchconstantfunc("constants")]
Nothing hs() { return (Nothing)0; }

[domain("quad")]
Vertex ds(Patch patch, float2 uv : SV_DomainLocation)
{
  Vertex result = { float4(uv * 2 - 1, 0.5, 1), patch.rows };
  return result;
}

float4 ps(Vertex vertex) : SV_Target { return vertex.rows[vertex.position.x]; }
