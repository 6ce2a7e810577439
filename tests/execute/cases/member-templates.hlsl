#include "put.hlsli"

template <typename T>
struct Cell
{
  T value;
  template <typename U> U plus(U other);
  template <typename U> struct Pair { T first; U second; };
  static int code() { return 1; }
  int operator()() { return later<2>(); }
  int early() { return operator()(); }
  template <int N> int later() { return N; }
};

template <typename A> template <typename B>
B Cell<A>::plus(B other) { A own = value; return (B) own + other; }

template <> int Cell<float>::code() { return 2; }

struct Loader { template <typename T> T load(); struct Inner; static const uint table[]; };
template <> float Loader::load<float>() { return 1; }
template <> int Loader::load() { return 2; }
struct Loader::Inner { int a; };
static const uint Loader::table[] = { 5, 6 };

template <typename C> int through(C c) { return c.template later<3>() + typename Loader::Inner(1).a; }

// These names are templates too.
struct Plain { int later; int load; };
struct Late { bool2 test(int b, int c) { return bool2(field < b, c > (field)); } int field; };

[numthreads(1, 1, 1)]
void main()
{
  Cell<float> cell = { hide(2.5f) };
  put(cell.plus<int>(1));                          //= 3
  put(cell.plus(1.0f));                            //= 3.5
  put(int2(Cell<int>::code(), Cell<float>::code())); //= 1 2
  put(int2(cell.early(), through(cell)));          //= 2 4

  Cell<int>::Pair<float> pair = { 1, 2 };
  put(pair.second);                                //= 2.0

  Loader loader;
  put(loader.load<float>());                       //= 1.0
  put(loader.load<int>());                         //= 2
  put(Loader::table[hide(1)]);                     //= 6

  Plain plain = { 1, 2 };
  put(plain.later < 2 && plain.load > (1));        //= true
  put(plain.load < (int) 1);                       //= false
  put(((Late) 1).test(2, 1));                      //= true false
}
