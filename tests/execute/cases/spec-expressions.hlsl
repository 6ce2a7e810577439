// Expressions over specialization constants follow the values that are set.
#include "put.hlsli"

//! constant COUNT 6
[[vk::constant_id(0)]] const int COUNT = 1;
//! constant WIDE true
[[vk::constant_id(1)]] const bool WIDE = false;
//! constant GAIN 1.5
[[vk::constant_id(2)]] const float GAIN = 0;

static const int HALF = COUNT / 2;
static const float SCALED = GAIN * COUNT;

[numthreads(1, 1, 1)]
void main()
{
  put(int2(HALF, -COUNT % 4));          //= 3 -2
  put(SCALED);                          //= 9.0
  put(WIDE && COUNT > 2);               //= true

  int sum = 0;
  [unroll] for (int i = 0; i < COUNT; i++)
    sum += i;
  put(sum);                             //= 15

  switch (COUNT)
  {
  case 1: put(-1); break;
  case 6: put(WIDE ? GAIN : 0); break;  //= 1.5
  }
}
