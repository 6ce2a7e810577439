// Reading other lanes, and wave ops that see only the lanes of their branch.

//! needs waves
//! buffer values 10 20 30 40
//! buffer rows 32*0
StructuredBuffer<int> values;
RWStructuredBuffer<int> rows;

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex)
{
  int v = values[id];
  rows[id] = WaveGetLaneIndex();                  //! expect rows 0 1 2 3
  rows[id + 4] = WaveGetLaneCount() >= 4;         //! expect rows 4*true
  rows[id + 8] = WaveReadLaneAt(v, 2);            //! expect rows 4*30
  rows[id + 12] = WaveReadLaneFirst(v);           //! expect rows 4*10
  rows[id + 16] = WaveActiveSum(v);               //! expect rows 4*100

  if (id & 1)
    rows[id + 20] = WaveActiveSum(v) + WaveIsFirstLane();
  else
    rows[id + 20] = WaveActiveSum(v);             //! expect rows 40 61 40 60

  int total = 0;
  for (uint i = 0; i <= id; i++)
    total += WaveActiveCountBits(true);
  rows[id + 24] = total;                          //! expect rows 4 7 9 10

  int everyone = WaveActiveMax(v);
  if (id < 2)
    rows[id + 28] = everyone;                     //! expect rows 40 40 0 0
}
