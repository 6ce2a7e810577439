// Lengths, directions and lighting.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  float3 a = hide(float3(1, 2, 2)), b = hide(float3(4, -2, 2)), up = hide(float3(0, 1, 0));
  put(dot(a, b));                                 //= 4.0
  put(dot(a.y, b.x));                             //= 8.0
  put(dot(a, 1));                                 //= 5.0
  put(dot(hide(int3(1, -2, 3)), int3(4, 5, 6)));  //= 12
  put(cross(a, b));                               //= 8.0 6.0 -10.0
  put(float2(length(a), length(b.y)));            //= ~1e-6 3.0 2.0
  put(distance(a, b));                            //= ~1e-6 5.0
  put(normalize(a));                              //= ~1e-5 0.333333 0.666667 0.666667
  put(reflect(b, up));                            //= 4.0 2.0 2.0
  put(refract(float3(0.6, -0.8, 0), up, 0.5));    //= ~1e-5 0.3 -0.953939 0.0
  put(refract(float3(0.8, -0.6, 0), up, 2));      //= 3*0.0
  put(faceforward(a, b, up));                     //= 1.0 2.0 2.0
  put(faceforward(a, a, up));                     //= -1.0 -2.0 -2.0
  put(lit(hide(0.5), 0.5, 2));                    //= ~1e-5 1.0 0.5 0.25 1.0
  put(lit(hide(-0.5), 0.5, 2));                   //= 1.0 0.0 0.0 1.0
  put(dst(float4(a, 5), float4(b, 7)));           //= 1.0 -4.0 2.0 7.0
}
