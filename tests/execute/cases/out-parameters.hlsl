// Arguments are copied in and out, with conversions both ways.
#include "put.hlsli"

struct Body { float3 position; int hits[2]; };

void split(float x, out int whole, out float rest) { whole = x; rest = x - whole; }
void twice(inout float x) { x *= 2; }
void twice2(inout float2 x) { x *= float2(2, 3); }
void bump(inout int x) { x++; }
void by_value(int x, int a[2]) { x = 0; a[0] = 0; }
void fill(out int a[2], in out Body body) { a[0] = 8; a[1] = 9; body.position.y = -1; }
void pass_on(inout int x) { bump(x); bump(x); }

[numthreads(1, 1, 1)]
void main()
{
  float whole;
  float4 v = hide(float4(1, 2, 3, 4));
  split(hide(2.75), whole, v.y);
  put(whole);                                //= 2.0
  put(v);                                    //= 1.0 0.75 3.0 4.0
  twice2(v.wx);
  twice(v[hide(2)]);
  put(v);                                    //= 3.0 0.75 6.0 8.0

  int i = hide(3);
  twice(i);
  bump(v.y);
  put(i);                                    //= 6
  put(v.y);                                  //= 1.0

  Body body = { v.xyz, 1, 2 };
  by_value(i, body.hits);
  pass_on(body.hits[hide(1)]);
  put(int3(i, body.hits[0], body.hits[1]));  //= 6 1 4

  int filled[2];
  fill(filled, body);
  put(int2(filled[0], filled[1]));           //= 8 9
  put(body.position);                        //= 3.0 -1.0 6.0

  float2x2 m = float2x2(1, 2, 3, 4);
  twice2(m[1]);
  twice2(m._12_11);
  put2(m);                                   //= 3.0 4.0 6.0 12.0
}
