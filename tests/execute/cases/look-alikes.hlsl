#include "put.hlsli"

//! option hlsl.hlsl-version=2018

struct A { float x; int y[2]; };
struct B { float p; int2 q; };

int last(B b) { return b.q.y; }
void bump(inout B b) { b.q += 10; }
float corner(float a[2][3]) { return a[1][0]; }

[numthreads(1, 1, 1)]
void main()
{
  A a = { 1, 2, hide(3) };
  B b = a;
  put(b.q);                                        //= 2 3
  put(last(a));                                    //= 3
  bump(a);
  put(int2(a.y[0], a.y[1]));                       //= 12 13

  float tall[3][2] = { 1, 2, 3, hide(4.0f), 5, 6 };
  put(corner(tall));                               //= 4.0
}
