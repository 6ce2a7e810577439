// With and without perspective, and flat from the first vertex.

// At the pixel the vertices weigh 1/2, 1/4 and 1/4 on the screen. The second has w = 2, so with
// perspective they weigh 4/7, 1/7 and 2/7.
//! input POSITION rgba32f  -1.0 1.0 0.0 1.0   6.0 2.0 0.0 2.0   -1.0 -3.0 0.0 1.0
//! input VALUE r32f 7.0 35.0 21.0
//! target color rgba32f
//! draw 3
//! expect color ~1e-4 15.0 17.5 7.0 15.0

struct Varyings
{
  float4 position : SV_Position;
  float smooth : A;
  noperspective float screen : B;
  nointerpolation float flat : C;
  centroid float inside : D;
};

Varyings vs(float4 position : POSITION, float value : VALUE)
{
  Varyings result = { position, value.xxxx };
  return result;
}

float4 ps(Varyings v) : SV_Target
{
  return float4(v.smooth, v.screen, v.flat, v.inside);
}
