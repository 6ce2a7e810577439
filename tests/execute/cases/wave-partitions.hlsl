// Lanes with equal values, and prefixes within such sets.

//! needs waves
//! buffer keys 7 9 7 7
//! buffer floats nan 1.0 nan -0.0
//! buffer rows 52*0
StructuredBuffer<int> keys;
StructuredBuffer<float> floats;
RWStructuredBuffer<int> rows;

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex)
{
  uint4 same = WaveMatch(keys[id]);
  int v = id + 2;

  rows[id] = same.x;                                              //! expect rows 13 2 13 13
  rows[id + 4] = WaveMatch(floats[id]).x;                         //! expect rows 5 2 5 8
  rows[id + 8] = WaveMatch(int2(keys[id], id / 3)).x;             //! expect rows 5 2 5 8
  rows[id + 12] = WaveMatch(int2x2(1, 2, 3, id & 1)).x;           //! expect rows 5 10 5 10
  rows[id + 16] = WaveMultiPrefixSum(v, same);                    //! expect rows 0 0 2 6
  rows[id + 20] = WaveMultiPrefixProduct(float2(1, v), same).y;   //! expect rows 1 1 2 8
  rows[id + 24] = WaveMultiPrefixBitAnd(v + 1, same);             //! expect rows -1 -1 3 1
  rows[id + 28] = WaveMultiPrefixBitOr(v + 1, same);              //! expect rows 0 0 3 7
  rows[id + 32] = WaveMultiPrefixBitXor(v + 1, same);             //! expect rows 0 0 3 6
  rows[id + 36] = WaveMultiPrefixCountBits(id != 2, same);        //! expect rows 0 0 1 1
  rows[id + 40] = WaveMultiPrefixSum(int2x2(0, 0, v, 0), same)._21; //! expect rows 0 0 2 6

  // Inactive lanes match nothing, and their bits in a mask do not count.
  if (id != 0)
  {
    rows[id + 44] = WaveMatch(keys[id]).x;                        //! expect rows 0 2 12 12
    rows[id + 48] = WaveMultiPrefixSum(v, id == 3 ? same & 14 : same); //! expect rows 0 0 0 4
  }
}
