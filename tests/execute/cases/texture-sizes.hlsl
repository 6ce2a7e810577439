// GetDimensions, with and without a level, into integers and floats.
#include "put.hlsli"

//! texture line1 r32f size=8 levels=3
Texture1D<float> line1;
//! texture plane r32f size=8x4 levels=3
Texture2D<float> plane;
//! texture planes r32f size=4x2 layers=5 levels=2
Texture2DArray<float> planes;
//! texture volume r32f size=8x4x2 levels=2
Texture3D<float> volume;
//! texture cube r32f size=4x4 layers=6
TextureCube<float> cube;
//! texture cubes r32f size=2x2 layers=12
TextureCubeArray<float> cubes;
//! texture multi r32f size=3x2 samples=4
Texture2DMS<float> multi;
//! texture storage r32f size=5x6 layers=7
RWTexture2DArray<float> storage;

[numthreads(1, 1, 1)]
void main()
{
  uint4 u;
  float4 f;
  line1.GetDimensions(hide(1u), u.x, u.y);
  put(u.xy);   //= 4 3
  plane.GetDimensions(u.x, u.y);
  put(u.xy);   //= 8 4
  plane.GetDimensions(2, f.x, f.y, f.z);
  put(f.xyz);  //= 2.0 1.0 3.0
  planes.GetDimensions(1, u.x, u.y, u.z, u.w);
  put(u);      //= 2 1 5 2
  volume.GetDimensions(f.x, f.y, f.z);
  put(f.xyz);  //= 8.0 4.0 2.0
  cube.GetDimensions(u.x, u.y);
  put(u.xy);   //= 4 4
  cubes.GetDimensions(u.x, u.y, u.z);
  put(u.xyz);  //= 2 2 2
  multi.GetDimensions(u.x, u.y, u.z);
  put(u.xyz);  //= 3 2 4
  storage.GetDimensions(u.x, u.y, u.z);
  put(u.xyz);  //= 5 6 7
}
