// Without 16-bit types, half and the minimum-precision types take 32 bits in buffers.
#include "put.hlsli"

//! buffer Settings 1.5 2.5 -3 4
cbuffer Settings { half a; min16float b; min16int c; min16uint d; };

[numthreads(1, 1, 1)]
void main()
{
  half3 h = half3(a, b, 1) * 2;
  put((float3)h);                  //= 3.0 5.0 2.0
  put((float)(b * b));             //= 6.25
  put((int)(c * 2));               //= -6
  put((uint)(d << 2));             //= 16
  put((float)(half)hide(2049.0));  //= 2049.0
}
