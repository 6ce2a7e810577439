//--- locations follow the declarations: vs_6_0
struct In { float4x4 world : WORLD; float2 uv[2] : UV; double3 far : FAR; uint id : SV_VertexID; };
float4 main(In i, float last : LAST, out bool flag : FLAG) : SV_Position { flag = true; return 0; }
//: world location=0
//: uv location=4
//: far location=6
//: last location=8
//: id builtin=vertex-index
//: flag location=0 base=u32
//--- or their semantics: vs_6_0 --set hlsl.io-order=alphabetical
float4 main(float b : B, float a : A) : SV_Position { return a + b; }
//: a location=0
//: b location=1
//--- a struct's semantic counts through its fields: ps_6_0
struct Pair { float4 first : IGNORED; float4 second; }; // warning: overrides its own
Pair main() : SV_Target2 { return (Pair) 0; }
//: first location=2 semantic=SV_Target2
//: second location=3 semantic=SV_Target3
//--- interpolation: ps_6_0
struct In { float a : A; centroid noperspective float b : B; int c : C; };
float4 main(In i, nointerpolation float d : D) : SV_Target { return i.a + i.b + i.c + d; }
//: a interpolation=null
//: b interpolation=["no-perspective","centroid"]
//: c interpolation=["flat"]
//: d interpolation=["flat"]
//--- depth: ps_6_0
[earlydepthstencil] float main() : SV_DepthGreaterEqual { return 1; }
//+ DepthGreater
//+ EarlyFragmentTests
//--- distances share an array: vs_6_0
float4 main(out float2 b : SV_ClipDistance1, out float a : SV_ClipDistance0) : SV_Position
{
  a = 1;
  b = 2;
  return 0;
}
//+ OpTypeArray %float %uint_3
//--- precise: vs_6_0
precise float4 main(float4 a : A) : SV_Position { return mad(a, a, a); }
//+ NoContraction
//+ Invariant
//- Fma
//--- semantics that are missing or wrong: ps_6_0
void main(float a, // error: this input of the entry point needs a semantic
          uint b : SV_VertexID, // error: cannot be an input of a pixel shader
          float4 c : SV_Postion, // error: did you mean 'SV_Position'?
          out float4 d : COLOR) // error: 'COLOR' cannot be an output of a pixel shader
{
}
//--- a system value has its type: vs_6_0
float3 main() : SV_Position { return 0; } // error: 'SV_Position' is one 'float4'
//--- one semantic twice: ps_6_0
float4 main(float a : UV0, // note: it is used here
            float b : uv) : SV_Target { return 0; } // error: this semantic is already in use
//--- one location twice: ps_6_0
float4 main([[vk::location(0)]] float2x2 a : A, // note: it is used here
            [[vk::location(1)]] float b : B) : SV_Target { return 0; } // error: location is already
//--- some locations: ps_6_0
float4 main([[vk::location(0)]] float a : A,
            float b : B) : SV_Target { return 0; } // error: either all inputs have a vk::location
