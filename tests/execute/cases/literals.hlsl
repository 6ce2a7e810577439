// The spellings of numbers, and the types that they take.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  put(int4(10, 010, 0x10, 0XfF));         //= 10 8 16 255
  put(4294967295u);                       //= 0xffffffff
  put(float4(1., .5, 1e2, 25e-2));        //= 1.0 0.5 100.0 0.25
  put(float3(1.5f, 2.F, 1.5E+1f));        //= 1.5 2.0 15.0
  put((float)0.5h);                       //= 0.5
  put(0.1f);                              //= 0x3dcccccd
  put(7 / 2);                             //= 3
  put((float)(7 / 2));                    //= 3.0
  put((float)(7 / 2.0));                  //= 3.5
  put(-7 / 2);                            //= -3
  put(-1 < 1u);                           //= false
  put((int)(-2147483647 - 1));            //= 0x80000000
  put(hide(1u) - 2 > 0);                  //= true
  put(hide(1) - 2 > 0);                   //= false
  put(hide(3) * 0.5);                     //= 1.5
  put((int3)1.xxx);                       //= 1 1 1
  put((float2)1.5.xx + 0.5f.xx);          //= 2.0 2.0
  put((float2)2..rr);                     //= 2.0 2.0
  put(float(hide(true) ? 1 : 2.5));       //= 1.0
  put((float)(hide(false) ? 1 : 3) / 2);  //= 1.5
}
