// An untyped integer that is too large for an int keeps its value at run time.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  bool yes = hide(true);

  put((yes ? 0xF0000000 : 0) >> 4);           //= 0x0F000000
  put((yes ? 0xFFFFFFFF : 0) > 5);            //= true
  put((yes ? 0x80000000 : 0) / 2.0);          //= 1073741824.0
  put((yes ? 1 : 0) * 3000000000 / 3);        //= 1000000000
  put(0x80000000 >> hide(4));                 //= 0x08000000
  put(0xF0000000.xx >> 4);                    //= 2*0x0F000000
  put((yes ? -8 : 0) >> 1);                   //= -4
}
