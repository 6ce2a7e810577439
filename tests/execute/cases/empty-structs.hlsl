// An empty struct takes no room in a buffer, as in Direct3D.
#include "put.hlsli"

struct Nothing { };
struct Padded { float a; Nothing none[2]; float b; };

//! buffer Constants 1.0 2.0 _ _ 3.0 4.0
cbuffer Constants { Nothing first; float x; Nothing second; float y; Padded padded; }

//! buffer items 5.0 6.0 _ _
//! expect items 5.0 6.0 3.0 4.0
RWStructuredBuffer<Padded> items;

[numthreads(1, 1, 1)]
void main()
{
  Padded copy = items[0];

  items[1] = padded;
  items[0].none[1] = second;
  put(float4(x, y, copy.a, copy.b));          //= 1.0 2.0 5.0 6.0
}
