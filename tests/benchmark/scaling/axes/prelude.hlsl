RWStructuredBuffer<uint> data;

#define BUFFER(name) RWStructuredBuffer<uint> name
#define ENTRY(name) [shader ("compute")] [numthreads (4, 1, 1)] void name (uint id : SV_GroupIndex)
#define MAIN ENTRY (main)
#define UNIFORMS cbuffer Uniforms
