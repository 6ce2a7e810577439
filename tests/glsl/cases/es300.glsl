#version 300 es
precision highp float;

//! buffer material 3.0 _ _ _  1.0 2.0 _ _  3.0 4.0 _ _
//! target first rgba32f size=1
//! target second rgba32i size=1
//! draw 3x2

#ifdef STAGE_vs
flat out int instance;
out float buffer;

void main()
{
  instance = gl_InstanceID;
  buffer = 6.0;
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
#else
in float buffer;
flat in int instance;
uniform Material { float scale; mat2 turn; } material;
layout(location = 1) out highp ivec4 second;
layout(location = 0) out vec4 first;

int bitCount(int x) { return -x; }

void main()
{
  first = vec4(material.turn * vec2(1.0, 10.0), material.scale, buffer);
  second = ivec4(instance, bitCount(7), __VERSION__, __LINE__);
}
//! expect first ~0.0001 31.0 42.0 3.0 6.0
//! expect second 1 -7 300 31
#endif
