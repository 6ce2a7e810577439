// In Direct3D, each column of a column-major matrix has a register, even if it is one scalar.
#include "put.hlsli"

//! option hlsl.layout=dx
//! needs scalar-layout
//! buffer Constants 1.0 _ _ _ 2.0 _ _ _ 3.0 4.0 5.0 _  6.0 _ _ _ 7.0
cbuffer Constants { float1x3 wide; float2x1 tall; row_major float2x1 spread; }

[numthreads(1, 1, 1)]
void main()
{
  put(wide[0]);                               //= 1.0 2.0 3.0
  put(wide[0][hide(1)]);                      //= 2.0
  put((float2) tall);                         //= 4.0 5.0
  put(spread._m10_m00);                       //= 7.0 6.0
}
