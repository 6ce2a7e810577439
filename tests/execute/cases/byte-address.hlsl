// Byte-address buffers, by words and by types.
#include "put.hlsli"

struct Record { float weight; int2 range; };

//! buffer raw 10:15 1.5 -2 3 2.5
ByteAddressBuffer raw;

//! buffer written 14*0
//! expect written 1 2 3 4 5 6 7 8 9 10 1.5 -2 3 0.25
RWByteAddressBuffer written;

[numthreads(1, 1, 1)]
void main()
{
  uint four = hide(4u);
  put(raw.Load(four));            //= 11
  put(raw.Load2(four * 2));       //= 12 13
  put(raw.Load3(0));              //= 10 11 12
  put(raw.Load4(four + 4));       //= 12:15
  put(raw.Load<float>(36));       //= 2.5
  put(raw.Load<int2>(four * 7));  //= -2 3

  written.Store(0, 1);
  written.Store2(four, uint2(2, 3));
  written.Store3(12, uint3(4, 5, 6));
  written.Store4(four * 6, uint4(7, 8, 9, 10));
  written.Store<Record>(40, raw.Load<Record>(24));
  written.Store<float>(52, 0.25);
  put(written.Load(16));          //= 5

  uint size;
  raw.GetDimensions(size);
  put(size);                      //= 40
}
