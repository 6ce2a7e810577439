// Buffer pointers that lead to others: followed, relinked, cast, and kept in every kind of place.

#include "put.hlsli"

struct Node;
typedef vk::BufferPointer<Node> Link;

struct Node
{
  Link next;
  int value;
  uint n_visits;

  int visit() { n_visits++; return value; }
};
struct Heavy : Node { float weight; };

//! needs new-driver
//! buffer first  &more+16 1 0
//! buffer more   &end 3 0   &more 2 0
//! buffer heavy  0l 4 0 2.5 _
//! buffer end    &end 0 0
//! buffer roots  &first &end &heavy
//! buffer table  &more &more+16
//! expect first  _ _ 2 1
//! expect more   _ _ 33 1  _ _ 1 1
struct Roots { Link head; Link end; vk::BufferPointer<Heavy> heavy; };
[[vk::push_constant]] Roots roots;
StructuredBuffer<uint64_t> table;

static Link kept;

Link reverse(Link list)
{
  Link done = roots.end;

  while ((uint64_t) list != (uint64_t) roots.end)
  {
    Link rest = list.Get().next;
    list.Get().next = done;
    done = list;
    list = rest;
  }
  return done;
}

void swap(inout int a, inout int b) { int t = a; a = b; b = t; }
void advance(inout Link link) { link = link.Get().next; }

[numthreads(1, 1, 1)]
void main()
{
  put(roots.head.Get().next.Get().next.Get().value);    //= 3

  kept = reverse(roots.head);
  for (Link link = kept; link.Get().value != 0; advance(link))
    put(link.Get().visit());                            //= 3 2 1

  Link links[2] = { Link(table[0]), Link(table[1]) };
  swap(links[hide(1)].Get().value, roots.head.Get().value);
  put((hide(true) ? links[1] : kept).Get().value);      //= 1

  // Two pointers to one place see each other's writes.
  links[0].Get().value = 30;
  kept.Get().value += 3;
  put(links[0].Get().value);                            //= 33

  Node copy = kept.Get();
  copy.value = 0;
  put(copy.next.Get().value + kept.Get().value);        //= 34

  put(bool2((bool) roots.heavy.Get().next, (bool) kept));  //= false true
  put(roots.heavy.Get().weight);                        //= 2.5
  put(vk::static_pointer_cast<Node>(roots.heavy).Get().value);          //= 4
  put(vk::reinterpret_pointer_cast<uint4>(roots.heavy).Get().zw);       //= 4 0
  put(vk::BufferPointer<float, 4>((uint64_t) roots.heavy + 16).Get());  //= 2.5
}
