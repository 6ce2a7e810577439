// Whatever their size, the waves of a group have the numbers below their count.

//! needs waves
//! buffer seen 0 0 0
//! expect seen 1 1 0
RWStructuredBuffer<uint> seen;
groupshared uint waves;

[numthreads(32, 1, 1)]
void main(uint id : SV_GroupIndex)
{
  if (id == 0)
    waves = 0;
  Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC | GROUP_SCOPE);
  if (WaveIsFirstLane())
    InterlockedOr(waves, 1u << GetGroupWaveIndex());
  Barrier(ALL_MEMORY, GROUP_SYNC | DEVICE_SCOPE);
  if (id == 31)
  {
    seen[0] = waves == (1u << GetGroupWaveCount()) - 1;
    seen[1] = GetGroupWaveCount() * WaveGetLaneCount() == 32;
  }
}
