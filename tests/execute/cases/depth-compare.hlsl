// Comparing samplers give 1 where the reference is less than the texel.
#include "cover.hlsli"
#include "put.hlsli"

//! target color r32f
//! draw 3
//! expect color 1.0

//! sampler nearest less
SamplerComparisonState nearest;
//! sampler smooth less linear
SamplerComparisonState smooth;
//! texture shadow d32f size=2x2 0.2 0.4 0.6 0.8
Texture2D<float> shadow;
//! texture cascades d32f layers=2 0.25 0.75
Texture2DArray<float> cascades;
//! texture cube d32f layers=6 0.1 0.2 0.3 0.4 0.5 0.6
TextureCube<float> cube;

float ps(Covered pixel) : SV_Target
{
  float2 middle = pixel.uv, corner = pixel.uv / 2;
  put(shadow.SampleCmp(nearest, corner, 0.1));                //= 1.0
  put(shadow.SampleCmp(nearest, corner, 0.3));                //= 0.0
  put(shadow.SampleCmp(nearest, corner, 0.3, int2(1, 0)));    //= 1.0
  put(shadow.SampleCmpLevelZero(smooth, middle, 0.3));        //= ~0.01 0.75
  put(shadow.SampleCmpLevelZero(nearest, corner, 0.7, int2(0, 1))); //= 0.0
  put(shadow.GatherCmp(nearest, middle, 0.7));                //= 0.0 1.0 0.0 0.0
  put(shadow.GatherCmpRed(nearest, middle, 0.3));             //= 1.0 1.0 1.0 0.0
  put(cascades.SampleCmpLevelZero(nearest, float3(middle, 0), 0.5)); //= 0.0
  put(cascades.SampleCmp(nearest, float3(middle, 1), 0.5));   //= 1.0
  put(cube.SampleCmpLevelZero(nearest, float3(1, 0, 0), 0.45)); //= 0.0
  return cube.SampleCmpLevelZero(nearest, float3(0, 0, 1), 0.45);
}
