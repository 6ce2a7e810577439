cbuffer Frame { float4 tint; };
Texture2D picture;
SamplerState nearest;

float4 main(nointerpolation float2 place : PLACE) : SV_Target
{
  float2 narrowed = tint;  // for the keys of a warning
  return picture.Sample(nearest, place + narrowed);
}
