//--- what the entry point does not reach does no harm: vs_6_0
struct V { float4 p : SV_Position; };
[maxvertexcount(3)]
void geometry(triangle V input[3], inout TriangleStream<V> output) { output.Append(input[0]); }
uint count() { return GetRenderTargetSampleCount(); }
float4 main() : SV_Position { return 0; }
//: main stage=vertex
//--- what it reaches is refused by name: ps_6_6
uint count() { return GetRenderTargetSampleCount(); } // error: queries of the render target's samples are not supported
float4 main() : SV_Target { return count(); }
//--- inline SPIR-V: ps_6_0
[[vk::ext_instruction(1)]] float raw(); // error: inline SPIR-V
float4 main() : SV_Target { return raw(); }
//--- inline SPIR-V types: cs_6_0
typedef vk::SpirvOpaqueType<26> Sampler; // error: inline SPIR-V types are not supported
[numthreads(1, 1, 1)] void main() { }
//--- work graphs: cs_6_8
struct Record { uint i; };
[numthreads(1, 1, 1)]
void main(DispatchNodeInputRecord<Record> record) { } // error: work graphs are not supported
//--- cooperative matrices: cs_6_8
[numthreads(1, 1, 1)]
void main() { vk::khr::CooperativeMatrix<float> m; } // error: cooperative matrices are not supported
//--- sampler feedback: ps_6_5
FeedbackTexture2D<int> feedback; // error: sampler feedback textures are not supported
float4 main() : SV_Target { return 0; }
//--- a comparing gather of another component: ps_6_0
Texture2D t;
SamplerComparisonState s;
float4 main() : SV_Target { return t.GatherCmpBlue(s, 0, 1); } // error: comparing gathers of green, blue or alpha
//--- a bitwise float atomic outside a byte-address buffer: cs_6_6
groupshared float cell;
[numthreads(1, 1, 1)]
void main() { InterlockedCompareStoreFloatBitwise(cell, 0, 1); } // error: bitwise float atomics outside
//--- a resource that is chosen at run time: ps_6_0
Texture2D a, b;
float4 main(float x : X) : SV_Target
{
  Texture2D chosen = a;
  if (x > 0)
    chosen = b;
  return chosen.Load(0); // error: cannot tell at compile time which resource
}
