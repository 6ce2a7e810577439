//--- conversions: ps_6_0
float give(min16float h) { return h; }
int f(double d, float x, int64_t big, float4 v)
{
  float a = d; // warning: 'double' is narrowed to 'float', which may lose data [-Wconversion]
  int b = big; // warning: 'int64_t' is narrowed to 'int'
  give(x); // warning: 'float' is narrowed to 'min16float'
  a = v; // warning: 'float4' is truncated to 'float' [-Wconversion]
  b = 0x100000001; // warning: 4294967297 becomes 1 as 'int' [-Wconstant-conversion]
  a = 1e39f; // warning: too large for a float [-Wliteral-range]
  float3 c = (1, 2, 3); // warning: did you mean 'float3(...)'? [-Wcomma-in-init]
  return 1.5; // warning: 1.5 loses its fraction as 'int' [-Wliteral-conversion]
}
float4 main() : SV_Target { return 0; }
//--- conversions that are meant: ps_6_0
float4 main(float x : X) : SV_Target
{
  uint a = -1, b = 0xffffffff, c = 2.0, d = x;
  int e = 0xffffffff, f = (int) 1.5;
  min16float g = 0.1, h = (min16float) x;
  half i = x;
  bool j = 0.5;
  return 16777217;
}
//--- slips in expressions: ps_6_0
#define VALUE(x) (x + 1)
float4 main(int a : A, int b : B) : SV_Target
{
  a + b; // warning: the result is not used [-Wunused-value]
  abs(a); // warning: the result is not used
  a == b; // warning: write '=' to assign [-Wunused-comparison]
  (void) a;
  VALUE(a);
  if (a = b) { } // warning: this condition assigns; write '==' to compare
  while ((a = b)) { b--; }
  if (a & 1 == 0) { } // warning: '==' is evaluated before this '&'
  if (a < 1 & b < 1 & a > b) { }
  a = 1u << a + 1; // warning: '+' is evaluated before this '<<'; parentheses would say
  if (a); // warning: this ';' is all that the 'if' guards [-Wempty-body]
  return a;
}
//--- returns: ps_6_0
enum Mode { A, B };
static const bool ON = true;
int may(int i) { if (i) return 1; } // warning: may end without returning a value [-Wreturn-type]
int left(int i) { for (;;) { if (i) break; return 1; } } // warning: may end
int skipped(int i) { do { if (i) continue; return 1; } while (i > 1); } // warning: may end
int constant() { if (ON) return 1; }
int endless(int i) { while (ON) { switch (i) { case 0: break; default: return 1; } } }
int once() { do { return 1; } while (false); }
int all(Mode m) { switch (m) { case A: return 1; case B: return 2; } }
int some(Mode m) { switch (m) { case A: return 1; } } // warning: no case for 'B' // warning: may end
float4 main() : SV_Target { return 0; }
//--- indices: ps_6_0
static const int N = 4;
struct Open { float count; float items[1]; };
float4 main(float4 v : V) : SV_Target
{
  Open open = { 1, 2 };
  if (N < 4) v[N] = 1;
  v.x = N < 4 ? v[N] : open.items[2];
  return v[N]; // warning: the index 4 is outside 'float4' [-Warray-bounds]
}
//--- a loop's counter before 2021: ps_6_0 --set hlsl.hlsl-version=2018
float4 main(float x : X) : SV_Target
{
  float j = x;
  for (int i = 0; i < 2; i++) { }
  for (int i = 0; i < 2; i++) { }
  for (int j = 0; j < 2; j++) { } // warning: [-Wfor-redefinition]
  return j;
}
//--- pragmas: ps_6_0
#pragma dxc diagnostic push
#pragma dxc diagnostic ignored "-Wconversion"
float f(float4 v) { return v; }
#pragma dxc diagnostic pop
float g(float4 v) { return v; } // warning: truncated
#pragma dxc diagnostic error "-Wconversion"
float h(float4 v) { return v; } // error: truncated
//--- what DXC leaves off is off: ps_6_0
void f(out float x) { }
float4 main(int i : I) : SV_Target { float a, unused; return a + i / 0 + (i << 32); }
//--- on request: ps_6_0 --set hlsl.warnings=all
static const int N = 0;
void never(out float x) { } // warning: the output 'x' is never written [-Wparameter-usage]
void adds(out float x) { x += 1; } // warning: 'x' is used before it has a value [-Wuninitialized]
int guarded(int i) { if (N == 0) return 0; return i / N; }
float4 main(int i : I) : SV_Target
{
  float unused = 1; // warning: 'unused' is never used [-Wunused-variable]
  float sum, last, given, part[2];
  float own = own + 1; // warning: 'own' is used before it has a value
  for (int k = 0; k < i; k++)
    {
      sum += k; // warning: 'sum' is used before it has a value
      if (k > 0)
        own += last;
      last = k;
    }
  adds(given);
  part[0] = given;
  i /= N; // warning: a division by zero is undefined [-Wdivision-by-zero]
  i = i << 33; // warning: 'int' has 32 bits, so a shift by 33 is one by 1 [-Wshift-count-overflow]
  i >>= -1; // warning: [-Wshift-count-negative]
  own = 16777217; // warning: 16777217 becomes 16777216 as 'float'
  return own + sum + part[0] + i;
}
//--- one by name: ps_6_0 --set hlsl.warnings=uninitialized
float4 main() : SV_Target { float a, unused; return a; } // warning: 'a' is used before
//--- a vector that straddles: ps_6_0
struct Fits { float a; float2 b; };
struct Strides { float a; float2 b; float c; float2 d; };
struct Nests { float a; Fits inner; };
struct Once { Strides only[1]; };
struct Twice { Strides both[2]; };
StructuredBuffer<Strides> strides;
StructuredBuffer<Twice> twice; // warning: in 'twice', the vector 'b' crosses a multiple of 16 bytes
StructuredBuffer<Nests> nests; // warning: [-Wvector-straddle]
[[vk::push_constant]] ConstantBuffer<Once> once;
ConstantBuffer<Nests> uniforms;
float2 main() : SV_Target
{
  return strides[0].b + twice[0].both[1].b + nests[0].inner.b + once.only[0].b + uniforms.inner.b;
}
//--- which the scalar layout allows: ps_6_0 --set hlsl.layout=scalar
struct Spans { float3 a; float2 b; };
StructuredBuffer<Spans> spans;
float2 main() : SV_Target { return spans[0].b; }
