#version 450

layout (local_size_x = 4) in;
buffer Data { uint data[]; };

#define BUFFER(name) buffer name##_block { uint name[]; }
#define MAIN void main ()
#define UNIFORMS uniform Uniforms
#define float4 vec4
#define float4x4 mat4
#define id gl_LocalInvocationIndex
#define mul(a, b) ((a) * (b))
#define static
