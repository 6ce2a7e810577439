// The standard pattern of four samples, from the centre of the pixel.
#include "put.hlsli"

//! texture four r32f samples=4 1.0
Texture2DMS<float> four;

[numthreads(1, 1, 1)]
void main()
{
  put(four.GetSamplePosition(hide(0)));   //= -0.125 -0.375
  put(four.GetSamplePosition(hide(3)));   //= 0.125 0.375
  put(four.GetSamplePosition(hide(4)));   //= 0.0 0.0
  put(four.GetSamplePosition(hide(-1)));  //= 0.0 0.0
}
