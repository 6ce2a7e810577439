// vk::location ties the stages together, whatever the order of the declarations.

//! input POSITION rg32f  -1.0 1.0  3.0 1.0  -1.0 -3.0
//! input VALUE r32f 3*5.0
//! target first r32f
//! target second r32f
//! draw 3
//! expect first ~1e-5 5.0
//! expect second ~1e-5 10.0

float4 vs([[vk::location(5)]] float value : VALUE,
          [[vk::location(2)]] float2 position : POSITION,
          [[vk::location(3)]] out float once : ONCE,
          [[vk::location(1)]] out float twice : TWICE) : SV_Position
{
  once = value;
  twice = value * 2;
  return float4(position, 0, 1);
}

void ps([[vk::location(1)]] float twice : TWICE,
        [[vk::location(3)]] float once : ONCE,
        out float second : SV_Target1,
        out float first : SV_Target0)
{
  first = once;
  second = twice;
}
