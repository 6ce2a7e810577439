// Whole structs and arrays move between memories that lay them out differently.
#include "put.hlsli"

struct Item { float weights[2]; row_major float2x2 m; bool on; };

//! buffer Source  1.0 3*_ 2.0 3*_  3.0 4.0 2*_ 5.0 6.0 2*_  9 3*_
cbuffer Source { Item given; };

//! buffer items 24*0
//! expect items  1.0:6.0 true _   1.0 20.0 3.0:6.0 true _   1.0 20.0 3.0:6.0 false _
RWStructuredBuffer<Item> items;

groupshared Item shared_item;
static Item kept;

void flip(inout Item item) { item.on = !item.on; }

[numthreads(1, 1, 1)]
void main()
{
  items[0] = given;
  shared_item = items[hide(0)];
  shared_item.weights[1] *= 10;
  kept = shared_item;
  items[2] = items[1] = kept;
  flip(items[hide(2)]);

  // A copy is taken when it is made, not when it is used.
  Item before = items[0];
  items[0].weights[0] = -1;
  put(before.weights[hide(0)]);  //= 1.0
  items[0].weights = before.weights;
}
