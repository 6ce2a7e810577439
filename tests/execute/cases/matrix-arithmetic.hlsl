// Operators and most intrinsics take matrices element by element.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  float2x2 a = float2x2(hide(float4(1, -2, 3, 4))), b = float2x2(2, 4, -1, 8);
  put2(a + b);                                                //= 3.0 2.0 2.0 12.0
  put2(a - 1);                                                //= 0.0 -3.0 2.0 3.0
  put2(a * b);                                                //= 2.0 -8.0 -3.0 32.0
  put2(a / b);                                                //= 0.5 -0.5 -3.0 0.5
  put2(12 / a);                                               //= ~1e-6 12.0 -6.0 4.0 3.0
  put2(-a * 2);                                               //= -2.0 4.0 -6.0 -8.0
  put2(a < b);                                                //= true true false true
  put2(abs(a));                                               //= 1.0 2.0 3.0 4.0
  put2(max(a, b));                                            //= 2.0 4.0 3.0 8.0
  put2(lerp(a, b, 0.5));                                      //= 1.5 1.0 1.0 6.0
  put2(saturate(a));                                          //= 1.0 0.0 1.0 1.0
  put(bool2(any(a == b), all(a)));                            //= false true
  a *= b;
  put2(a);                                                    //= 2.0 -8.0 -3.0 32.0

  float2x3 wide = float2x3(1, 2, 3, 4, 5, 6) * hide(1.0);
  put3(transpose(wide));                                      //= 1.0 4.0  2.0 5.0  3.0 6.0
  put(determinant(b + hide(0.0)));                            //= 20.0
  put(determinant(float3x3(wide, 7, 8, 10)));                 //= -3.0
  put(determinant(float4x4(2, 0, 0, 1, 0, wide[0], 0, wide[1], 0, 7, 8, 10))); //= -6.0
}
