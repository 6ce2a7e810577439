// Entries of a heap in statics, structs, arrays and functions; their counters; and two views of one.

#include "put.hlsli"

//! buffer ResourceDescriptorHeap[0] storage-buffer 10 11
//! buffer ResourceDescriptorHeap[1] storage-buffer 20 21
//! buffer ResourceDescriptorHeap[2] storage-buffer 0 0 0
//! buffer counter.var.ResourceDescriptorHeap[0] 100
//! buffer counter.var.ResourceDescriptorHeap[1] 2
//! buffer counter.var.ResourceDescriptorHeap[2] 1
//! expect ResourceDescriptorHeap[2] 0 21 5
//! expect counter.var.ResourceDescriptorHeap[0] 101
//! expect counter.var.ResourceDescriptorHeap[1] 1
//! expect counter.var.ResourceDescriptorHeap[2] 3

typedef RWStructuredBuffer<uint> Numbers;

static Numbers kept = ResourceDescriptorHeap[hide(1)];

struct Handle
{
  uint index;
  Numbers get() { return ResourceDescriptorHeap[index]; }
};
struct Holder { uint offset; Numbers numbers; };

template <typename T> T take(uint index) { T taken = ResourceDescriptorHeap[index]; return taken; }
uint second(Numbers numbers) { return numbers[1]; }
void pick(uint index, out Numbers numbers) { numbers = ResourceDescriptorHeap[index]; }

[numthreads(1, 1, 1)]
void main()
{
  Handle handle = { hide(0) };
  put(kept[0]);                                 //= 20
  put(handle.get()[1]);                         //= 11
  put(second(ResourceDescriptorHeap[1]));       //= 21
  put(handle.get().IncrementCounter());         //= 100

  // The index counts when the entry is taken.
  uint i = hide(0u);
  Numbers early = ResourceDescriptorHeap[i++];
  put(early[0] + i);                            //= 11

  Holder holder;
  holder.offset = 1;
  pick(i, holder.numbers);
  put(holder.numbers[holder.offset]);           //= 21

  Numbers chosen = early;
  if (hide(true))
    chosen = ResourceDescriptorHeap[1];
  put(chosen[0]);                               //= 20

  for (uint j = 0; j <= i; j++)
  {
    put(chosen[1]);                             //= 21 11
    chosen = ResourceDescriptorHeap[j];
  }

  AppendStructuredBuffer<uint> sink = ResourceDescriptorHeap[2];
  sink.Append(take<ConsumeStructuredBuffer<uint> >(i).Consume());
  sink.Append(5);

  // A write through one view is read through another.
  RWByteAddressBuffer bytes = ResourceDescriptorHeap[0];
  uint before = early[0];
  bytes.Store(0, 77);
  put(uint2(before, early[0]));                 //= 10 77
}
