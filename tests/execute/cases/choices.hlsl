// ?: and select(), on values of every shape.
#include "put.hlsli"

struct Pair { int a; float2 b; };

[numthreads(1, 1, 1)]
void main()
{
  bool yes = hide(true), no = hide(false);
  put(yes ? hide(3) : hide(0.5));                             //= 3.0
  put(no ? float3(1, 2, 3) : hide(7.0));                      //= 3*7.0
  put(hide(2) ? 10u : 20u);                                   //= 10

  Pair p = { 1, 2, 3 }, q = { 4, 5, 6 };
  Pair r = p;
  if (!no)
    r = q;
  put(r.a);                                                   //= 4
  put(r.b);                                                   //= 5.0 6.0

  float2x2 m = float2x2(1, 2, 3, 4);
  float2x2 chosen = no ? m : transpose(m);
  put2(chosen);                                               //= 1.0 3.0 2.0 4.0

  put(select(bool3(yes, no, yes), int3(1, 2, 3), int3(4, 5, 6))); //= 1 5 3
  put(select(hide(float2(1, -1)) > 0, 0.5f, 2.0f));           //= 0.5 2.0
  put(select(no, uint2(1, 2), uint2(3, 4)));                  //= 3 4
  put(and(bool2(yes, no), yes));                              //= true false
  put(or(bool2(yes, no), no));                                //= true false
  put(bool2(any(hide(float3(0, 0, 2))), any(hide(int2(0, 0))))); //= true false
  put(bool3(all(hide(int2(1, 2))), all(hide(float2(1, 0))), all(yes))); //= true false true
}
