//--- conversions: ps_6_0
struct S { float a; };
enum Mode { FAST };
enum class Strict { ONE };
void f(float4 v, S s, float3x3 m)
{
  float3 a = v; // warning: 'float4' is truncated to 'float3'
  float4 b = v.xy; // error: cannot convert 'float2' to 'float4'
  float c = s; // error: cannot convert 'S' to 'float'
  float4x4 d = (float4x4) m; // error: cannot cast 'float3x3' to 'float4x4'
  Mode e = 1; // error: cannot convert 'int' to 'Mode'
  int g = Strict::ONE; // error: cannot convert 'Strict' to 'int'
}
//--- counts of components: ps_6_0
void f(float2 v)
{
  float4 a = float4(v, 1); // error: 'float4' has 4 components, but is given 3
  float b[2] = { 1, 2, 3 }; // error: 'float[2]' has 2 components, but is given 3
  float2 c[] = { v, 1 }; // error: 'float2[2]' has 4 components, but is given 3
}
//--- operators: ps_6_0
void f(float4 v, float3x3 m, Texture2D t, bool b)
{
  v & 1; // error: '&' does not apply to 'float4' and 'int'
  m * v; // error: for a matrix product, use mul()
  -t; // error: '-' does not apply to 'Texture2D<float4>'
  b++; // error: does not apply to a bool
  v > 0 && v < 1; // error: for vectors, use and()
  v > 0 ? v : 1; // error: for vectors, use select()
  if (v) { } // error: use any() or all()
}
//--- swizzles and indices: ps_6_0
void f(float2 v, float2x2 m, float a[3], float s)
{
  v.z; // error: 'z' is not a swizzle of 'float2'
  v.xg; // error: not a swizzle
  v.xxxxx; // error: not a swizzle
  m._m02; // error: not a swizzle
  m._m00_11; // error: not a swizzle
  a[3]; // error: the index 3 is outside 'float[3]'
  a[v]; // error: the index must be a scalar
  s[0]; // error: 'float' cannot be indexed
}
//--- writing: ps_6_0
float gain;
StructuredBuffer<float> data;
Texture2D image;
void set(out float x) { x = 1; }
void f(float2 v, const float c)
{
  gain = 1; // error: it is a uniform
  data[0] = 1; // error: a StructuredBuffer is read-only
  image[uint2(0, 0)] = 1; // error: a Texture2D is read-only
  image = image; // error: 'image' is bound by the application
  c++; // error: 'c' is const
  v.xx = 1; // error: names a component twice
  set(v.x + 1); // error: it is a value, not a variable
}
//--- overloads: ps_6_0
float f(float2 x); // note: there is 'float f(float2)'
float g(int x, float y); // note: there is 'float g(int, float)'
float g(float x, int y); // note: there is 'float g(float, int)'
void h(Texture2D t, SamplerState s, int i)
{
  f(1, 2); // error: 'f' cannot be called with (int, int)
  g(i, i); // error: the call of 'g' with (int, int) is ambiguous
}
//--- intrinsics: ps_6_0
void h(Texture2D t, TextureCube cube, SamplerComparisonState s, float3x3 m, double d)
{
  lerp(1, 2); // error: 'lerp' cannot be called with (int, int)
  length(m); // error: 'length' cannot be called with (float3x3)
  asuint(d); // error: 'asuint' cannot be called with (double)
  t.Sample(s, 0.5); // error: 'Sample' of Texture2D<float4> cannot be called
  cube.Load(0); // error: has no member 'Load'
}
//--- types that cannot be: ps_6_0
struct Later;
float n;
static Later a; // error: 'Later' is not defined yet
static void b; // error: nothing can be stored as 'void'
static float c[]; // error: the array needs a length
static float d[n]; // error: must be an integer that is known at compile time
static float e[-1]; // error: must be from 1
static vector<float, 5> f; // error: a size must be from 1 to 4
static row_major float4 g; // error: only a matrix is row_major
static int16_t h; // error: needs the option enable-16bit-types
ConstantBuffer<float> i; // error: holds a struct
Texture2D<float4x4> j; // error: holds a scalar or a vector
StructuredBuffer k; // error: needs the type of what it holds
//--- statements: ps_6_0
float none() { } // error: ends without returning a value
float some(bool b) { if (b) return 1; } // warning: may end without returning a value
float all_paths(int i) { switch (i) { case 0: return 1; default: return 2; } }
float forever() { for (;;) { } }
void f(int i)
{
  break; // error: not in a loop or a switch
  switch (i) { case 1: continue; } // error: 'continue' is not in a loop
  switch (i) { case 1: case 2 - 1: break; } // error: already has this case
  switch (i) { case i: break; } // error: known at compile time
  return 1; // error: 'f' returns nothing
}
//--- atomics: cs_6_0
[numthreads(1, 1, 1)]
void main()
{
  uint local = 0;
  InterlockedAdd(local, 1); // error: needs groupshared memory or a writable resource
}
//--- a uniform has no initializer: ps_6_0
float gain = 2; // warning: its initializer is ignored; make it static
float4 main() : SV_Target { return gain; }
//: $Globals.gain offset=0
//--- why each candidate does not fit: ps_6_0
struct S { float a; };
void f(float a, int b = 1, int c = 2); // note: but it takes 1 to 3 arguments
void f(); // note: but it takes 0 arguments
void g(float a, S b); // note: but argument 2 cannot be converted from 'float2' to 'S'
void g(int a, out float b); // note: but argument 2, a 'float2', cannot take a 'float' as an output
void h(float2 v, Texture2D t, SamplerComparisonState s)
{
  f(1, 2, 3, 4); // error: 'f' cannot be called with (int, int, int, int)
  g(1, v); // error: 'g' cannot be called with (int, float2)
  lerp(v, v); // error: cannot be called // note: there is 'lerp(T, T, T)', but it takes 3 arguments
  cross(v, v); // error: cannot be called // note: but T is one 3-vector of numbers
  t.SampleLevel(s, v, 0); // error: cannot be called // note: argument 1 cannot be converted from
}
//--- structs that look alike need a cast since 2021: ps_6_0
struct A { float x; };
struct B { float y; };
void f(A a, float p[2], int q[2])
{
  B b = a; // error: cannot convert 'A' to 'B'
  p = q; // error: cannot convert 'int[2]' to 'float[2]'
}
//--- interfaces: ps_6_0
interface I { float f(); };
interface J : I { }; // error: an interface has no base
interface K { float a; }; // error: an interface has only methods
struct A { float a; };
struct B { float b; };
struct C : A, I, B { }; // error: a struct has one base, besides interfaces
static I i; // error: 'I' is an interface, which can only be a base
struct { float lost; }; // error: a struct without a name needs a variable
//--- groupshared parameters: cs_6_0 --set hlsl.hlsl-version=202x
groupshared uint2 pair;
void f(groupshared uint a);
void g(inout groupshared uint a); // error: a groupshared parameter cannot be in or out
void h(uint local)
{
  f(local); // error: 'f' cannot be called with (uint)
  f(pair.x); // error: 'f' cannot be called with (uint)
}
//--- what DXC's numbers cannot do: ps_6_0
[[vk::constant_id(0)]] const int N = 2; // note: the application may change
static float a[N]; // error: an array's length must be an integer that is known at compile time
min16int f(min16int x) { return x / 2; } // error: have no signed division
//--- groupshared memory keeps its room in a cbuffer: cs_6_0 -O0
cbuffer C { float a; groupshared float g; float b; };
RWBuffer<float> o;
[numthreads(1, 1, 1)] void main() { g = a; o[0] = g + b; }
//: C.b offset=8
//+ Workgroup
//--- a whole operand is underlined, or the operator at fault: ps_6_0
struct S { float a; };
void f(float4 v, S s)
{
  float2 a = (v * 2).xyz + abs(v.x); // warning: truncated
  s = v.x > 0 ? -v : (float4) 1; // error: cannot convert
  v = v.x << s; // error: does not apply
}
//~ (v * 2).xyz + abs(v.x)
//~ v.x > 0 ? -v : (float4) 1
//~ <<
//--- only the name of a scalar takes a shape: ps_6_0
static int float44, float5, float4x, floatx4, float4x5, float3x33, float2x2x2, void2, vector4;
static int Texture2D4, RayDesc2x2, x1x2, int0;
static int64_t2x3 wide;
static min16float1 narrow;
float4 main() : SV_Target
{
  return float44 + float5 + float4x + floatx4 + float4x5 + float3x33 + (float2x2x2) - (void2) -
         (vector4) - (Texture2D4) - (RayDesc2x2) - x1x2 + int0 + (float) wide._23 + narrow.x;
}
//--- nor does any other name become a type by one: ps_6_0
SamplerState2 a; // error: unknown type 'SamplerState2'
float44 b; // error: unknown type 'float44'
float4x5 c; // error: unknown type 'float4x5'
