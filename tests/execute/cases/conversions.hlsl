// Between bools, integers and floats, written and implied.
#include "put.hlsli"

float as_float(float x) { return x; }
int as_int(float x) { return x; }

[numthreads(1, 1, 1)]
void main()
{
  put((int4)hide(float4(2.9, -2.9, 0.5, -0.5)));  //= 2 -2 0 0
  put((uint)hide(3e9));                           //= 3000000000
  put((float)hide(-3));                           //= -3.0
  put((float)hide(0x80000000u));                  //= 2147483648.0
  put((float)hide(16777217));                     //= 16777216.0
  put((float)(uint)hide(-256));                   //= 4294967040.0
  put((int)hide(0xfffffffeu) < 0);                //= true
  put((bool3)hide(float3(0, 0.25, -1)));          //= false true true
  put((bool2)hide(int2(256, 0)));                 //= true false
  put((float2)hide(bool2(true, false)));          //= 1.0 0.0
  put((int)(bool)hide(-7));                       //= 1
  put(hide(true) + hide(true));                   //= 2
  put(-hide(true));                               //= -1
  put(hide(true) * 2.5);                          //= 2.5
  put(hide(7) / 2 * 1.0f);                        //= 3.0
  put(hide(7) / 2.0f);                            //= 3.5
  put(as_float(hide(4u)));                        //= 4.0
  put(as_int(hide(-1.5)));                        //= -1
  put((float)(int)hide(1.75));                    //= 1.0
  put(int(hide(6.5)) + uint(1));                  //= 7
}
