//--- another stage: ms_6_6
// error: mesh shaders are not supported
void main() { }
//--- what the entry point does not reach does no harm: vs_6_0
struct V { float4 p : SV_Position; };
[maxvertexcount(3)]
void geometry(triangle V input[3], inout TriangleStream<V> output) { output.Append(input[0]); }
void trace() { RayQuery<RAY_FLAG_NONE> query; query.Proceed(); }
float4 main() : SV_Position { return 0; }
//: main stage=vertex
//--- what it reaches is refused by name: ps_6_6
float4 fetch() { Texture2D t = ResourceDescriptorHeap[0]; return t.Load(0); } // error: descriptor heaps are not supported
float4 main() : SV_Target { return fetch(); }
//--- inline SPIR-V: ps_6_0
[[vk::ext_instruction(1)]] float raw(); // error: 'vk::ext_instruction' attributes are not supported
float4 main() : SV_Target { return raw(); }
//--- a computed row of an integer matrix that a buffer stores by column: cs_6_0
RWStructuredBuffer<int2x2> m;
[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) { m[0][i] = 1; } // error: column-major integer matrix in a buffer
//--- a resource that is chosen at run time: ps_6_0
Texture2D a, b;
float4 main(float x : X) : SV_Target
{
  Texture2D chosen = a;
  if (x > 0)
    chosen = b;
  return chosen.Load(0); // error: cannot tell at compile time which resource
}
