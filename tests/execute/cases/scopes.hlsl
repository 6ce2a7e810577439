// Inner names hide outer ones, and namespaces and typedefs name things.
#include "put.hlsli"

static int x = 1;
typedef float2 Point;
typedef int Triple[3];

namespace outer
{
  static const int x = 2;
  int get() { return x; }

  namespace inner
  {
    struct Box { int x; };
    int get() { return x * 10 + outer::get(); }
  }
}

[numthreads(1, 1, 1)]
void main()
{
  put(x);                       //= 1
  int x = hide(3);
  {
    float x = 4.5;
    put(x);                     //= 4.5
  }
  for (int x = 7; x < 8; x++)
    put(x);                     //= 7
  put(int3(x, ::x, outer::x));  //= 3 1 2
  put(outer::inner::get());     //= 22

  outer::inner::Box box = { x };
  Triple t = { box.x, 5, 6 };
  Point p = Point(t[0], t[2]);
  put(p);                       //= 3.0 6.0

  // These are keywords only where a keyword fits.
  int sample = 2, point_count = 3;
  put(sample * point_count);    //= 6
}
