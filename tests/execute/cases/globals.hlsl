// Global variables that are not static are gathered in $Globals.
#include "put.hlsli"

//! buffer $Globals 1.5 -2 1 _  3.0 4.0 5.0 0  7 _ _ _  8 _ _ _
float scale;
uniform int offset;
static int not_there = 9;
bool enabled;
const float3 direction;
bool disabled;
uint counts[2];

[numthreads(1, 1, 1)]
void main()
{
  put(scale * offset);                           //= -3.0
  put(bool2(enabled, disabled));                 //= true false
  put(direction);                                //= 3.0 4.0 5.0
  put(counts[hide(1)] + counts[0] + not_there);  //= 24
}
