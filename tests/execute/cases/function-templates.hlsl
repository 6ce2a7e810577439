#include "put.hlsli"

template <typename T> T twice(T x) { return x + x; }
template <> int twice<int>(int x) { return -x; }
template <typename T, int N> T total(vector<T, N> v) { T sum = 0; for (int i = 0; i < N; i++) sum += v[i]; return sum; }
template <typename T, uint N> uint length_of(T items[N]) { return N; }
template <typename To, typename From> To as(From x, From more = 1) { return (To) (x + more); }
template <int N> int factorial() { return N * factorial<N - 1>(); }
template <> int factorial<0>() { return 1; }
template <typename T> T later(T x);

// The plainest function that fits wins.
template <typename T> int which(T x) { return 1; }
template <typename T> int which(vector<T, 2> x) { return 2; }
int which(float2 x) { return 3; }

// An overload whose signature cannot be formed is no candidate.
template <bool B, typename T> struct enable_if { };
template <typename T> struct enable_if<true, T> { typedef T type; };
template <typename T> typename enable_if<sizeof(T) == 4, int>::type width(T x) { return 32; }
template <typename T> typename enable_if<sizeof(T) == 8, int>::type width(T x) { return 64; }

template <typename T> void exchange(inout T a, inout T b) { T kept = a; a = b; b = kept; }

[numthreads(1, 1, 1)]
void main()
{
  float three[3] = { 1, 2, 3 };
  auto pair = hide(int2(1, 2));

  put(twice(hide(1.5)));                      //= 3.0
  put(twice(pair));                           //= 2 4
  put(twice(hide(7)));                        //= -7
  put(twice<float>(hide(7)));                 //= 14.0
  put(total(hide(uint3(1, 2, 3))));           //= 6
  put(length_of(three));                      //= 3
  put(as<int>(hide(2.5)));                    //= 3
  put(factorial<5>());                        //= 120
  put(later(hide(4u)));                       //= 5
  put(int3(which(1.0), which(pair), which((float2) pair)));   //= 1 2 3
  put(int2(width(1u), width(pair)));          //= 32 64

  exchange(pair.x, pair.y);
  put(pair);                                  //= 2 1
}

template <typename T> T later(T value) { return value + 1; }
