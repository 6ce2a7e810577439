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
float gain < string UIName = "Gain"; >; // warning: annotation of an effect is ignored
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
//--- the objects of effects: ps_6_0
BlendState blend { BlendEnable[0] = true; }; // warning: object of an effect is ignored
texture picture < string name = "a;b"; >, second; // warning: object of an effect is ignored
float4 main() : SV_Target
{
  PixelShader shader = compile ps_2_0 main(); // warning: object of an effect is ignored
  return 0;
}
GeometryShader streamed = ConstructGSWithSO("a", "b"); // warning: object of an effect is ignored
//--- a shader's own Texture: ps_6_0
struct Texture { float4 color; };
Texture own;
float4 main() : SV_Target { return own.color; }
//: $Globals.own offset=0
//--- subobjects and payload qualifiers: ps_6_0
GlobalRootSignature signature = { "UAV(u0)" };
TriangleHitGroup group = { "", "hit" };
struct [raypayload] P { float4 c : read(caller) : write(closesthit, miss); int d : read(); };
float4 main() : SV_Target { P p = { 1, 2, 3, 4, 5 }; return p.c; }
//--- a payload's stages: ps_6_0
struct P { float c : read(pixel); }; // error: expected caller, anyhit, closesthit or miss
//--- forms of registers: ps_6_0
Texture2D a : register(t3[2]), b : register(vs, t1) : register(ps, T2, space1);
float4 main(float x : FIRST : SECOND) : SV_Target { return a.Load(0) + b.Load(0) + x; }
//: a binding=3
//: b binding=2 set=1
//: x semantic=FIRST
//--- bad forms of registers: ps_6_0
Texture2D a : register(vs, t1) : register(vs, t2); // error: there is already another register
Texture2D b : register(t1, SPACE1); // error: a space such as space1
//--- the checker goes on after a slip in a body: ps_6_0
float f(float x)
{
  float2 early = x.q; // error: 'q' is not a swizzle
  float lost = x +; // error: expected an expression
  return lost;
}
float g() { retrun 1; } // error: unknown word 'retrun'; did you mean 'return'?
float4 main() : SV_Target { return f(1) + g() + h; } // error: unknown name 'h'
//--- escapes: ps_6_0
string fine = "\x41\101\e\?";
string large = "\x100"; // error: does not give one byte
static int none = '\x'; // error: does not give one byte
_Static_assert('\x41' == 65 && '\a' == 7 && '\0' == 0 && '\'' == 39, "");
//--- a case in a loop of its switch: ps_6_0
void f(int i)
{
  switch (i) { case 0: while (i < 3) { case 1: i++; } } // error: cases inside an if or a loop
}
