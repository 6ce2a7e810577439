// Arrays of textures, samplers and buffers.
#include "put.hlsli"

struct Light { float4 color; };

//! texture maps[0] r32f size=2 1.0 2.0
//! texture maps[1] r32f size=2 3.0 4.0
//! texture maps[2] r32f size=2 5.0 6.0
Texture2D<float> maps[3];
//! sampler samplers[0]
//! sampler samplers[1] repeat
SamplerState samplers[2];
//! buffer lights[0] 1.0:4.0
//! buffer lights[1] 5.0:8.0
ConstantBuffer<Light> lights[2];
//! buffer pools[0] 1 2
//! buffer pools[1] 3 4
//! expect pools[0] 1 2
//! expect pools[1] 3 2
RWStructuredBuffer<int> pools[2];

float last(Texture2D<float> all_maps[3]) { return all_maps[2][uint2(1, 0)]; }

[numthreads(1, 1, 1)]
void main()
{
  put(maps[1].SampleLevel(samplers[0], 1.25, 0));  //= 4.0
  put(maps[1].SampleLevel(samplers[1], 1.25, 0));  //= 3.0
  [unroll] for (int i = 0; i < 3; i++)
    put(maps[i][uint2(0, 0)]);                     //= 1.0 3.0 5.0
  put(last(maps));                                 //= 6.0
  put(lights[1].color.y - lights[0].color.x);      //= 5.0
  pools[hide(1)][1] = pools[0][1];
}
