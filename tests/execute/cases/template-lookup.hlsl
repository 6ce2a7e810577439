#include "put.hlsli"

// A template's plain names mean what they do where it stands.
static const int value = 1;
int get() { return 1; }

namespace inner
{
  template <typename T> int read(T x) { return value; }
  static const int value = 2;
}

template <typename T> struct Base { int value; int get() { return 2; } };
template <typename T> struct Open : Base<T>
{
  int plain() { return value * 10 + get(); }
  int own() { return this.value * 10 + this.get(); }
};
template <typename T> struct Fixed : Base<int> { int plain() { return value * 10 + get(); } };

// A member that is defined outside belongs to one definition of its struct.
template <typename T, int N> struct Split { int which(); };
template <typename T> struct Split<T, 1> { int which(); };
template <typename T, int N> int Split<T, N>::which() { return 1; }
template <typename U> int Split<U, 1>::which() { return 2; }

// An alias carries its majorness.
template <typename T> using Rows = row_major matrix<T, 2, 2>;
struct Item { Rows<float> m; };
//! buffer items 1.0 2.0 3.0 4.0
StructuredBuffer<Item> items;

[numthreads(1, 1, 1)]
void main()
{
  put(inner::read(0));                             //= 1

  Open<int> open = { hide(5) };
  Fixed<int> fixed = { hide(5) };
  put(int3(open.plain(), open.own(), fixed.plain())); //= 11 52 52

  Split<int, 2> general;
  Split<int, 1> special;
  put(int2(general.which(), special.which()));     //= 1 2

  put(items[0].m[0]);                              //= 1.0 2.0
}
