#include "put.hlsli"

// Overloads meet through using, and through the types of the arguments.
namespace ints { int kind(int x) { return 1; } int twin(int x) { return 1; } }
namespace floats { int kind(float x) { return 2; } int twin(float x) { return 2; } }
namespace both { using namespace ints; using namespace floats; }
namespace short_name = both;
namespace deep::inside
{
  struct Point { int x; };
  int kind(Point p) { return 4; }
  Point operator+(Point a, Point b) { a.x += b.x; return a; }
}

int kind(uint2 x) { return 3; }
using ints::twin;
using floats::twin;

namespace hiding
{
  int kind(bool2 x) { return 5; }
  int test() { using namespace deep; return kind(1); }
}

struct Base { int get(int x) { return 1; } };
struct Derived : Base
{
  using Base::get;
  int get(float x) { return 2; }
  int which() { return 1; }
  int which() const { return 2; }
};

// A template sees a later overload only through its arguments' types.
int late(float x) { return 1; }
template <typename T> int early(T x) { return late(x); }
int late(int x) { return 2; }
int late(Base x) { return 3; }

[numthreads(1, 1, 1)]
void main()
{
  deep::inside::Point p = { 3 };
  put(kind(1));                                    //= 3
  put(kind(p + p));                                //= 4
  put(int2(short_name::kind(1), both::kind(1.0f))); //= 1 2
  put(int2(twin(1), twin(1.0f)));                  //= 1 2
  put(hiding::test());                             //= 5
  {
    using namespace both;
    put(int3(kind(1), kind(1.0f), kind(uint2(1, 1)))); //= 1 2 3
  }

  Derived d;
  const Derived fixed = d;
  put(int2(d.get(1), d.get(1.0f)));                //= 1 2
  put(int2(d.which(), fixed.which()));             //= 1 2
  put(int2(early(1), early((Base) d)));            //= 1 3
}
