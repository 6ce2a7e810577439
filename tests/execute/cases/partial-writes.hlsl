// Aggregates that are written in parts, on different paths.
#include "put.hlsli"

struct State { float3 position; int tags[2]; float2x2 m; };

[numthreads(1, 1, 1)]
void main()
{
  State s = (State)1;
  State saved = s;
  for (int i = 0; i < hide(3); i++)
  {
    if (i == 1)
    {
      saved = s;
      s.tags[1] = 7;
      continue;
    }
    s.position[i] += i + 1;
    s.m[i / 2].y = 5 + i;
  }
  put(s.position);                                            //= 2.0 1.0 4.0
  put(saved.position);                                        //= 2.0 1.0 1.0
  put(int2(s.tags[1], saved.tags[1]));                        //= 7 1
  put2(s.m);                                                  //= 1.0 5.0 1.0 7.0
  put2(saved.m);                                              //= 1.0 5.0 1.0 1.0

  State pair[2] = { s, saved };
  pair[hide(0)] = pair[hide(1)];
  pair[1].tags[hide(0)] = 9;
  put(int3(pair[0].tags[0], pair[0].tags[1], pair[1].tags[0])); //= 1 1 9

  // The right side is read whole before any of the left is written.
  float2x2 m = float2x2(hide(float4(1, 2, 3, 4)));
  m = float2x2(m[1], m[0]);
  m._11_12_21 = m._12_21_11;
  put2(m);                                                    //= 4.0 1.0 3.0 2.0

  float4 late;
  late.xy = hide(1.0);
  if (hide(true))
    late.zw = late.xy * 2;
  else
    late.zw = 0;
  put(late);                                                  //= 1.0 1.0 2.0 2.0
}
