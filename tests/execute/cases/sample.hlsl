// Sampling at the level that derivatives give. uv moves by 1 from one pixel to the next.
#include "cover.hlsli"
#include "put.hlsli"

//! target color r32f
//! draw 3
//! expect color 30.0

//! sampler nearest
SamplerState nearest;
//! texture plane r32f size=4x4 levels=3 0.0:15.0 20.0:23.0 30.0
Texture2D<float> plane;
//! texture planes r32f layers=2 1.0 2.0
Texture2DArray<float> planes;
//! texture cube r32f layers=6 1.0:6.0
TextureCube<float> cube;

float ps(Covered pixel) : SV_Target
{
  float2 uv = pixel.uv;
  put(plane.Sample(nearest, uv / 4 + float2(0.25, 0.5)));     //= 9.0
  put(plane.Sample(nearest, uv / 4, int2(3, 1)));             //= 7.0
  put(plane.Sample(nearest, uv / 2 + float2(0.5, 0)));        //= 21.0
  put(plane.SampleBias(nearest, uv / 4, 1));                  //= 20.0
  put(plane.SampleBias(nearest, uv / 4, 1, int2(0, 1)));      //= 22.0
  put(planes.Sample(nearest, float3(uv, 1)));                 //= 2.0
  put(cube.Sample(nearest, float3(-2, uv)));                  //= 2.0
  put(plane.CalculateLevelOfDetail(nearest, uv / 2));         //= ~0.05 1.0
  put(plane.CalculateLevelOfDetailUnclamped(nearest, uv * 4)); //= ~0.05 4.0
  return plane.Sample(nearest, uv);
}
