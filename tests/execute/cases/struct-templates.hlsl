#include "put.hlsli"

template <typename T, int N = 2>
struct Stack
{
  T items[N];
  int size;
  static const int capacity = N;
  static const T marks[2];

  void push(T item) { items[size++] = item; }
  T pop();
  template <typename U> U top_as() { return (U) items[size - 1]; }
  Stack<T, N + 1> grown() { Stack<T, N + 1> larger = { items, (T) 0, size }; return larger; }

  // It is never called, so that it does not fit every T does no harm.
  T first_lane() { return items[0].no_such_member; }
};

template <typename Item, int Count> Item Stack<Item, Count>::pop() { return items[--size]; }
template <typename T, int N> const T Stack<T, N>::marks[2] = { N, 2 * N };

template <typename T> struct Traits { static const int kind = 0; };
template <typename T, int N> struct Traits<vector<T, N> > { static const int kind = N; };
template <int N> struct Traits<vector<bool, N>> { static const int kind = -N; };
template <> struct Traits<float3> { static const int kind = 100; };
template <typename T, int N> struct Traits<Stack<T, N>> : Traits<T> { };

template <typename T> using Triple = Stack<T, 3>;
template <int N> struct Fibonacci { static const int value = Fibonacci<N - 1>::value + Fibonacci<N - 2>::value; };
template <> struct Fibonacci<1> { static const int value = 1; };
template <> struct Fibonacci<0> { static const int value = 0; };

[numthreads(1, 1, 1)]
void main()
{
  Stack<float> two = (Stack<float>) 0;

  two.push(hide(1.5));
  two.push(2.5);
  put(two.top_as<int>());                     //= 2

  Triple<float> three = two.grown();
  three.push(3.5);
  put(three.pop() + three.pop());             //= 6.0
  put(int2(two.capacity, Triple<uint>::capacity));            //= 2 3
  put(Stack<int, 5>::marks[hide(1)]);         //= 10

  put(int4(Traits<int>::kind, Traits<int2>::kind, Traits<bool4>::kind, Traits<float3>::kind));  //= 0 2 -4 100
  put(Traits<Stack<int3> >::kind);            //= 3
  put(Fibonacci<20>::value);                  //= 6765
}
