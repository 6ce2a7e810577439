// Bytes of a word, from the lowest on, and sums that take two lanes.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  uint word = hide(0x80ff7f01u);
  int4 wide = hide(int4(-200, 300, -5, 127));

  put(unpack_u8u32(word));                  //= 1 127 255 128
  put(unpack_s8s32(word));                  //= 1 127 -1 -128
  put(pack_u8(uint4(wide)));                //= 0x7ffb2c38
  put(pack_s8(wide));                       //= 0x7ffb2c38
  put(pack_clamp_u8(wide));                 //= 0x7f00ff00
  put(pack_clamp_s8(wide));                 //= 0x7ffb7f80

  put(dot4add_u8packed(word, hide(0x01020304u), 1000));  //= 2023
  put(dot4add_i8packed(word, hide(0xff020304u), -11));   //= 500
  put(dot2add(half2(hide(float2(1.5, -2))), half2(4, 0.25), 10));  //= 15.5

  // The reference is 10, 0, 30, 5, whose zero does not count. The source is 1 to 8.
  put(msad4(hide(0x051e000au), hide(uint2(0x04030201, 0x08070605)), uint4(0, 100, 200, 300)));
                                            //= 37 134 233 332

  put(AddUint64(hide(uint2(0xffffffff, 1)), uint2(2, 10)));            //= 1 12
  put(AddUint64(hide(uint4(1, 2, 0x80000000, 0xffffffff)), uint4(3, 4, 0x80000000, 0)));
                                            //= 4 6 0 0
  put(countbits(hide(7.9)));                //= 3
}
