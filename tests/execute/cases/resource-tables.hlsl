// Elements of one array of resources, in local tables with computed indices and carried by loops.

#include "put.hlsli"

//! texture images[0] r32ui 10
//! texture images[1] r32ui 11
//! texture images[2] r32ui 12
//! texture images[3] r32ui 13
Texture2D<uint> images[4];

struct Layer { uint weight; Texture2D<uint> image; };

static Texture2D<uint> kept[2];

uint first(Texture2D<uint> image) { return image.Load(0); }

[numthreads(1, 1, 1)]
void main()
{
  uint one = hide(1u), four = hide(4u);

  Texture2D<uint> table[3] = { images[3], images[0], images[2] };
  put(first(table[one]));                               //= 10
  table[one + 1] = images[one];
  put(uint2(first(table[0]), first(table[2])));         //= 13 11

  Layer layers[2][2] = { 1, images[3], 2, images[2], 3, images[1], 4, images[0] };
  layers[one][one - 1].weight *= 10;
  put(layers[one][one - 1].weight + first(layers[one - 1][one].image));   //= 42

  kept[one] = images[2];
  put(first(kept[1]));                                  //= 12

  // The last odd one, which is unassigned at first.
  Texture2D<uint> best;
  for (uint i = 0; i < four - 1; i++)
    if (first(images[i]) & 1)
      best = images[i];
  put(first(best));                                     //= 11

  Texture2D<uint> a = images[0], b = images[3];
  for (uint j = 0; j < four - 1; j++)
  {
    put(first(a));                                      //= 10 13 11
    for (uint k = 0; k <= j; k++)
    {
      Texture2D<uint> other = a;
      a = b;
      b = other;
      if (k == one)
      {
        a = images[k];
        break;
      }
    }
  }
  put(uint2(first(a), first(b)));                       //= 11 10

  // A list, whose step reads one element to find the next.
  Texture2D<uint> link = images[0];
  for (uint n = 0; n < four - 1; link = images[first(link) - 9])
    if (n++ == one)
      link = images[0];
  put(first(link));                                     //= 12

  for (uint way = 0; way < four - 2; way++)
  {
    Texture2D<uint> fallen = images[way];
    switch (way)
    {
    case 0: fallen = images[3];
    case 1: put(first(fallen));                         //= 13 11
    }
  }
}
