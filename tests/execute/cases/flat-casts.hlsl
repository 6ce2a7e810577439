// Casts between aggregates go scalar by scalar.
#include "put.hlsli"

struct Mixed { float a; int2 b; bool c; };
struct Floats { float2 x, y; };
struct Short { int first; };

[numthreads(1, 1, 1)]
void main()
{
  Mixed spread = (Mixed)hide(2.5);
  put(spread.a);                        //= 2.5
  put(spread.b);                        //= 2 2
  put(spread.c);                        //= true

  Mixed m = { hide(1.5), -2, 3, true };
  Floats f = (Floats)m;
  put(float4(f.x, f.y));                //= 1.5 -2.0 3.0 1.0
  put((float4)f);                       //= 1.5 -2.0 3.0 1.0
  put(((Short)f).first);                //= 1

  float lanes[4] = (float[4])hide(float4(5, 6, 7, 8));
  put(lanes[2]);                        //= 7.0
  float2 halves[2] = (float2[2])lanes;
  put(halves[1]);                       //= 7.0 8.0
  put((int4)halves);                    //= 5 6 7 8

  int same[3] = (int[3])hide(4);
  put(same[0] + same[2]);               //= 8
  put(((Floats)float4(1, 2, 3, 4)).y);  //= 3.0 4.0
}
