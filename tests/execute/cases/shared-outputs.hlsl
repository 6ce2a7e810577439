// An output in shared memory does not write back what other invocations have changed.

struct Pair { uint a, b; };

//! buffer pairs 1 2 3 4 5 6 7 8
//! expect pairs 10 2 10 4 10 6 10 8
RWStructuredBuffer<Pair> pairs;

//! buffer totals 3*0
//! expect totals 4 1 2
RWStructuredBuffer<uint> totals;

groupshared uint slots[4];
groupshared uint seen;

void deposit(inout uint all[4], uint i) { all[i] = i + 1; }
void count(inout uint total) { InterlockedAdd(total, 1); }
void set_first(out Pair pair, uint value) { pair.a = value; }

// It can see its argument by another way, so that is copied.
uint bump_and_look(inout uint value) { value++; return seen; }

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex)
{
  deposit(slots, id);
  GroupMemoryBarrierWithGroupSync();
  set_first(pairs[id], slots[0] + slots[1] + slots[2] + slots[3]);
  count(totals[0]);

  if (id == 0)
  {
    seen = 1;
    totals[1] = bump_and_look(seen);
    totals[2] = seen;
  }
}
