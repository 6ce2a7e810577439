// Counting, finding and reinterpreting bits.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  uint3 u = hide(uint3(0, 0x00f0, 0x80000001));
  put(countbits(u));                                       //= 0 4 2
  put(reversebits(u));                                     //= 0 0x0f000000 0x80000001
  put(firstbitlow(u));                                     //= -1 4 0
  put(firstbithigh(u));                                    //= -1 7 31
  put(firstbithigh(hide(int3(-1, -256, 256))));            //= -1 7 8
  put(asuint(hide(float2(1, -2))));                        //= 0x3f800000 0xc0000000
  put(asint(hide(-2.0)) < 0);                              //= true
  put(asfloat(hide(int2(0x40400000, 0x3e800000))));        //= 3.0 0.25
  put(asfloat(hide(1.5)));                                 //= 1.5
  put(f32tof16(hide(float3(1, -2.5, 65504))));             //= 0x3c00 0xc100 0x7bff
  put(f16tof32(hide(uint3(0x3800, 0xffffc400, 0x7c00))));  //= 0.5 -4.0 inf
  put(D3DCOLORtoUBYTE4(hide(float4(1, 0.5, 0, 0.25))));    //= 0 127 255 63
}
