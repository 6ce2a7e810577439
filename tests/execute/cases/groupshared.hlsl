// A prefix sum and a reduction, in which barriers keep loads and stores in order.

//! buffer data 1:16
//! expect data 1 3 6 10 15 21 28 36 45 55 66 78 91 105 120 136
//! buffer summary 0.0 0.0
//! expect summary 120.0 16.0
globallycoherent RWStructuredBuffer<uint> data;
RWStructuredBuffer<float2> summary;

struct Partial { float sum, count; };

groupshared uint scan[16];
groupshared Partial partials[4][4];

[numthreads(4, 4, 1)]
void main(uint index : SV_GroupIndex, uint2 at : SV_GroupThreadID)
{
  scan[index] = data[index];
  for (uint step = 1; step < 16; step *= 2)
  {
    GroupMemoryBarrierWithGroupSync();
    uint before = index >= step ? scan[index - step] : 0;
    GroupMemoryBarrierWithGroupSync();
    scan[index] += before;
  }
  data[index] = scan[index];
  DeviceMemoryBarrier();

  Partial mine = { index, 1 };
  partials[at.y][at.x] = mine;
  [unroll] for (uint half_size = 8; half_size > 0; half_size /= 2)
  {
    GroupMemoryBarrierWithGroupSync();
    if (index < half_size)
    {
      Partial other = partials[(index + half_size) / 4][(index + half_size) % 4];
      partials[at.y][at.x].sum += other.sum;
      partials[at.y][at.x].count += other.count;
    }
  }
  if (index == 0)
    summary[0] = float2(partials[0][0].sum, partials[0][0].count);
}
