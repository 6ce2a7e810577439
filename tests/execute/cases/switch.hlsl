// Labels, fallthrough, and a default that is not last.
#include "put.hlsli"

int fall(int x)
{
  int trace = 0;
  switch (x)
  {
  case -1:
    trace = trace * 10 + 1;
  case 0:
  case 1:
    trace = trace * 10 + 2;
    break;
  case 5:
    trace = trace * 10 + 3;
  default:
    trace = trace * 10 + 4;
  case 7:
    trace = trace * 10 + 5;
    if (x == 7)
      break;
    trace = trace * 10 + 6;
  }
  return trace;
}

uint no_default(uint x)
{
  [branch] switch (x)
  {
  case 0xffffffff: return 1;
  case 2: { uint twice = x * 2; x = twice; } break;
  }
  return x + 100;
}

[numthreads(1, 1, 1)]
void main()
{
  put(int3(fall(hide(-1)), fall(hide(0)), fall(hide(1))));  //= 12 2 2
  put(int3(fall(hide(5)), fall(hide(6)), fall(hide(7))));   //= 3456 456 5
  put(no_default(hide(0xffffffffu)));                       //= 1
  put(uint2(no_default(hide(2u)), no_default(hide(3u))));   //= 104 103

  int x = hide(1);
  switch (x++) { default: x *= 10; }
  put(x);                                                   //= 20
}
