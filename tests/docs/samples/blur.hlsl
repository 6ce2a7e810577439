[[vk::constant_id(0)]] const int taps = 3;
[[vk::constant_id(3)]] const bool darken = false;
Texture2D source;

float4 main(float4 place : SV_Position) : SV_Target
{
  float4 sum = 0;
  for (int tap = 0; tap < taps; tap++)
    sum += source[uint2(place.xy) + uint2(tap, 0)];
  return sum / (darken ? 2 * taps : taps);
}
