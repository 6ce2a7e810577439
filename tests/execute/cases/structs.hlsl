// Structs are values: they nest, and are copied whole.
#include "put.hlsli"

struct Inner { float2 uv; bool flag; };
struct Outer { int id; Inner inner[2]; float2x2 m; };

Outer make(int id)
{
  Outer o = (Outer)0;
  o.id = id;
  o.inner[1].uv = float2(id, -id);
  o.inner[id & 1].flag = true;
  o.m[1][0] = 9;
  return o;
}

Inner pick(Outer o, int i) { return o.inner[i]; }

[numthreads(1, 1, 1)]
void main()
{
  Outer a = make(hide(3));
  Outer b = a;
  b.inner[0] = b.inner[1];
  b.inner[1].uv.y = 7;
  a.id++;
  put(int2(a.id, b.id));                         //= 4 3
  put(float4(a.inner[0].uv, a.inner[1].uv));     //= 0.0 0.0 3.0 -3.0
  put(float4(b.inner[0].uv, b.inner[1].uv));     //= 3.0 -3.0 3.0 7.0
  put(bool2(a.inner[0].flag, b.inner[0].flag));  //= false true
  put(pick(b, hide(1)).uv.yx);                   //= 7.0 3.0
  put(make(hide(2)).inner[hide(0)].flag);        //= true
  put2(b.m);                                     //= 0.0 0.0 9.0 0.0

  struct Local { int x, y; } local = { 1, 2 };
  for (int i = 0; i < hide(3); i++)
  {
    Local next = { local.y, local.x + local.y };
    local = next;
  }
  put(int2(local.x, local.y));                   //= 5 8
}
