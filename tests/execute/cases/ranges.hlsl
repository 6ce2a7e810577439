// Minima, clamps and interpolation.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  float3 f = hide(float3(-1, 0.25, 3));
  int3 i = hide(int3(-5, 0, 9));
  uint2 u = hide(uint2(1, 0xfffffff0));
  put(min(f, 0.5));                          //= -1.0 0.25 0.5
  put(max(f, f.zyx));                        //= 3.0 0.25 3.0
  put(int2(min(i.x, i.z), max(i.x, i.y)));   //= -5 0
  put(uint2(min(u.x, u.y), max(u.x, u.y)));  //= 1 0xfffffff0
  put(max(i.z, f.y));                        //= 9.0
  put(clamp(f, -0.5, 2));                    //= -0.5 0.25 2.0
  put(clamp(i, -2, 4));                      //= -2 0 4
  put(clamp(u, 2, 7));                       //= 2 7
  put(saturate(f));                          //= 0.0 0.25 1.0
  put(abs(i));                               //= 5 0 9
  put(sign(i));                              //= -1 0 1
  put(lerp(10, 20, f));                      //= 0.0 12.5 40.0
  put(lerp(f, 1, 0.5));                      //= 0.0 0.625 2.0
  put(step(0.25, f));                        //= 0.0 1.0 1.0
  put(step(f, 0));                           //= 1.0 0.0 0.0
  put(smoothstep(0, 1, f));                  //= 0.0 0.15625 1.0
  put(mad(f, 2, 1));                         //= -1.0 1.5 7.0
  put(mad(i, i, -1));                        //= 24 -1 80
}
