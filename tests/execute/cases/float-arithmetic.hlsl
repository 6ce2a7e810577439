// The operators on floats, with values that are exact.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  float a = hide(7.5), b = hide(-2.0);
  put(a + b);          //= 5.5
  put(a - b);          //= 9.5
  put(a * b);          //= -15.0
  put(a / b);          //= -3.75
  put(a % 2);          //= 1.5
  put(-a % 2);         //= -1.5
  put(a % b);          //= 1.5
  put(-(a - 1) * -b);  //= -13.0
  put(1 - a / 4);      //= -0.875
  float3 v = hide(float3(1, 2, 4));
  put(v * a);          //= 7.5 15.0 30.0
  put(8 / v);          //= 8.0 4.0 2.0
  put(v * v - v);      //= 0.0 2.0 12.0
  put(-v + 0.5);       //= -0.5 -1.5 -3.5
  put(v % 3);          //= 1.0 2.0 1.0
}
