#include "put.hlsli"

namespace maths
{
  struct Complex
  {
    float re, im;

    Complex operator+(Complex other) { Complex sum = { re + other.re, im + other.im }; return sum; }
    Complex operator*(Complex o) { Complex p = { re * o.re - im * o.im, re * o.im + im * o.re }; return p; }
    Complex operator*(float scale) { Complex p = { re * scale, im * scale }; return p; }
    Complex operator-() { return this * -1.0; }
    bool operator==(Complex other) { return re == other.re && im == other.im; }
    float operator[](int i) { return i == 0 ? re : im; }
    float operator()(float a, float b) { return a * re + b * im; }
  };

  float norm(Complex c) { return c(c.re, c.im); }
}

struct Base { int get() { return 1; } };
struct Derived : Base { int get() { return 2 + Base::get(); } };

[numthreads(1, 1, 1)]
void main()
{
  maths::Complex a = { hide(1.0), 2 }, b = { 3, hide(4.0) };
  Derived derived;

  put((float2) (a + b * a));                  //= -4.0 12.0
  put((float2) -a);                           //= -1.0 -2.0
  put(bool2(a == a, a == b));                 //= true false
  put(b[hide(1)]);                            //= 4.0
  put(a.operator+(b)[0]);                     //= 4.0
  put(norm(b));                               //= 25.0
  put(int2(derived.get(), derived.Base::get()));              //= 3 1
}
