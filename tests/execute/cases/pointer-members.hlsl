// What lies behind a buffer pointer is laid out as in a structured buffer.

#include "put.hlsli"

struct Inner { bool flag; float3 v; };
struct Record
{
  bool2 flags;                  // at 0
  uint low : 4;                 // at 8
  uint high : 12;
  uint counter;                 // at 12
  float2x2 columns;             // at 16
  row_major int2x2 rows;        // at 32
  Inner inner[2];               // at 48
  int2x2 int_columns;           // at 80
};

//! buffer records  0 7 0x1235 10  1.0 2.0 3.0 4.0  1 2 3 4  0 1.0 2.0 3.0  5 4.0 5.0 6.0  5 6 7 8
//!                 24*0
//! expect records  1 7 0xabc6 99  1.0 2.0 30.0 40.0  1 2 -3 4  0 9.0 2.0 8.0  0 4.0 50.0 6.0  5 60 7 80
//!                 0 1 0x1235 10  1.0 2.0 3.0 4.0  1 2 3 4  0 1.0 2.0 3.0  1 4.0 5.0 6.0  5 6 7 8
//! buffer Root &records &records+96
cbuffer Root
{
  vk::BufferPointer<Record> p;
  vk::BufferPointer<Record> other;
};

void set(out bool flag, out float value) { flag = false; value = 50; }

[numthreads(1, 1, 1)]
void main()
{
  uint one = hide(1u), before;

  other.Get() = p.Get();

  put(p.Get().flags);                           //= false true
  put(uint2(p.Get().low, p.Get().high));        //= 5 0x123
  put2(p.Get().columns);                        //= 1.0 3.0 2.0 4.0
  put(p.Get().columns[one]);                    //= 2.0 4.0
  put2(p.Get().rows);                           //= 1 2 3 4
  put(p.Get().int_columns[one]);                //= 6 8
  put(p.Get().inner[one].flag);                 //= true
  put(p.Get().inner[one].v.zx);                 //= 6.0 4.0

  p.Get().flags.x = true;
  p.Get().low++;
  p.Get().high = 0xfabc;
  p.Get().columns._12_22 *= 10;
  p.Get().rows[one][0] = -3;
  p.Get().int_columns[one] *= 10;
  p.Get().inner[0].v.zx = float2(8, 9);
  set(p.Get().inner[one].flag, p.Get().inner[1].v[one]);

  InterlockedAdd(p.Get().counter, 5, before);
  put(before);                                  //= 10
  InterlockedCompareExchange(p.Get().counter, 15, 99, before);
  put(before);                                  //= 15
}
