// Each sample of a multisampled storage image is a place of its own.

#include "put.hlsli"

//! texture image rgba32f size=2x3 samples=4  1.0 2.0 3.0 4.0
//! texture layers r32i size=2 layers=3 samples=4  -1
RWTexture2DMS<float4> image;
RWTexture2DMSArray<int, 4> layers;

[numthreads(1, 1, 1)]
void main()
{
  uint2 at = uint2(1, 2);
  uint4 size;

  image[at] = 5;
  image.sample[hide(2)][at] += 10;
  put(image.Load(at, 0));                       //= 4*5.0
  put(image.sample[1][at]);                     //= 1.0 2.0 3.0 4.0
  put(image.Load(at, 2));                       //= 11.0 12.0 13.0 14.0
  put(image[uint2(0, 2)].w);                    //= 4.0

  layers.sample[3][uint3(1, 0, 2)] = 7;
  put(layers.Load(int3(1, 0, 2), 3));           //= 7
  put(layers.Load(int3(1, 0, 1), 3));           //= -1
  put(layers[uint3(1, 0, 2)]);                  //= -1

  image.GetDimensions(size.x, size.y, size.z);
  put(size.xyz);                                //= 2 3 4
  layers.GetDimensions(size.x, size.y, size.z, size.w);
  put(size);                                    //= 2 1 3 4
}
