// Fades an image to grey. docs/architecture.md follows this shader through the compiler.

Texture2D image;
SamplerState linear_sampler;
cbuffer Params { float amount; };

float luma(float3 c) { return dot(c, float3(0.25, 0.5, 0.25)); }

float4 main(float2 uv : UV) : SV_Target
{
  float4 color = image.Sample(linear_sampler, uv);
  if (amount > 0)
    color.rgb = lerp(color.rgb, luma(color.rgb), amount);
  return color;
}
