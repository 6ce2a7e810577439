// Shifts follow their left operand's sign, and take their count modulo the width.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  uint u = hide(0xf0f000ffu);
  int i = hide(-64);
  put(u & 0x0ff00ff0);                         //= 0x00f000f0
  put(u | 0x00000f00);                         //= 0xf0f00fff
  put(u ^ 0xffff0000);                         //= 0x0f0f00ff
  put(~u);                                     //= 0x0f0fff00
  put(u << 4);                                 //= 0x0f000ff0
  put(u >> 28);                                //= 15
  put(i >> 3);                                 //= -8
  put(i >> hide(3u));                          //= -8
  put((uint)i >> 26);                          //= 63
  put(1 << hide(33));                          //= 2
  put(u >> hide(60u));                         //= 15
  put(u >> hide(32u));                         //= 0xf0f000ff
  put(hide(int3(1, -2, 3)) << int3(1, 2, 3));  //= 2 -8 24
  put(u >> uint2(4, 24) & 0xff);               //= 0x0f 0xf0
  put(1 | 6 ^ hide(3) & 5);                    //= 7
  put(u << 8 >> 8);                            //= 0x00f000ff
  put(u >> 20 >> 20);                          //= 0
  put(uint3(u ^ u, u & u, u | ~u));            //= 0 0xf0f000ff 0xffffffff
}
