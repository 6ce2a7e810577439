// Macros and conditions, through the whole compiler.
#include "put.hlsli"

#define SQUARE(x) ((x) * (x))
#define VECTOR(type, n, ...) type##n(__VA_ARGS__)
#define LEVEL 3

[numthreads(1, 1, 1)]
void main()
{
  put(SQUARE(hide(2) + 1));                                 //= 9
  put(VECTOR(float, 2, LEVEL, \
             0.5));                                         //= 3.0 0.5
#if LEVEL > 2 && __HLSL_VERSION == 2021
  put(1);                                                   //= 1
#else
  put(0);
#endif
  put(__SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE);     //= true
  put(int2(__SHADER_TARGET_MAJOR, __SHADER_TARGET_MINOR));  //= 6 6
#line 500
  put(__LINE__);                                            //= 500
}
