// Each element of these arrays becomes a resource of its own, and is picked by a switch.

#include "put.hlsli"

//! option hlsl.binding-per-element=true
//! pass inline
//! pass legalize
//! pass lower-copies
//! pass flatten-resource-arrays

//! texture ramps[0] r32f size=2x1 1.0 3.0
//! texture ramps[1] r32f size=2x1 10.0 30.0
//! texture ramps[2] r32f size=2x1 100.0 300.0
Texture2D<float> ramps[3];

//! sampler samplers[0]
//! sampler samplers[1] repeat
SamplerState samplers[2];

//! buffer sums[0] 1 2
//! buffer sums[1] 3 4
//! expect sums[0] 1 7
//! expect sums[1] 13 4
RWStructuredBuffer<int> sums[2];

float look_up(uint ramp, uint sampler_index)
{
  return ramps[ramp].SampleLevel(samplers[sampler_index], float2(1.25, 0.5), 0);
}

[numthreads(1, 1, 1)]
void main()
{
  put(look_up(1, 1));                                        //= 10.0
  put(look_up(hide(2), hide(0)));                            //= 300.0
  put(look_up(hide(0), hide(1)));                            //= 1.0
  put(ramps[NonUniformResourceIndex(hide(1))][int2(1, 0)]);  //= 30.0

  int before;
  sums[hide(0)][1] = sums[hide(1)][0] + sums[1][1];
  InterlockedAdd(sums[hide(1)][0], 10, before);
  put(before);                                               //= 3
}
