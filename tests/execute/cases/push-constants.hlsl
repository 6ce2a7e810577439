// Push and specialization constants, and bindings that attributes give.
#include "put.hlsli"

struct Push { float2 offset; int list[3]; float2x2 m; };

//! buffer push 0.5 1.5  7 8 9 _  1.0 2.0 3.0 4.0
[[vk::push_constant]] Push push;

//! constant COUNT 4
[[vk::constant_id(3)]] const int COUNT = 1;
//! constant SCALE 0.25
[[vk::constant_id(0)]] const float SCALE = 1;
//! constant ENABLED false
[[vk::constant_id(7)]] const bool ENABLED = true;
[[vk::constant_id(8)]] const uint UNSET = 42;

//! buffer far 11
[[vk::binding(9, 2)]] StructuredBuffer<int> far;

static const int TWICE = COUNT * 2;

[numthreads(1, 1, 1)]
void main()
{
  put(push.offset);           //= 0.5 1.5
  put(push.list[hide(2)]);    //= 9
  put2(push.m);               //= 1.0 3.0 2.0 4.0

  float sum = 0;
  for (int i = 0; i < COUNT; i++)
    sum += SCALE;
  put(sum);                   //= 1.0
  put(ENABLED ? -1 : TWICE);  //= 8
  put(UNSET + far[0]);        //= 53
}
