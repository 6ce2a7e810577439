// Gathers give the lower left, lower right, upper right and upper left texels.
#include "put.hlsli"

//! sampler nearest
SamplerState nearest;
//! texture color rgba32f size=2x2 1.0:16.0
Texture2D color;
//! texture grid r32i size=4x4 0:15
Texture2D<int> grid;
//! texture planes r32f size=2x2 layers=2 1.0:8.0
Texture2DArray<float> planes;

[numthreads(1, 1, 1)]
void main()
{
  float2 middle = hide(0.5);
  put(color.Gather(nearest, middle));                       //= 9.0 13.0 5.0 1.0
  put(color.GatherRed(nearest, middle));                    //= 9.0 13.0 5.0 1.0
  put(color.GatherGreen(nearest, middle));                  //= 10.0 14.0 6.0 2.0
  put(color.GatherBlue(nearest, middle));                   //= 11.0 15.0 7.0 3.0
  put(color.GatherAlpha(nearest, middle));                  //= 12.0 16.0 8.0 4.0
  put(planes.Gather(nearest, float3(middle, 1)));           //= 7.0 8.0 6.0 5.0
  put(grid.Gather(nearest, middle));                        //= 9 10 6 5
  put(grid.Gather(nearest, middle, int2(1, -1)));           //= 6 7 3 2
  put(grid.GatherRed(nearest, middle, hide(int2(-1, 1))));  //= 12 13 9 8
}
