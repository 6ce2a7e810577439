// Append and consume buffers, and the counters of structured buffers.
#include "put.hlsli"

//! buffer pending 10 20 30 40
//! buffer counter.var.pending 3
//! expect counter.var.pending 1
ConsumeStructuredBuffer<int> pending;

//! buffer done 8*0.0
//! buffer counter.var.done 1
//! expect done 0.0 0.0  30.0 0.5  20.0 0.5  0.0 0.0
//! expect counter.var.done 3
AppendStructuredBuffer<float2> done;

//! buffer slots 4*0
//! buffer counter.var.slots 2
//! expect slots 0 0 7 8
//! expect counter.var.slots 3
RWStructuredBuffer<uint> slots;

uint claim(RWStructuredBuffer<uint> pool) { return pool.IncrementCounter(); }

[numthreads(1, 1, 1)]
void main()
{
  for (int i = 0; i < hide(2); i++)
    done.Append(float2(pending.Consume(), 0.5));

  slots[slots.IncrementCounter()] = 7;
  slots[claim(slots)] = 8;
  put(slots.DecrementCounter());  //= 3
}
