// An initializer list is flattened to scalars, whatever its braces say.
#include "put.hlsli"

struct Vertex { float3 position; int2 cell; };
struct Edge { Vertex ends[2]; };

[numthreads(1, 1, 1)]
void main()
{
  float2 v = hide(float2(1.5, 2.5));
  float4 a = { v, { 3, 4 } };
  put(a);                                  //= 1.5 2.5 3.0 4.0

  Vertex vertex = { v, a.wzy, };
  put(vertex.position);                    //= 1.5 2.5 4.0
  put(vertex.cell);                        //= 3 2

  float flat[] = { vertex, true };
  put(float3(flat[2], flat[4], flat[5]));  //= 4.0 2.0 1.0

  Edge edge = { 9, flat, 7, 8, 6 };
  put(edge.ends[0].position);              //= 9.0 1.5 2.5
  put(edge.ends[0].cell);                  //= 4 3
  put(edge.ends[1].position);              //= 2.0 1.0 7.0
  put(edge.ends[1].cell);                  //= 8 6

  float2x3 m = { a, v };
  put2(m);                                 //= 1.5 2.5 3.0  4.0 1.5 2.5
  int2 pairs[] = { m };
  put(int4(pairs[1], pairs[2]));           //= 3 4 1 2

  // Each expression runs once, however many scalars it gives.
  int n = hide(0);
  int3 counted = { (++n).xx, ++n };
  put(counted);                            //= 1 1 2
}
