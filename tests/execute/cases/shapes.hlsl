// A scalar spreads over a vector, and a longer vector is cut to a shorter.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  float4 v = hide(float4(1, 2, 3, 4));
  float3 spread = v.y;
  put(spread);                     //= 3*2.0
  put((int2)v.w);                  //= 4 4
  put((float2)v);                  //= 1.0 2.0
  put((float)v.wz);                //= 4.0
  put(float4(v.w, v.xy, true));    //= 4.0 1.0 2.0 1.0
  put(int3(v.zw * 0.5, 9u));       //= 1 2 9

  float1 one = v.z;
  put(one.x + one[0]);             //= 6.0
  put(one * v.xy);                 //= 3.0 6.0

  vector<int, 3> spelled = v.xyz;
  vector whole = v;
  put(spelled + (int3)whole.wzy);  //= 5 5 5

  float2x2 m = (float2x2)v;
  put2(m);                         //= 1.0 2.0 3.0 4.0
  put((float4)transpose(m));       //= 1.0 3.0 2.0 4.0
}
