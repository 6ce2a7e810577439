//--- a hull shader's attributes are all needed: hs_6_0
void constants() { }
[patchconstantfunc("constants")]
void main(uint i : SV_OutputControlPointID) { } // error: [domain] // error: [partitioning] // error: [outputtopology] // error: [outputcontrolpoints]
//--- and each has its values: hs_6_0
void constants() { }
[domain("isoline")]
[outputtopology("triangle_cw")] // error: gives lines or points
[partitioning("pow2")] // error: it is 'integer', 'fractional_even' or 'fractional_odd'
[outputcontrolpoints(33)] // error: 1 to 32 points
[patchconstantfunc("constants")]
void main(uint i : SV_OutputControlPointID) { }
//--- triangles are no lines, and a point need not know its number: hs_6_0
void constants() { }
[domain("tri")] [partitioning("integer")] [outputcontrolpoints(1)] [patchconstantfunc("constants")]
[outputtopology("line")] // warning: gives triangles or points
float main() : A { return 1; }
//+ BuiltIn InvocationId
//--- its own patch constant function: hs_6_0
[patchconstantfunc("main")] // error: cannot be its own
void main() { }
//--- the overload that gives factors: hs_6_0
struct C { float edges[2] : SV_TessFactor; };
C constants() { return (C) 5; }
float constants(float a) { return a; }
[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(1)]
[patchconstantfunc("constants")] void main() { }
//+ %float_5
//--- patches: hs_6_0
struct V { float a : A; };
void constants(InputPatch<V, 2> a, // error: this patch has 3 points of 'V'
               OutputPatch<V, 3> b) { } // error: this patch has 4 points of 'V'
[domain("quad")] [partitioning("integer")] [outputtopology("point")] [outputcontrolpoints(4)]
[patchconstantfunc("constants")]
V main(InputPatch<V, 3> a,
       InputPatch<V, 3> b, // error: already takes an InputPatch
       OutputPatch<V, 4> c) { return a[0]; } // error: cannot take an OutputPatch
//--- a factor's index is its place: ds_6_0
[domain("quad")] float4 main(float third : SV_TessFactor2) : SV_Position { return third; }
//+ %uint_2
//--- there are four: ds_6_0
[domain("quad")] void main(float fifth : SV_TessFactor4) { } // error: at most 4 values
//--- streams: gs_6_0
struct A { float4 a : SV_Position; float b : B; };
struct B { float4 c : SV_Position; float d : B; };
[maxvertexcount(2)] void main(point float x[1] : X, inout PointStream<A> s, inout PointStream<B> t)
{
  s.Append((A) x[0]);
  t.Append((B) x[0]);
  t.RestartStrip();
}
//: a builtin=position
//: b location=0
//: c location=1 builtin=null
//: d location=2
//+ OpDecorate %d Stream 1
//+ OpEmitStreamVertex %uint_1
//+ OpEndStreamPrimitive %uint_1
//--- a geometry shader's faults: gs_6_0
struct V { float a : A; };
[maxvertexcount(0)] // error: at least 1
[instance(0)] // error: at least 1
void main(line V a[3], // error: an array of 2
          point V b[1], // error: already takes another kind
          PointStream<V> c, // error: a stream is an inout parameter
          inout LineStream<V> d) { } // error: already makes another kind
//--- five streams: gs_6_0
#define S(name) inout PointStream<float4> name : SV_Position
[maxvertexcount(1)] void main(point float x[1] : X, S(a), S(b), S(c), S(d),
                              inout PointStream<float> e : E) { } // error: at most 4 streams
