// Halves and shorts, when they really have 16 bits.
#include "put.hlsli"

//! option hlsl.enable-16bit-types=true

struct Small { half a; int16_t b; uint16_t2 c; half4 d; };

//! buffer smalls 1.5h -3s 65535s 2s 1.0h 2.0h 3.0h 4.0h  4*0
//! expect smalls 4*_  3.0h -1s 0s 3s 4.0h 3.0h 2.0h 1.0h
RWStructuredBuffer<Small> smalls;

[numthreads(1, 1, 1)]
void main()
{
  Small s = smalls[0];
  put((float)(s.a * s.a));                        //= 2.25
  put((float)dot(s.d, s.d));                      //= 30.0
  put((uint)asuint16((half)hide(2049.0)));        //= 0x6800
  put((int)s.b);                                  //= -3
  put((uint)(uint16_t)s.b);                       //= 65533
  put((int)(int16_t)hide(0x18000));               //= -32768
  put((uint)asuint16(s.a));                       //= 0x3e00
  put((float)asfloat16((uint16_t)hide(0xc400)));  //= -4.0
  put((uint)sizeof(half));                        //= 2

  s.a += s.a;
  s.b /= (int16_t)2;
  s.c += (uint16_t)1;
  s.d = s.d.wzyx;
  smalls[1] = s;
}
