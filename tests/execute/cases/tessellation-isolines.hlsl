// The first factor is the number of lines, and the second their pieces: two lines of three points.
// The hull shader gives its points and its constants through parameters, and a constant shares its
// semantic with part of a point.

//! needs tessellation
//! patch 2
//! draw 2
//! target colour rg32f size=3x3
//! expect colour ~0.001 10.0 31.0  15.5 31.0  21.0 31.0  10.0 31.0  15.5 31.0  21.0 31.0  6*0.0

struct Control { float value : TEXCOORD0; };
struct Vertex
{
  float4 position : SV_Position;
  [[vk::builtin("PointSize")]] float size : PSIZE;
  float2 colour : COLOR;
};

float vs(uint id : SV_VertexID) : GIVEN { return 10 * (id + 1); }

struct Given { float value : GIVEN; };

void constants(const OutputPatch<Control, 2> made, out float factors[2] : SV_TessFactor,
               out float sum : TEXCOORD0)
{
  factors[0] = 2;
  factors[1] = 2;
  sum = made[0].value + made[1].value;
}

[domain("isoline")]
[partitioning("integer")]
[outputtopology("point")]
[outputcontrolpoints(2)]
[patchconstantfunc("constants")]
void hs(InputPatch<Given, 2> given, uint id : SV_OutputControlPointID, out Control made)
{
  made.value = given[id].value + id;
}

[domain("isoline")]
Vertex ds(float sum : TEXCOORD0, float2 uv : SV_DomainLocation, const OutputPatch<Control, 2> points)
{
  float2 at = (uv * 2 + 0.5) / 3;
  Vertex result = { at * float2(2, -2) + float2(-1, 1), 0.5, 1, 1,
                    lerp(points[0].value, points[1].value, uv.x), sum };
  return result;
}

float2 ps(float2 colour : COLOR) : SV_Target { return colour; }
