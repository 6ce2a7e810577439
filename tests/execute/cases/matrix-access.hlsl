// Rows, elements and matrix swizzles, read and written.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  float3x4 m = float3x4(11, 12, 13, 14, 21, 22, 23, 24, 31, 32, 33, 34) + hide(0.0);
  int one = hide(1), two = hide(2);
  put(m[1]);                            //= 21.0 22.0 23.0 24.0
  put(m[two].wx);                       //= 34.0 31.0
  put(float2(m[one][two], m[2][one]));  //= 23.0 32.0
  put(float2(m._14, m._m20));           //= 14.0 31.0
  put(m._11_22_33);                     //= 11.0 22.0 33.0
  put(m._m03_m13_m23_m03);              //= 14.0 24.0 34.0 14.0
  put((m * 2)[one][3]);                 //= 48.0

  m[0] = float4(1, 2, 3, 4);
  m[one].yz = 0;
  m[two][one] = -1;
  m._34_21 = m._21_34;
  m._m00 += 0.5;
  put(m[0]);                            //= 1.5 2.0 3.0 4.0
  put(m[1]);                            //= 34.0 0.0 0.0 24.0
  put(m[2]);                            //= 31.0 -1.0 33.0 21.0

  float2x2 corner = (float2x2)m;
  put2(corner);                         //= 1.5 2.0 34.0 0.0
  matrix<float, 2, 3> rows = float2x3(m[2].xyz, m._14_24, 5);
  put2(rows);                           //= 31.0 -1.0 33.0  4.0 24.0 5.0
}
