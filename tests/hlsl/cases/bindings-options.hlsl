//--- listed registers: ps_6_0 --set hlsl.register-bindings=t5:0:1:2,s5:1:3:4,u0:0:8:9,t5:0:6:2 --set hlsl.globals-set=7 --set hlsl.globals-binding=0
Texture2D picture : register(t5);
SamplerState nearest : register(s5, space1);
[[vk::counter_binding(2)]] AppendStructuredBuffer<float> list : register(u0);
float loose;
float4 main() : SV_Target { list.Append(loose); return 0; }
//: picture set=2 binding=6
//: nearest set=4 binding=3
//: list set=9 binding=8
//: counter.var.list set=9 binding=2
//: $Globals set=7 binding=0
//--- the list must be whole: ps_6_6 --set hlsl.register-bindings=u0:0:0:0
Texture2D bare; // error: 'bare' needs a register
Texture2D other : register(t0, space3); // error: add -fvk-bind-register t0 3 BINDING SET
AppendStructuredBuffer<float> list : register(u0); // error: needs a vk::counter_binding
float loose; // error: need -fvk-bind-globals
float4 main() : SV_Target { list.Append(loose); return 0; }
//--- a binding for each element: ps_6_0 --set hlsl.binding-per-element=true
Texture2D wide[2][2];
Texture2D stated : register(t3);
Texture2D narrow[3];
Texture2D unbounded[];
SamplerState last;
float4 main() : SV_Target { return 0; }
//: wide binding=4
//: narrow binding=0
//: unbounded binding=8
//: last binding=9
//--- counters are not shifted: cs_6_0 --set hlsl.auto-shift-bindings=true --set hlsl.binding-shifts=u:10:0,b:20:0 --set hlsl.globals-binding=3
AppendStructuredBuffer<float> list;
float loose;
[numthreads(1, 1, 1)] void main() { list.Append(loose); }
//: list binding=10
//: counter.var.list binding=0
//: $Globals binding=23
//--- a combined sampler is shifted as its texture is: ps_6_0 --set hlsl.binding-shifts=t:10:0,s:20:0
[[vk::combinedImageSampler]] Texture2D picture : register(t1);
[[vk::combinedImageSampler]] SamplerState paired : register(s1);
SamplerState alone : register(s1);
float4 main() : SV_Target { return picture.Sample(paired, 0); }
//: picture binding=11
//: alone binding=21
//--- combined with nothing: ps_6_0
[[vk::combinedImageSampler]] Texture2D picture : register(t1); // error: no sampler with
SamplerState plain : register(s1);
[[vk::combinedImageSampler]] SamplerState apart : register(s2); // error: no texture with
float4 main() : SV_Target { return 0; }
//--- a cbuffer's register is not for its resources: ps_6_0
cbuffer Mixed : register(b0) { float data; Texture2D inside; }
cbuffer Empty : register(b5) { SamplerState only; }
float4 main() : SV_Target { return data; }
//: Mixed binding=0
//: inside binding=1
//: only binding=2
//--- heaps take the first free numbers of set 0: ps_6_6 --set hlsl.default-set=4
Texture2D stated : register(t1, space0);
float4 main() : SV_Target
{
  SamplerState nearest = SamplerDescriptorHeap[0];
  Texture2D picture = ResourceDescriptorHeap[1];
  RWStructuredBuffer<uint> list = ResourceDescriptorHeap[2];
  return picture.Sample(nearest, 0) + list.IncrementCounter();
}
//: ResourceDescriptorHeap set=0 binding=0
//: SamplerDescriptorHeap set=0 binding=2
//: counter.var.ResourceDescriptorHeap set=0 binding=3
//--- a placed heap keeps its number, used or not: ps_6_6 --set hlsl.heap-bindings=counter:0:0,sampler:5:6
Texture2D picture;
float4 main() : SV_Target
{
  SamplerState nearest = SamplerDescriptorHeap[0];
  return picture.Sample(nearest, 0);
}
//: picture set=0 binding=1
//: SamplerDescriptorHeap set=6 binding=5
