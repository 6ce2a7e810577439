//--- slips get suggestions, and do not cascade: ps_6_0
Texture2D albedo;
SamplerState linear_sampler;
struct Surface { float3 normal; };
float4 main(float2 uv : UV) : SV_Target
{
  flaot4 a = 1; // error: unknown type 'flaot4'; did you mean 'float4'?
  float4 b = albdeo.Sample(linear_sampler, uv) * a; // error: did you mean 'albedo'?
  float4 c = albedo.Sampel(linear_sampler, uv); // error: did you mean 'Sample'?
  Surface s;
  s.norml = normalise(b.xyz); // error: did you mean 'normal'? // error: did you mean 'normalize'?
  return a + b + c;
}
//--- twice: ps_6_0
float a; // note: the first definition is here
int a; // error: 'a' is already defined
float f(float x) { return x; } // note: the first definition is here
float f(float y) { return y; } // error: 'float f(float)' is already defined
int g(); // note: it is 'int g()' here
float g(); // error: declared with another result
//--- scopes end: ps_6_0
float4 main() : SV_Target
{
  for (int counter = 0; counter < 2; counter++) { }
  return counter; // error: unknown name 'counter'
}
//--- a counter outlives its loop before 2021: ps_6_0 --set hlsl.hlsl-version=2018
float4 main() : SV_Target
{
  for (int i = 0; i < 2; i++) { }
  for (int i = 0; i < 3; i++) { }
  return i;
}
//--- a misspelt entry point: ps_6_0 -E mian
// error: there is no function 'mian' to be the entry point; did you mean 'main'?
float4 main() : SV_Target { return 1; }
//--- an entry point in a namespace: ps_6_0 -E sky::draw
namespace sky { float4 draw() : SV_Target { return 1; } }
//: draw stage=fragment
//--- recursion: ps_6_0
float odd(float x);
float even(float x) { return odd(x - 1); }
float odd(float x) { return even(x - 1); } // error: 'even' is recursive
float4 main() : SV_Target { return even(4); }
//--- no body: ps_6_0
float missing();
float4 main() : SV_Target { return missing(); } // error: declared, but never defined
//--- a function that is not reached is still checked: ps_6_0
float unused() { return nothing; } // error: unknown name 'nothing'
float4 main() : SV_Target { return 1; }
//--- members need objects: ps_6_0
struct S { float a; static float get() { return a; } }; // error: 'a' needs an object of type 'S'
