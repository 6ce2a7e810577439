// Under Vulkan's memory model, invocations pass values round through each kind of memory.

//! needs vulkan1.1
//! needs new-driver
//! option spirv.vulkan-memory-model=true
//! buffer words 32*0
//! buffer far 32*0
//! buffer addresses &far
//! texture image r32ui size=32
//! buffer total 0
//! buffer found 32*0
//! expect total 496
//! expect found 4:31 0:3

RWStructuredBuffer<uint> words, total, found;
StructuredBuffer<uint64_t> addresses;
globallycoherent RWTexture2D<uint> image;
groupshared uint near[32];

[numthreads(32, 1, 1)]
void main(uint i : SV_GroupIndex)
{
  uint next = (i + 1) % 32;

  near[i] = i;
  GroupMemoryBarrierWithGroupSync();
  words[i] = near[next];
  DeviceMemoryBarrierWithGroupSync();
  image[uint2(i, 0)] = words[next];
  AllMemoryBarrierWithGroupSync();
  vk::RawBufferStore(addresses[0] + 4 * i, image[uint2(next, 0)]);
  DeviceMemoryBarrierWithGroupSync();
  found[i] = vk::RawBufferLoad(addresses[0] + 4 * next);
  InterlockedAdd(total[0], found[i]);
}
