//--- a barrier for one resource: cs_6_8
RWBuffer<int> b;
[numthreads(4, 1, 1)]
void main() { b[0] = 1; Barrier(b, DEVICE_SCOPE); b[1] = 2; }
//+ OpMemoryBarrier %uint_1 %uint_2120
//- OpControlBarrier
//--- a barrier that only waits: cs_6_8
[numthreads(4, 1, 1)]
void main() { Barrier(0, GROUP_SYNC); }
//+ OpControlBarrier %uint_2 %uint_2 %uint_0
//--- a barrier's flags are constants: cs_6_8
[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex)
{
  Barrier(i, GROUP_SYNC); // error: must be known at compile time
  Barrier(UAV_MEMORY, 8); // error: a flag that means nothing
}
//--- an implicit level in a vertex shader, even unused: vs_6_0
Texture2D t;
SamplerState s;
float4 main() : SV_Position { float4 unused = t.Sample(s, 0); return 0; } // error: 'Sample' needs derivatives
//--- a subpass input in a compute shader: cs_6_0
[[vk::input_attachment_index(0)]] SubpassInput input;
[numthreads(1, 1, 1)]
void main() { float4 unused = input.SubpassLoad(); } // error: only a pixel shader
//--- factors outside a hull shader: cs_6_0
[numthreads(1, 1, 1)]
void main() { float a, b; ProcessIsolineTessFactors(1, 2, a, b); } // error: the partitioning of a hull shader
//--- an input is evaluated through calls, structs and swizzles: ps_6_0 -O0
struct In { float4 a : A; float2x2 m : M; };
float3 at_centroid(float3 x) { return EvaluateAttributeCentroid(x); }
float4 main(In input) : SV_Target
{
  In copy = input;
  return float4(at_centroid(float3(copy.a.wz, copy.m._21)), EvaluateAttributeSnapped(copy.a.y, int2(8, 20)));
}
//+ InterpolateAtCentroid
//+ %float_n0_5 %float_0_25
//--- what is computed cannot be evaluated: ps_6_0
float4 main(float4 a : A) : SV_Target { return EvaluateAttributeAtSample(a * 2, 1); } // error: straight from an input
//--- an interpolated input has no vertices: ps_6_1
float4 main(float4 a : A) : SV_Target { return GetAttributeAtVertex(a, 1); } // error: not interpolated
//--- a query's flags are its type's and its call's: cs_6_5
RaytracingAccelerationStructure scene;
RWBuffer<uint> hits;
[numthreads(1, 1, 1)]
void main()
{
  RayQuery<RAY_FLAG_FORCE_OPAQUE | RAY_FLAG_SKIP_TRIANGLES> query;
  query.TraceRayInline(scene, RAY_FLAG_CULL_OPAQUE, 0xff, (RayDesc)0);
  hits[0] = query.Proceed();
}
//+ %uint_321 %uint_255
//--- rays with the wrong arguments: lib_6_5
struct Payload { int i; };
struct Lookalike { float3 Origin; float TMin; float3 Direction; float TMax; };
RaytracingAccelerationStructure scene;
[shader("raygeneration")]
void main()
{
  Payload payload;
  const Payload fixed = { 1 };
  int number;
  RayQuery<0> one;
  RayQuery<1> other = one;                                  // error: cannot convert 'RayQuery<0>' to 'RayQuery<1>'
  TraceRay(scene, 0, 1, 0, 0, 0, (Lookalike)0, payload);    // error: cannot be called with
  TraceRay(scene, 0, 1, 0, 0, 0, (RayDesc)0, number);       // error: cannot be called with
  TraceRay(scene, 0, 1, 0, 0, 0, (RayDesc)0, fixed);        // error: 'fixed' is const
  TraceRay(scene, RAY_FLAG_NOME, 1, 0, 0, 0, (RayDesc)0, payload); // error: did you mean 'RAY_FLAG_NONE'
}
//--- a break for the debugger: cs_6_0
[numthreads(1, 1, 1)]
void main() { DebugBreak(); }
//+ NonSemantic.DebugBreak
//--- a matrix of one row is no vector: ps_6_0
float1x3 row;
float4 main() : SV_Target { return length(row); } // error: 'length' cannot be called
