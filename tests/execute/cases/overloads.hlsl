// The overload that needs the least conversion wins.
#include "put.hlsli"

struct Tag { int x; };

int kind(int x) { return 1; }
int kind(uint x) { return 2; }
int kind(float x) { return 3; }
int kind(bool x) { return 4; }
int kind(float2 x) { return 5; }
int kind(int3 x) { return 6; }
int kind(float2x2 x) { return 7; }
int kind(Tag x) { return 8; }
int kind(int a, float b) { return 9; }
int kind(float a, int b) { return 10; }
int kind(int x[2]) { return 11; }

int width(float2 x) { return 2; }
int width(float3 x) { return 3; }

int later(int x);
float saturate(Tag tag) { return 42; }

[numthreads(1, 1, 1)]
void main()
{
  int i = hide(1);
  uint u = i;
  float f = i;
  Tag tag = { i };
  int pair[2] = { i, i };
  put(int4(kind(i), kind(u), kind(f), kind(i > 0)));          //= 1 2 3 4
  put(int4(kind(f.xx), kind(i.xxx), kind((float2x2)f), kind(tag))); //= 5 6 7 8
  put(int3(kind(i, f), kind(f, i), kind(pair)));              //= 9 10 11
  put(int4(kind(i + u), kind(u * f), kind(true + true), kind(i << u))); //= 2 3 1 1
  put(int3(kind(1), kind(1u), kind(1.0)));                    //= 1 2 3
  put(int2(width(i.xx), width(u.xxx)));                       //= 2 3
  put(later(i));                                              //= 2
  put(saturate(tag));                                         //= 42.0
}

int later(int x) { return x + 1; }
