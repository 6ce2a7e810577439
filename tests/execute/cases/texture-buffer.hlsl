// A tbuffer is read like a cbuffer, and laid out like a structured buffer.
#include "put.hlsli"

struct Table { float list[3]; int last; };

//! buffer Loose 1.0 2.0 3.0 4
tbuffer Loose { float list[3]; int last; };
//! buffer table 5.0 6.0 7.0 8
TextureBuffer<Table> table;

[numthreads(1, 1, 1)]
void main()
{
  put(float2(list[hide(1)], table.list[hide(2)]));  //= 2.0 7.0
  put(int2(last, table.last));                      //= 4 8
}
