// Many invocations count into shared memory, and then into a buffer.

//! dispatch 3
//! buffer totals 4*0
//! expect totals 48 48 0 0
RWStructuredBuffer<uint> totals;

groupshared uint bins[4];

[numthreads(32, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint index : SV_GroupIndex)
{
  if (index < 4)
    bins[index] = 0;
  GroupMemoryBarrierWithGroupSync();

  // A square is 0 or 1, modulo 4.
  InterlockedAdd(bins[id * id % 4], 1);
  AllMemoryBarrierWithGroupSync();

  if (index < 4)
    InterlockedAdd(totals[index], bins[index]);
}
