// Sums, scans and votes over four lanes. Each row has one value for each lane.

//! needs waves
//! buffer values 3 -1 4 2
//! buffer rows 64*0
StructuredBuffer<int> values;
RWStructuredBuffer<int> rows;

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex)
{
  uint at = id;
#define ROW(value) rows[at] = (value); at += 4
  int v = values[id];
  ROW(WaveActiveSum(v));                      //! expect rows 4*8
  ROW(WaveActiveProduct((float)v));           //! expect rows 4*-24
  ROW(WaveActiveMin(v));                      //! expect rows 4*-1
  ROW(WaveActiveMax(v));                      //! expect rows 4*4
  ROW(WaveActiveMin((uint)v));                //! expect rows 4*2
  ROW(WaveActiveBitAnd((uint)v | 8));         //! expect rows 4*8
  ROW(WaveActiveBitOr((uint)v & 6));          //! expect rows 4*6
  ROW(WaveActiveBitXor((uint)v));             //! expect rows 4*-6
  ROW(WavePrefixSum(v));                      //! expect rows 0 3 2 6
  ROW(WavePrefixProduct(v));                  //! expect rows 1 3 -3 -12
  ROW(WaveActiveCountBits(v > 0));            //! expect rows 4*3
  ROW(WavePrefixCountBits(v > 0));            //! expect rows 0 1 1 2
  ROW(WaveActiveBallot(v > 2).x);             //! expect rows 4*5
  ROW(WaveActiveAnyTrue(v < 0) * 10 + WaveActiveAllTrue(v < 4));      //! expect rows 4*10
  ROW(WaveActiveAllEqual(v) * 10 + WaveActiveAllEqual(v / 10));       //! expect rows 4*1
  ROW(WaveActiveSum(float2(v, 0.5)).y);       //! expect rows 4*2
}
