//--- a heap has a view for each type, on one binding: ps_6_6
struct Light { float4 color; };
float4 main(uint i : I) : SV_Target
{
  Texture2D flat = ResourceDescriptorHeap[i], again = ResourceDescriptorHeap[0];
  ConstantBuffer<Light> light = ResourceDescriptorHeap[NonUniformResourceIndex(i)];
  SamplerState s = SamplerDescriptorHeap[i > 3 ? 1 : 2];
  return flat.Sample(s, 0) + again.Load(0) + light.color;
}
//: SamplerDescriptorHeap set=0 binding=1
//+ OpDecorate %ResourceDescriptorHeap_0 Binding 0
//- %ResourceDescriptorHeap_1
//+ NonUniform
//--- a heap that only an unreached function uses takes no binding: cs_6_6
RWBuffer<int> unused() { return ResourceDescriptorHeap[0]; }
Texture2D<float> t;
RWBuffer<float> b;
[numthreads(1, 1, 1)]
void main() { b[0] = t.SampleLevel((SamplerState) SamplerDescriptorHeap[0], 0, 0); }
//: SamplerDescriptorHeap binding=2
//--- a heap's entries fill a struct, and may be coherent: cs_6_6
struct Pair { RWByteAddressBuffer from, to; };
[numthreads(1, 1, 1)]
void main()
{
  Pair pair = { ResourceDescriptorHeap[0], ResourceDescriptorHeap[1] };
  globallycoherent RWByteAddressBuffer to = pair.to;
  to.Store(0, pair.from.Load(0));
}
//+ Coherent
//--- what a heap does not hold: ps_6_6
float4 main() : SV_Target
{
  SamplerState s = ResourceDescriptorHeap[0]; // error: cannot convert 'ResourceDescriptorHeap[]' to 'SamplerState'
  Texture2D t = SamplerDescriptorHeap[0];     // error: cannot convert
  float f = ResourceDescriptorHeap[0];        // error: cannot convert
  auto a = ResourceDescriptorHeap[0];         // error: nothing can be stored as
  ResourceDescriptorHeap;                     // error: is not a value
  return ResourceDescriptorHeap[0].Load(0);   // error: has no member 'Load'
}
//--- a combined texture takes no sampler: ps_6_7
using namespace vk;
SampledTexture2D<float4> t;
SamplerState s;
float4 main() : SV_Target { return t.Sample(s, 0); } // error: cannot be called with (SamplerState, int)
//--- a texture and a sampler that are marked as combined are one variable: ps_6_0
[[vk::combinedImageSampler]] Texture2D t : register(t2);
[[vk::combinedImageSampler]] SamplerState s : register(s2);
float4 tap(Texture2D image, SamplerState how) { Texture2D copy; copy = image; return copy.Sample(how, 0); }
float4 main() : SV_Target { return tap(t, s) + t.Load(0); }
//+ OpTypeSampledImage
//- OpTypeSampler
//--- attributes on the wrong resources: ps_6_0
[[vk::combinedImageSampler]] RWBuffer<int> b; // error: a texture that can be sampled
[[vk::shader_record_ext]] Texture2D t;        // error: a cbuffer or a global struct
RayQuery<0> q;                                // error: a global ray query must be static
float4 main() : SV_Target { return 0; }
//--- a format of another class: cs_6_0
[[vk::image_format("rgba16f")]] RWBuffer<int4> b; // error: does not hold this type of texel
[numthreads(1, 1, 1)] void main() { b[0] = 1; }
//--- an ordered view is coherent, and its shader takes turns: ps_6_0
struct Views { RasterizerOrderedTexture2D<uint> counts; };
Views views;
void count(uint2 at) { views.counts[at]++; }
void main(float4 at : SV_Position) { count(at.xy); }
//+ OpBeginInvocationInterlockEXT
//+ Coherent
//--- an ordered view that is not reached costs nothing: ps_6_0
RasterizerOrderedBuffer<uint> counts;
void count() { counts[0]++; }
float4 main() : SV_Target { return 0; }
//- Interlock
//--- the types of resources, for tools: cs_6_0 --set hlsl.source-types=true --set spirv.annotate=true
struct S { int i; };
cbuffer Loose { int a; };
ConstantBuffer<S> held;
Texture2DMS<int2, 8> samples[2];
RWByteAddressBuffer bytes;
[numthreads(1, 1, 1)] void main() { bytes.Store(a, held.i + samples[1].Load(0, 0).x); }
//+ "cbuffer"
//+ "constantbuffer:<S>"
//+ "texture2dms:<int2,8>"
//+ "rwbyteaddressbuffer"
//--- a buffer pointer is as large and as aligned as an address: cs_6_0
struct Node;
typedef vk::BufferPointer<Node, 16> Link;
struct Node { float4 value; Link next; };
cbuffer Roots { float before; Link root; float after; };
[numthreads(1, 1, 1)] void main() { root.Get().next.Get().value = before + after; }
//: Roots.root offset=8
//: Roots.after offset=16
//+ Aligned 16
//--- a buffer pointer is no number: cs_6_0
struct A { int i; };
struct B { int i; };
struct C : A { int j; };
vk::BufferPointer<A> a;
vk::BufferPointer<C> c;
vk::BufferPointer<A, 3> odd;     // error: a constant power of two
vk::BufferPointer<Texture2D> t;
[numthreads(1, 1, 1)]
void main()
{
  uint64_t address = a;          // error: cannot convert
  vk::BufferPointer<B> b = a;    // error: cannot convert
  t.Get();                       // error: a buffer holds data
  a.i;                           // error: use .Get().i
  vk::static_pointer_cast<A>(c);
  vk::static_pointer_cast<C>(a); // error: 'C' is not a base of 'A'
  vk::RawBufferLoad<int>(8) = 1; // error: it is a value
  vk::RawBufferStore(8, 1, a.Get().i); // error: a constant power of two
}
//--- a clock: cs_6_0
RWStructuredBuffer<uint64_t> times;
[numthreads(1, 1, 1)]
void main() { times[0] = vk::ReadClock(vk::SubgroupScope) - vk::ReadClock(vk::SubgroupScope); }
//+ OpISub
//--- a clock that no device has: cs_6_0
[numthreads(1, 1, 1)]
void main() { vk::ReadClock(vk::WorkgroupScope); } // error: vk::DeviceScope or vk::SubgroupScope
//--- an unknown member of vk: cs_6_0
[numthreads(1, 1, 1)]
void main() { vk::RawBufferLod(0); } // error: did you mean 'RawBufferLoad'
