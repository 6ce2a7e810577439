// mul() on every pairing of scalar, vector and matrix.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main()
{
  float s = hide(2.0);
  float2 v2 = hide(float2(1, 10));
  float3 v3 = hide(float3(1, 10, 100));
  float2x3 a = float2x3(1, s, 3, 4, 5, 6);
  float3x2 b = float3x2(1, 0, s, 1, 0, 3);
  put(mul(s, s));                 //= 4.0
  put(mul(s, v2));                //= 2.0 20.0
  put(mul(v2, s));                //= 2.0 20.0
  put2(mul(s, a));                //= 2.0 4.0 6.0 8.0 10.0 12.0
  put2(mul(a, s));                //= 2.0 4.0 6.0 8.0 10.0 12.0
  put(mul(v3, v3));               //= 10101.0
  put(mul(a, v3));                //= 321.0 654.0
  put(mul(v2, a));                //= 41.0 52.0 63.0
  put2(mul(a, b));                //= 5.0 11.0  14.0 23.0
  put3(mul(b, a));                //= 1.0 2.0 3.0  6.0 9.0 12.0  12.0 15.0 18.0
  put(mul(transpose(a), v2));     //= 41.0 52.0 63.0
  put(mul(a, int3(1, 0, -1)));    //= -2.0 -2.0

  float4x4 move = { 1, 0, 0, 5,  0, s, 0, 6,  0, 0, 1, 7,  0, 0, 0, 1 };
  put(mul(move, float4(v3, 1)));  //= 6.0 26.0 107.0 1.0
  put(mul(float4(v3, 1), move));  //= 1.0 20.0 100.0 766.0
  put(mul((float3x3)move, v3));   //= 1.0 20.0 100.0
  put(mul(move, move)[1]);        //= 0.0 4.0 0.0 18.0
}
