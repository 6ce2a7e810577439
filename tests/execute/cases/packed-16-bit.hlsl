// Packing from 16-bit lanes, and a dot product that would overflow a half.
#include "put.hlsli"

//! option hlsl.enable-16bit-types=true

[numthreads(1, 1, 1)]
void main()
{
  int16_t4 lanes = unpack_s8s16(hide(0x80ff7f01u));

  put(int4(lanes));                                   //= 1 127 -1 -128
  put(uint4(unpack_u8u16(hide(0x80ff7f01u))));        //= 1 127 255 128
  put(pack_s8(lanes));                                //= 0x80ff7f01
  put(pack_clamp_u8(lanes * int16_t(3)));             //= 0x0000ff03
  put(dot2add(half2(hide(float2(1024, 2))), half2(1024, 0.5), 1));  //= 1048578.0
}
