// In a buffer a bool is a word, and any word but zero is true.
#include "put.hlsli"

struct Flags { bool one; bool3 three; };

//! buffer Switches 2 0 0x100 1
cbuffer Switches { Flags given; };

//! buffer flags 8*7
//! expect flags 1 0 1 1  0 7 1 0
RWStructuredBuffer<Flags> flags;

[numthreads(1, 1, 1)]
void main()
{
  put((int)given.one);              //= 1
  put(given.one == given.three.y);  //= true
  put((float3)given.three);         //= 0.0 1.0 1.0
  flags[0] = given;
  flags[1].one = !flags[1].one;
  flags[1].three.zy = bool2(false, true);
}
