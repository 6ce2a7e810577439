//--- a mesh's interface: ms_6_5 --set spirv.target-env=vulkan1.2
struct V { float4 position : SV_Position; float2 uv : UV; float3 cull : SV_CullDistance; };
struct P { int layer : SV_RenderTargetArrayIndex; int hidden : SV_CullPrimitive; uint tag : TAG; };
[outputtopology("line")] [numthreads(8, 2, 1)]
void main(uint i : SV_GroupIndex, uint view : SV_ViewID, out primitives P p[7], out vertices V v[16],
          out indices uint2 lines[7])
{
  SetMeshOutputCounts(16, 7);
  v[i] = (V) view;
  p[i] = (P) i;
  lines[i] = i;
}
//: tag location=0 interpolation=["flat"]
//: uv location=1
//: lines builtin=primitive-line-indices
//: hidden builtin=cull-primitive
//+ OpDecorate %tag PerPrimitive
//- OpDecorate %uv PerPrimitive
//+ OutputLines
//+ OutputVertices 16
//+ LocalSize 8 2 1
//--- a store names its lane, and the payload is read where it lies: ms_6_5 -O0 --set spirv.target-env=vulkan1.2 --set hlsl.invert-y=true
struct V { float4 position : SV_Position; };
struct Big { float values[1000]; };
[outputtopology("point")] [numthreads(1, 1, 1)]
void main(out vertices V v[1], out indices uint points[1], in payload Big big)
{
  SetMeshOutputCounts(1, 1);
  v[0].position.y = 2;
  v[0].position.x = big.values[7];
}
//+ %float_n2
//+ OutputPoints
//- OpLoad %Big
//- OpLoad %v4float
//--- all vertices at once, and a payload that is changed: ms_6_5 --set spirv.target-env=vulkan1.2
struct V { float4 position : SV_Position; };
struct Given { V both[2]; };
[outputtopology("point")] [numthreads(1, 1, 1)]
void main(out vertices V v[2], out indices uint points[1], in payload Given given)
{
  SetMeshOutputCounts(2, 1);
  given.both[1].position = 5;
  v = given.both;
}
//+ %float_5
//--- outputs are not read: ms_6_5 --set spirv.target-env=vulkan1.2
struct V { float4 position : SV_Position; };
[outputtopology("point")] [numthreads(1, 1, 1)]
void main(out vertices V v[2], out indices uint points[1])
{
  v[0] = v[1]; // error: cannot read its outputs
  v[0].position.y *= 2; // error: cannot read its outputs
}
//--- parameters: ms_6_5
struct V { float4 position : SV_Position; };
[outputtopology("triangle")] [numthreads(1, 1, 1)]
void main(out vertices V a, // error: the vertices must be an array of structs
          out vertices V b[3], // error: already has its vertices
          out indices uint2 c[1], // error: an array of 'uint3'
          primitives V d[1], // error: the primitives must be an out parameter
          out payload V e, // error: the payload must be an in parameter
          float f : F, // error: cannot be an input of a mesh shader
          out float g : G) // error: cannot be an output of this shader
{
}
//--- semantics: ms_6_5
struct V { uint id : SV_PrimitiveID; }; // error: cannot be part of a mesh's vertex
struct P { float4 position : SV_Position; // error: cannot be part of a mesh's primitive
           [[vk::builtin("ViewportMaskNV")]] int mask[1] : MASK; }; // error: is not supported
[outputtopology("triangle_cw")] [numthreads(1, 1, 1)] // error: it is 'point', 'line' or 'triangle'
void main(out vertices V v[3], out primitives P p[1]) { }
//--- no indices: ms_6_5
struct V { float4 position : SV_Position; };
[outputtopology("point")] [numthreads(1, 1, 1)]
void main(out vertices V v[1]) { } // error: needs an 'out indices' parameter
//--- a primitive for each index: ms_6_5
struct V { float a : A; };
[outputtopology("point")] [numthreads(1, 1, 1)]
void main(out vertices V v[1], out indices uint i[2], out primitives V p[3]) { } // error: as many
//--- an amplification shader has no outputs: as_6_5
[numthreads(1, 1, 1)] float main() : A { return 0; } // error: cannot be an output
