// The system values of a compute shader, as parameters and in a struct.

// Each entry is the digits of the group's z and x, the thread's y and x, and the index.
//! dispatch 2x1x2
//! buffer seen 16*-1
//! expect seen      0    11  1000  1011    102   113  1102  1113
//!              10000 10011 11000 11011  10102 10113 11102 11113
RWStructuredBuffer<int> seen;

struct Ids
{
  uint3 group : SV_GroupID;
  int2 thread : SV_GroupThreadID;
};

[numthreads(2, 2, 1)]
void main(uint3 id : SV_DispatchThreadID, Ids ids, uint index : sv_groupindex)
{
  seen[id.z * 8 + id.y * 4 + id.x]
    = ids.group.z * 10000 + ids.group.x * 1000 + ids.thread.y * 100 + ids.thread.x * 10 + index;
}
