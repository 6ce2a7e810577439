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
