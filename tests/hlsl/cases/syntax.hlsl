//--- a missing semicolon is on the line that lacks it: ps_6_0
float4 main() : SV_Target
{
  float a = 1 // error: expected ';'
  return a;
}
//--- an open parenthesis: ps_6_0
float4 main() : SV_Target { return (1 + 2; } // error: expected ')' before ';'
//--- no operand: ps_6_0
float4 main() : SV_Target { return 1 + * 2; } // error: expected an expression before '*'
//--- a reserved word: ps_6_0
float4 main() : SV_Target { float new = 1; return 0; } // error: 'new' is a reserved word
//--- a bad register: ps_6_0
Texture2D t : register(x1); // error: a register such as t0
//--- bad numbers: ps_6_0
float4 main() : SV_Target
{
  int a = 09; // error: '09' is not a number
  float b = 1.0q; // error: '1.0q' is not a number
  return 99999999999999999999; // error: does not fit in 64 bits
}
//--- names that are also words or types: ps_6_0
struct Light { float sample; float point; };
cbuffer Light_ { Light Light; }
float4 main(sample float line : A) : SV_Target
{
  float vector = Light.sample, precise = (Light.point) - 1;
  return (vector) - precise + line;
}
//: line interpolation=["sample"]
//--- casts against parentheses: ps_6_0
typedef float2 pair;
float4 main(float a : A) : SV_Target
{
  vector<vector<float, 1>, 2> bad; // error: holds scalars
  return float4((pair) -a, (pair(a, a)) - a);
}
//--- root signatures are ignored: ps_6_0
#define SIGNATURE "RootFlags(0), " "CBV(b0)"
[RootSignature(SIGNATURE)]
float4 main() : SV_Target { return 1; }
//: main stage=fragment
//--- effects: ps_6_0
SamplerState s { Filter = MIN_MAG_MIP_LINEAR; }; // warning: state block of an effect is ignored
float gain < string UIName = "Gain"; >;
technique10 T { pass P { } } // warning: technique of an effect is ignored
float4 main() : SV_Target { return gain; }
//--- several errors in one run: ps_6_0
struct S { float a b; float c; }; // error: expected ';' before 'b'
float f(float x) { return x +; } // error: expected an expression before ';'
float4 main() : SV_Target
{
  for (int i = 0; i < ; i++) { f(i); } // error: expected an expression before ';'
  if (f(1) { } else { } // error: expected ')' before '{'
  return f(2)); // error: expected ';' before ')'
}