//--- no group size: cs_6_0
void main() { } // error: needs a [numthreads] attribute
//--- a geometry shader's modes: gs_6_0
struct V { float4 p : SV_Position; };
[maxvertexcount(5)] [instance(3)]
void main(lineadj V v[4], inout LineStream<V> s) { s.Append(v[1]); s.RestartStrip(); }
//+ InputLinesAdjacency
//+ OutputLineStrip
//+ OutputVertices 5
//+ Invocations 3
//--- a hull shader's modes: hs_6_0
struct V { float4 p : P; };
struct C { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
C constants() { return (C) 1; }
[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_ccw")]
[outputcontrolpoints(3)] [patchconstantfunc("constants")]
V main(InputPatch<V, 3> v, uint i : SV_OutputControlPointID) { return v[i]; }
//+ SpacingFractionalOdd
//+ VertexOrderCcw
//+ OutputVertices 3
//+ TessLevelInner
//--- semantics are spelled as written, until they count on: vs_6_0
struct Pair { float a; float2x2 b; float c; };
float4 main(Pair p : Uv, float d : COLOR0) : sv_position { return p.a + p.b._11 + p.c + d; }
//: a semantic=Uv
//: b semantic=Uv1
//: c semantic=Uv3
//: d semantic=COLOR0
//: sv_position builtin=position semantic=sv_position
//--- the elements of an array of structs need semantics of their own: vs_6_0
struct Light { float2 reach : REACH; }; // error: already in use // note: it is used here
void main(out Light lights[2]) { }
//--- a uniform parameter is an input: ps_6_0
float4 main(uniform float a : A) : SV_Target { return a; }
//: a location=0
//--- and so needs a semantic: ps_6_0
float4 main(uniform float a) : SV_Target { return a; } // error: needs a semantic
//--- a struct's location counts through its fields: ps_6_0
struct In { float2x2 a : A; float4 p : SV_Position; float b : B; [[vk::location(9)]] float c : C; float d : D; };
struct Out { float4 second : SV_Target1; float4 first : SV_Target0; };
[[vk::location(0)]] Out main([[vk::location(3)]] In i) { return (Out) i.d; }
//: a location=3
//: b location=5
//: c location=9
//: d location=10
//: second location=1
//: first location=0
//--- packed signatures: vs_6_0 --set hlsl.pack-signatures=true
struct Out { float a : A; double b : B; float3 c[2] : C; float d[2] : D; float2 e : E; float f : F; };
Out main(float x : X, float y : Y) { return (Out) (x + y); }
//: y location=1 component=null
//: b location=0 component=2
//: c location=1 component=null
//: d location=1 component=3
//: e location=3 component=null
//: f location=3 component=2
//--- a built-in has no location: vs_6_0
void main([[vk::location(0)]] [[vk::builtin("DrawIndex")]] int i : I) { } // error: cannot have a vk::location
//--- a built-in's semantic says nothing: vs_6_0
float4 main([[vk::builtin("DrawIndex")]] int i : DRAW3) : SV_Position { return i; }
//: i builtin=draw-index
//--- an integer output is flat: vs_6_0
linear int main() : A { return 0; } // warning: an integer cannot be interpolated
//: A interpolation=["flat"]
//--- and so is an input: ps_6_0
void main(sample int a : A) { } // error: an integer cannot be interpolated
//--- two sources of a blend: ps_6_0
void main([[vk::location(0), vk::index(0)]] out float4 a : SV_Target0,
          [[vk::location(0), vk::index(1)]] out float4 b : SV_Target1) { a = 0; b = 1; }
//+ Index 1
//--- are at the first location: ps_6_0
[[vk::location(1), vk::index(1)]] float4 main() : SV_Target { return 0; } // error: vk::location(0)
//--- barycentrics: ps_6_1
float3 main(float3 a : SV_Barycentrics, noperspective centroid float3 b : SV_Barycentrics1) : SV_Target
{
  return a + b;
}
//: a builtin=bary-coord
//: b builtin=bary-coord-no-perspective interpolation=["centroid"]
//--- barycentrics twice: ps_6_1
void main(float3 a : SV_Barycentrics, // note: it is used here
          float3 b : SV_Barycentrics1) { } // error: this kind of barycentrics is already in use
//--- flat barycentrics: ps_6_1
void main(nointerpolation float3 a : SV_Barycentrics) { } // error: cannot be nointerpolation
//--- a point's size may be among a pixel's inputs, unread: ps_6_0
struct V { [[vk::builtin("PointSize")]] float size : PSIZE; float a : A; };
float main(V v) : SV_Target { return v.a; }
//: a location=0
//- PointSize
//--- early and late tests: ps_6_0
[[vk::early_and_late_tests, vk::stencil_ref_less_equal_front, vk::stencil_ref_unchanged_back]]
uint main() : SV_StencilRef { return 1; }
//+ EarlyAndLateFragmentTestsAMD
//+ StencilRefLessFrontAMD
//+ StencilRefUnchangedBackAMD
//--- two promises for one face: ps_6_0
[[vk::stencil_ref_greater_equal_back]]
[[vk::stencil_ref_unchanged_back]] // error: this face already has
void main() { }
//--- samples take turns: ps_6_0
RasterizerOrderedBuffer<uint> b;
void main(uint rate : SV_ShadingRate, uint i : SV_SampleIndex) { b[i] += rate; }
//+ SampleInterlockOrderedEXT
//+ OpBeginInvocationInterlockEXT
//--- or fragments of the shading rate: ps_6_4
RasterizerOrderedBuffer<uint> b;
void main(uint rate : SV_ShadingRate) { b[0] += rate; }
//+ ShadingRateInterlockOrderedEXT
//--- a view that is not used takes no turn: ps_6_0
RasterizerOrderedBuffer<uint> b;
void main() { }
//- Interlock
//--- denormals kept: cs_6_2 --set hlsl.denormals=preserve
[numthreads(1, 1, 1)] void main() { }
//+ DenormPreserve 32
//--- denormals flushed: ps_6_2 --set hlsl.denormals=flush
void main() { }
//+ DenormFlushToZero 32
//--- clip planes: vs_6_0
float4 plane;
[clipplanes(plane)] // warning: write SV_ClipDistance
float4 main() : SV_Position { return 0; }
//--- wave sizes: lib_6_8
[shader("compute")] [numthreads(1, 1, 1)] [WaveSize(16, 64, 32)] void a() { } // warning: is ignored
[shader("compute")] [numthreads(1, 1, 1)] [WaveSize(24)] void b() { } // error: a power of two
[shader("compute")] [numthreads(1, 1, 1)] [WaveSize(32, 16)] void c() { } // error: comes before
[shader("compute")] [numthreads(1, 1, 1)] [WaveSize(8, 16, 32)] void d() { } // error: outside its range
[shader("pixel")] [WaveSize(32)] void e() { } // error: only a compute shader
//--- a group's size is three scalars: cs_6_0
[numthreads(uint1(1), 1, 1)] void main() { } // error: must be an integer
//--- parameters of other stages: ps_6_0
struct V { float a : A; };
void main(triangle V a[3], // error: cannot take a primitive
          inout PointStream<V> b, // error: cannot take a stream
          InputPatch<V, 3> c, // error: cannot take an InputPatch
          out vertices V d[3]) // error: which are for mesh shaders
{
}
