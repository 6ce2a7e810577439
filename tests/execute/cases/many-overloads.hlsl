#include "put.hlsli"

// With so many, overloads and specializations are found through an index.
#define EIGHT(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8)
#define OVERLOAD(n) struct S##n { int x; }; int pick(S##n s) { return n; }
#define SPECIALIZE(n) template <> struct Tag<n> { static const int value = 10 * n; };

namespace many
{
  EIGHT(OVERLOAD)
  int pick(S1 s, float x, int y = 5) { return 100 + y; }
  int pick(S1 s, uint2 x);
  int pick(uint x) { return 9; }
  int pick(int pair[2]) { return 10; }
}

// This one does not see what the namespace gets later.
namespace early { using many::pick; }

namespace many
{
  int pick(S1 s, uint2 x) { return 11; }
  int pick(int x) { return 12; }
}

struct Derived : many::S3 {};
enum Kind { KIND };

namespace many
{
  int pick(S2 s, out Kind kind) { kind = KIND; return 13; }
  int pick(S2 s, out float x) { x = 0; return 14; }
}

template <int N, typename T = int> struct Tag { static const int value = -1; };
EIGHT(SPECIALIZE)
template <int N> struct Tag<N, float> { static const int value = -2; };
template <> struct Tag<2, float> { static const int value = -3; };
template <> struct Tag<2, float>;

[numthreads(1, 1, 1)]
void main()
{
  many::S1 first = { 0 };
  many::S8 last = { 0 };
  Derived derived = (Derived) 0;
  int pair[2] = { 1, 2 };

  put(int2(pick(first), pick(last)));                                //= 1 8
  put(int3(pick(first, 1), pick(first, 1, 2), pick(first, 1u.xx)));  //= 11 102 11
  put(pick(first, 1.0f));                                            //= 105
  put(int3(pick(derived), many::pick(pair), many::pick(KIND)));      //= 3 10 12
  put(int2(many::pick(1), early::pick(1)));                          //= 12 9
  put(pick((many::S2) 0, pair[0]));                                  //= 13
  put(int3(Tag<3>::value, Tag<4 + 4, int>::value, Tag<9>::value));   //= 30 80 -1
  put(int2(Tag<1, float>::value, Tag<2, float>::value));             //= -2 -3
}
