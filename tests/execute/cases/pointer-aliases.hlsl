// One place, reached through a descriptor and through pointers of several types.

#include "put.hlsli"

struct Pair { uint a; uint b; };
struct Counter
{
  uint count;
  uint64_t wide;

  uint next() { uint before; InterlockedAdd(count, 1, before); return before; }
};
struct Table { vk::BufferPointer<Pair, 8> pairs[2]; };

//! buffer words 1 2 3 4
//! buffer counter 5 _ 0xffffffffl
//! buffer tables &words &words+8
//! buffer addresses &words &counter &tables
//! expect counter 7 _ 0x100000000l
RWStructuredBuffer<uint> words;
StructuredBuffer<uint64_t> addresses;
groupshared vk::BufferPointer<Pair, 8> passed;

template <typename T> T read(vk::BufferPointer<T, 8> p) { return p.Get(); }

uint copied_in(inout uint value, vk::BufferPointer<Pair, 8> p)
{
  value = 50;
  return p.Get().a;
}

[numthreads(1, 1, 1)]
void main()
{
  Table table = vk::BufferPointer<Table>(addresses[2]).Get();
  vk::BufferPointer<Pair, 8> p = table.pairs[hide(0)];
  vk::BufferPointer<float2, 8> floats = vk::reinterpret_pointer_cast<float2, 8>(p);

  uint before = p.Get().a;
  floats.Get().x = 1;
  put(uint2(before, p.Get().a));                //= 1 0x3f800000

  p.Get().a = 9;
  put(copied_in(p.Get().a, p));                 //= 9
  put(p.Get().a);                               //= 50

  for (uint i = 0; i < hide(3u); i++)
    vk::RawBufferStore(addresses[0] + 4, p.Get().b * 2);
  put(p.Get().b);                               //= 16

  passed = table.pairs[1];
  put(read(passed).b);                          //= 4

  Pair first = p.Get();
  p = passed;
  p.Get() = first;
  put(table.pairs[1].Get().a);                  //= 50

  DeviceMemoryBarrier();
  put(words[3]);                                //= 16

  vk::BufferPointer<Counter> counter = vk::BufferPointer<Counter>(addresses[1]);
  put(counter.Get().next());                    //= 5
  put(counter.Get().next());                    //= 6
  InterlockedAdd(counter.Get().wide, 1);
}
