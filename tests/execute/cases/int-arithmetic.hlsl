// Signed integers: division rounds toward zero, and the remainder has the dividend's sign.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  int a = hide(17), b = hide(-5);
  put(a + b);                                  //= 12
  put(a - b);                                  //= 22
  put(a * b);                                  //= -85
  put(a / b);                                  //= -3
  put(-a / 5);                                 //= -3
  put(-a / b);                                 //= 3
  put(a % b);                                  //= 2
  put(-a % 5);                                 //= -2
  put(b / 4);                                  //= -1
  put(b % 4);                                  //= -1
  put(b * 8);                                  //= -40
  put(b / -1);                                 //= 5
  put(+b - -a);                                //= 12
  put(a - b - 2 * 3 + a / 2 % 3);              //= 18
  put(hide(int3(9, -9, 4)) / int3(2, 2, -3));  //= 4 -4 -1
  put(100 % hide(int2(7, 30)));                //= 2 10
  put(int4(a - a, a * 0, a * 1, 0 - a));       //= 0 0 17 -17
}
