// Unsigned integers wrap, and make a signed operand unsigned.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  uint big = hide(0xfffffff0u), small = hide(7u);
  int minus = hide(-1);
  put(big + 0x20u);            //= 16
  put(small - 8);              //= 0xffffffff
  put(big * 16);               //= 0xffffff00
  put(big / small);            //= 613566754
  put(big % small);            //= 2
  put(big / 16);               //= 0x0fffffff
  put(big % 32);               //= 16
  put(-small);                 //= 0xfffffff9
  put(minus / small);          //= 613566756
  put(minus < small);          //= false
  put(minus < (int)small);     //= true
  put(minus == 0xffffffffu);   //= true
  put(big > small);            //= true
  put(hide(uint2(5, 0)) - 1);  //= 4 0xffffffff
  put((small - 9) / 2);        //= 0x7fffffff
}
