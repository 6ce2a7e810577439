// SampleLevel and SampleGrad on each kind of texture, with offsets and filters.
#include "put.hlsli"

//! sampler nearest
SamplerState nearest;
//! sampler smooth linear
SamplerState smooth;
//! sampler tiled repeat
SamplerState tiled;

//! texture line1 r32f size=4 1.0:4.0
Texture1D<float> line1;
//! texture plane r32f size=4x4 levels=3 0.0:15.0 20.0:23.0 30.0
Texture2D<float> plane;
//! texture planes rg32f layers=3 1.0:6.0
Texture2DArray<float2> planes;
//! texture volume r32f size=2x2x2 1.0:8.0
Texture3D<float> volume;
//! texture cube r32f layers=6 1.0:6.0
TextureCube<float> cube;
//! texture cubes r32f layers=12 1.0:12.0
TextureCubeArray<float> cubes;

[numthreads(1, 1, 1)]
void main()
{
  float2 uv = hide(float2(0.375, 0.625));
  put(line1.SampleLevel(nearest, uv.y, 0));                   //= 3.0
  put(line1.SampleLevel(nearest, uv.y, 0, -2));               //= 1.0
  put(plane.SampleLevel(nearest, uv, 0));                     //= 9.0
  put(plane.SampleLevel(nearest, uv, 1));                     //= 22.0
  put(plane.SampleLevel(nearest, uv, 0, int2(2, -1)));        //= 7.0
  put(plane.SampleLevel(nearest, uv + 1, 0));                 //= 15.0
  put(plane.SampleLevel(tiled, uv + 1, 0));                   //= 9.0
  put(plane.SampleLevel(smooth, uv + 0.125, 0));              //= ~0.01 11.5
  put(plane.SampleLevel(smooth, 0.25, 1.5));                  //= ~0.01 25.0
  put(plane.SampleGrad(nearest, uv, float2(0.5, 0), float2(0, 0.5))); //= 22.0
  put(plane.SampleGrad(nearest, uv, 0, 0, int2(-1, 1)));      //= 12.0
  put(planes.SampleLevel(nearest, float3(uv, 2), 0));         //= 5.0 6.0
  put(volume.SampleLevel(nearest, uv.xyy, 0));                //= 7.0
  put(cube.SampleLevel(nearest, float3(uv.x, -1, 0), 0));     //= 4.0
  put(cubes.SampleLevel(nearest, float4(0, uv.x, 1, 1), 0));  //= 11.0

  [unroll] for (int i = -1; i <= 1; i++)
    put(plane.SampleLevel(nearest, uv, 0, int2(i, i)));       //= 4.0 9.0 14.0
}
