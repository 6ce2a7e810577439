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
//--- did you mean, for each kind of name: ps_6_0
namespace lighting { float shade(); struct Ray { float length; }; }
enum class Mode { FAST };
struct Base { float height; };
struct Box : Base { float f() { return heigth; } }; // error: did you mean 'height'?
void f(float Bax)
{
  shade(); // error: unknown function 'shade'; did you mean 'lighting::shade'?
  Ray r; // error: unknown type 'Ray'; did you mean 'lighting::Ray'?
  lighting::shdae(); // error: did you mean 'shade'?
  lightning::shade(); // error: did you mean 'lighting'?
  Mode m = FAST; // error: did you mean 'Mode::FAST'?
  Bix b; // error: unknown type 'Bix'; did you mean 'Box'?
  Texure2D<float> t; // error: unknown type 'Texure2D'; did you mean 'Texture2D'?
  Bax = (flaot) 1; // error: unknown type 'flaot'; did you mean 'float'?
  bool c = flase; // error: did you mean 'false'?
}
//--- a fault in a macro: ps_6_0
#define HALF(x) ((x) * scale) // note: in the macro 'HALF', which is defined here
float f(float a) { return HALF(a); } // error: unknown name 'scale'
float g(float a) { return later; } // error: unknown name 'later'
#define later 1
//--- a fault in an included file: ps_6_0
#ifndef INSIDE
#define INSIDE
#include "shader.hlsl" // note: in the file included here
#else
static float a = first; // error: unknown name 'first'
static float b = second; // error: unknown name 'second'
#endif
