//--- stated ones first, then the first free number: ps_6_0
Texture2D unplaced;
[[vk::binding(0)]] Texture2D attributed : register(t7, space3);
Texture2D registered : register(t2);
float loose;
SamplerState spaced : register(space1);
[[vk::binding(4, 5)]] SamplerState both;
cbuffer Late { float late; }
float4 main() : SV_Target { return late; }
//: attributed set=0 binding=0 used=false
//: registered set=0 binding=2
//: unplaced set=0 binding=1
//: $Globals set=0 binding=3
//: spaced set=1 binding=0
//: both set=5 binding=4
//: Late set=0 binding=4 used=true
//--- shifts: ps_6_0 --set hlsl.binding-shifts=t:10:0,t:20:all,s:5:1 --set hlsl.default-set=2
Texture2D a : register(t1, space0);
Texture2D b : register(t1);
SamplerState c : register(s1, space1);
SamplerState d : register(s1, space0);
Texture2D e;
float4 main() : SV_Target { return 0; }
//: a set=0 binding=11
//: b set=2 binding=21
//: c set=1 binding=6
//: d set=0 binding=1
//: e set=2 binding=0
//--- shifts without registers: ps_6_0 --set hlsl.binding-shifts=t:10:0 --set hlsl.auto-shift-bindings=true
Texture2D a, b;
SamplerState c;
float4 main() : SV_Target { return 0; }
//: a binding=10
//: b binding=11
//: c binding=0
//--- the loose globals can be placed: ps_6_0 --set hlsl.globals-set=1 --set hlsl.globals-binding=7
float x : register(c10);
float y;
float z : register(c1);
float4 main() : SV_Target { return x + y + z; }
//: $Globals set=1 binding=7
//: $Globals.x offset=160
//: $Globals.y offset=164
//: $Globals.z offset=16
//--- a counter exists once it is used: cs_6_0
RWStructuredBuffer<uint> idle, counted;
AppendStructuredBuffer<uint> queue;
[[vk::binding(8, 1), vk::counter_binding(9)]] RWStructuredBuffer<uint> placed;
[numthreads(1, 1, 1)] void main() { idle[0] = counted.IncrementCounter() + placed.DecrementCounter(); }
//: queue binding=2
//: counter.var.queue binding=3
//: counter.var.counted binding=4 used=true
//: counter.var.placed set=1 binding=9
//- counter_var_idle
//--- a register for one stage: ps_6_0
Texture2D t : register(vs, t1) : register(ps_5_0, t2);
float4 main() : SV_Target { return 0; }
//: t binding=2
//--- misplaced attributes: ps_6_0
Texture2D a : register(u0); // error: a Texture2D takes a 't' register, not a 'u' one
[[vk::binding(1)]] float b; // error: applies only to a resource or a cbuffer
[[vk::push_constant]] float c; // error: applies only to one global struct
[[vk::constant_id(0)]] const int d; // error: needs a constant as its default
[[vk::location(0)]] Texture2D e; // error: 'vk::location' does not apply here
[[vk::bindng(0)]] Texture2D f; // error: did you mean 'binding'?
[[vk::binding(0, 1, 2)]] Texture2D g; // error: takes 1 to 2 arguments
float h : packoffset(c0); // error: packoffset applies only in a cbuffer
[unrol] void i() { } // warning: did you mean 'unroll'?
//--- offsets that overlap: ps_6_0
cbuffer C // error: 'b' at offset 8 overlaps 'a'
{
  float4 a : packoffset(c0);
  float b : packoffset(c0.z);
}
float4 main() : SV_Target { return a + b; }
//--- formats: cs_6_0
RWTexture2D<float2> guessed;
[[vk::image_format("rgba8")]] RWTexture2D<float4> stated;
void clear(RWTexture2D<float4> image) { image[uint2(0, 0)] = 0; }
[numthreads(1, 1, 1)] void main() { guessed[uint2(0, 0)] = 0; clear(stated); }
//+ 2 Rg32f
//+ 2 Rgba8
//--- wrong formats: cs_6_0
[[vk::image_format("rgba9")]] RWTexture2D<float4> a; // error: did you mean 'rgba8'?
[[vk::image_format("r32ui")]] RWTexture2D<float> b; // error: does not hold this type of texel
[numthreads(1, 1, 1)] void main() { }
//--- the parts of a struct take bindings in a row: ps_6_0
struct Material { Texture2D maps[2]; SamplerState filter; };
Texture2D fixed : register(t1);
Material loose;
Material placed[2] : register(t10);
float4 main() : SV_Target { return placed[1].maps[0].Sample(loose.filter, 0.5); }
//: loose.maps binding=2
//: loose.filter binding=4
//: placed[1].maps binding=13 used=true
//--- a tail that Direct3D uses and SPIR-V has not: ps_6_0 --set hlsl.layout=dx
cbuffer C { row_major float3x2 m; float u; } // error: 'u' at offset 40 overlaps 'm'
float4 main() : SV_Target { return m[0][0] + u; }
//--- a wait on coherent memory stays: cs_6_0
globallycoherent RWStructuredBuffer<uint> flags;
[numthreads(1, 1, 1)] void main() { while (flags[0] == 0) { } flags[2] = flags[1]; }
//+ OpLoopMerge
