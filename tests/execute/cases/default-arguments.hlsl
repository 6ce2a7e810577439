// Arguments that are left out take their defaults.
#include "put.hlsli"

static const float SCALE = 4;

float3 blend(float a, float b = 2, float2 c = float2(3, SCALE)) { return float3(a * b, c); }
int declared(int x = 5);
int declared(int x) { return x * 2; }

struct Stepper
{
  int at;
  int step(int by = 1) { return at += by; }
};

[numthreads(1, 1, 1)]
void main()
{
  float one = hide(1.0);
  put(blend(one));                           //= 2.0 3.0 4.0
  put(blend(one, 7));                        //= 7.0 3.0 4.0
  put(blend(one, 7, 0.5));                   //= 7.0 0.5 0.5
  put(int2(declared(), declared(hide(1))));  //= 10 2

  Stepper s = { hide(10) };
  put(s.step());                             //= 11
  put(s.step(5));                            //= 16
}
