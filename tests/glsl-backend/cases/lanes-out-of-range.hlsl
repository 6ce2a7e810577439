// What only the optimizer finds to be out of range must still compile.
//: for glsl:450 essl:300
//: with profile=ps_6_0

float4 main(float4 color : COLOR) : SV_Target
{
  int lane = -1;

  color[lane] = 3;
  return color + (color * color)[lane + 8];
}
//: has [3]
