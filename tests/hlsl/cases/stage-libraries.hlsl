//--- each shader has its interface, and -E picks nothing: lib_6_6 -E b --set hlsl.entry-point-name=other
RWBuffer<uint> results;
uint lane() { return WaveGetLaneIndex(); }
[shader("compute")] [numthreads(2, 1, 1)] void a(uint i : SV_GroupIndex) { results[i] = lane(); }
[shader("pixel")] uint b(uint first : A) : SV_Target { return first + lane(); }
[shader("vertex")] float4 c(float second : A) : SV_Position { return second; }
[numthreads(1, 1, 1)] void plain() { }
//: a stage=compute
//: other stage=fragment
//: c stage=vertex
//: first location=0
//: second location=0
//- "plain"
//--- the payload is written where it lies: lib_6_3 --set spirv.target-env=vulkan1.2
struct Payload { float a; float b; };
[shader("anyhit")] void hit(inout Payload p, BuiltInTriangleIntersectionAttributes at)
{
  p.b = at.barycentrics.x;
  IgnoreHit();
}
//: hit stage=any-hit
//+ OpAccessChain %_ptr_IncomingRayPayload
//+ OpVariable %_ptr_HitAttribute
//- OpLoad %Payload
//--- parameters of ray shaders: lib_6_3
struct S { float a; };
struct T { Texture2D t; };
[shader("raygeneration")] void a(S s) { } // error: must take no parameters
[shader("intersection")] int b() { return 0; } // error: must return void
[shader("miss")] void c(S s) { } // error: the payload must be an inout parameter
[shader("miss")] void d(inout float4 v) { } // error: the payload must be a struct
[shader("closesthit")] void e(inout S s) { } // error: a payload and the hit's attributes
[shader("anyhit")] void f(inout S s, out S t) { t = s; } // error: the attributes must be an in parameter
[shader("callable")] void g(inout T t) { } // error: the data must be a struct without resources
//--- stages: lib_6_8
[shader("node")] void a() { } // error: node shaders and work graphs are not supported
[shader("closest_hit")] void b() { } // error: did you mean 'closesthit'?
[shader("pixel")] // error: the stage of 'c' is 'vertex'
[shader("vertex")] void c() { }
//--- the profile's stage and the attribute's: ps_6_0
[shader("vertex")] void main() { } // error: the stage of 'main' is 'pixel', so it cannot be 'vertex'
//--- another shader in the file does no harm: ps_6_0
[shader("node")] void other() { }
export void exported() { }
[shader("pixel")] void main() { }
//- Linkage
//--- one name twice: lib_6_3
export void f(int a) { } // note: it is here
export void f(float a) { } // error: the library already has a 'f'
//--- nothing: lib_6_3
void main() { }
// error: the library is empty
//--- a shader without a body: lib_6_3
[shader("pixel")] void main(); // error: never defined
//--- exports take no resources: lib_6_3
export float f(Texture2D<float> t) { return t[uint2(0, 0)]; } // error: that take resources
