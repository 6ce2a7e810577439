// With maximal reconvergence, a wave operation sees just the lanes that the source says.

//! needs waves
//! option spirv.maximal-reconvergence=true
//! buffer found 16*0
//! expect found  2 1 4 4   1 3 4 1   2 3 4 4   1 3 4 1

RWStructuredBuffer<uint4> found;

uint count_on_return(uint i)
{
  for (uint turn = 0; turn < 4; turn++)
    if (i % 2 == 0 || turn == i)
      return WaveActiveCountBits(true);
  return 0;
}

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex)
{
  uint4 counts;

  counts.x = count_on_return(i);

  // The arms are the same, and still not one.
  if (i == 0)
    counts.y = WaveActiveCountBits(true);
  else
    counts.y = WaveActiveCountBits(true);
  counts.z = WaveActiveCountBits(true);

  // The lanes that share a key leave together.
  uint key = i % 2 * i;
  for (;;)
    if (key == WaveReadLaneFirst(key))
    {
      counts.w = WaveActiveSum(key == 0 ? 2 : 1);
      break;
    }
  found[i] = counts;
}
