// Each method of the textures that bring their own sampler. Only the first pixel of a quad reports,
// and its neighbours are a texel of the largest level away.

#include "put.hlsli"
#include "cover.hlsli"

//! draw 3
//! target colour r32f size=4x4
//! texture flat r32f size=4x4 levels=3  0.0:15.0  20.0:23.0  30.0
//! texture colours rgba32f size=2x2  0.0:15.0
//! texture depth d32f size=2x2 levels=2 less  0.2 0.4 0.6 0.8  0.9
//! texture strip r32f size=2 linear  1.0 3.0
//! texture strips r32f layers=2  4.0 5.0
//! texture layers r32f layers=2  6.0 7.0
//! texture volume r32f size=1x1x2 repeat  8.0 9.0
//! texture cube r32f layers=6  0.0:5.0
//! texture cubes r32f layers=12  0.0:11.0
//! texture samples r32i samples=4  -7
//! texture pair[0] r32f size=2 repeat  1.0 2.0
//! texture pair[1] r32f size=2  3.0 4.0
vk::SampledTexture2D<float> flat;
vk::SampledTexture2D<float4> colours;
vk::SampledTexture2D<float> depth;
vk::SampledTexture1D<float> strip;
vk::SampledTexture1DArray<float> strips;
vk::SampledTexture2DArray<float> layers;
vk::SampledTexture3D<float> volume;
vk::SampledTextureCUBE<float> cube;
vk::SampledTextureCUBEArray<float> cubes;
vk::SampledTexture2DMS<int> samples;
vk::SampledTexture2D<float> pair[2];

float beyond(vk::SampledTexture2D<float> image) { return image.SampleLevel(1.25, 0); }

float ps(Covered pixel) : SV_Target
{
  float2 uv = pixel.uv;
  float3 sampled = float3(flat.Sample(uv + 0.25), flat.Sample(uv, int2(2, 1)),
                          flat.SampleBias(uv, 1));
  float2 levels = float2(flat.CalculateLevelOfDetail(uv * 16),
                         flat.CalculateLevelOfDetailUnclamped(uv * 16));
  float3 compared = float3(depth.SampleCmp(uv, 0.3), depth.SampleCmp(uv, 0.3, int2(1, 0)),
                           depth.SampleCmpBias(uv, 0.85, 3));
  uint width, height, n_levels;

  if (any(uv > 0.25))
    return 0;

  put(sampled);                                         //= 5.0 6.0 20.0
  put(levels);                                          //= ~0.05 2.0 4.0
  put(compared);                                        //= 0.0 1.0 1.0
  put(flat.SampleLevel(0.75, 1));                       //= 23.0
  put(flat.SampleLevel(0.75, 1, int2(-1, 0)));          //= 22.0
  put(flat.SampleGrad(uv, float2(1, 0), float2(0, 1))); //= 30.0
  put(depth.SampleCmpLevelZero(0.75, 0.7));             //= 1.0
  put(depth.SampleCmpLevel(uv, 0.85, 1));               //= 1.0
  put(depth.SampleCmpGrad(uv, 0.85, 0.1, 0.1));         //= 0.0

  put(colours.Gather(0.5));                             //= 8.0 12.0 4.0 0.0
  put(colours.GatherRed(0.5, int2(1, 0)));              //= 12.0 12.0 4.0 4.0
  put(colours.GatherGreen(0.5));                        //= 9.0 13.0 5.0 1.0
  put(colours.GatherBlue(0.5));                         //= 10.0 14.0 6.0 2.0
  put(colours.GatherAlpha(0.5));                        //= 11.0 15.0 7.0 3.0
  put(depth.GatherCmp(0.5, 0.5));                       //= 1.0 1.0 0.0 0.0
  put(depth.GatherCmpRed(0.5, 0.7));                    //= 0.0 1.0 0.0 0.0

  put(flat.Load(int3(1, 0, 1)));                        //= 21.0
  put(flat.Load(int3(1, 0, 0), int2(1, 2)));            //= 10.0
  put(flat[uint2(3, 1)]);                               //= 7.0
  put(flat.mips[1][uint2(0, 1)]);                       //= 22.0
  put(samples.Load(0, 2));                              //= -7
  flat.GetDimensions(1, width, height, n_levels);
  put(uint3(width, height, n_levels));                  //= 2 2 3

  put(strip.SampleLevel(0.5, 0));                       //= 2.0
  put(strips.SampleLevel(float2(0.5, 1), 0));           //= 5.0
  put(layers.SampleLevel(float3(uv, 1), 0));            //= 7.0
  put(volume.SampleLevel(float3(uv, 1.25), 0));         //= 8.0
  put(cube.SampleLevel(float3(0, 0, -1), 0));           //= 5.0
  put(cubes.SampleLevel(float4(0, 1, 0, 1), 0));        //= 8.0
  for (uint i = 0; i < uint(pixel.position.x) + 2; i++)
    put(beyond(pair[i]));                               //= 1.0 4.0
  return 1;
}
