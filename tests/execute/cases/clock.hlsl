// Each reading of a clock is a new one: none is merged with another, or moved out of its loop.

#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  uint64_t device = vk::ReadClock(vk::DeviceScope);
  uint64_t wave = vk::ReadClock(vk::SubgroupScope);
  bool2 has_moved = false;

  for (uint i = 0; i < 50000 && !all(has_moved); i++)
    has_moved = bool2(vk::ReadClock(vk::DeviceScope) > device,
                      vk::ReadClock(vk::SubgroupScope) > wave);
  put(has_moved);       //= true true
}
