// Before HLSL 2021, && || and ?: take vectors and run all their operands.
#include "put.hlsli"

//! option hlsl.hlsl-version=2018

[numthreads(1, 1, 1)]
void main()
{
  int n = 0;
  put(hide(false) && ++n > 0);                        //= false
  put(hide(true) || ++n > 0);                         //= true
  put(n);                                             //= 2

  bool3 mask = hide(bool3(true, false, true));
  put(mask && bool3(true, true, false));              //= true false false
  put(mask || hide(false));                           //= true false true
  put(mask ? float3(1, 2, 3) : -1);                   //= 1.0 -1.0 3.0
  put(hide(float2(0, 2)) ? int2(1, 2) : int2(3, 4));  //= 3 2
}
