#version 450
#extension GL_GOOGLE_include_directive : require
#include "put.inc"
#include "put.inc"

// LANES keeps its default.
//! buffer push 7 -2
//! texture image rgba32f size=1 1.0 2.0 3.0 4.0
//! sampler nearest
layout(local_size_x = 1) in;
layout(push_constant) uniform Push { int a; int b; } push;
layout(constant_id = 0) const int LANES = 3;
layout(set = 0, binding = 3) uniform texture2D image;
uniform sampler nearest;

void main()
{
  vec4 texture = textureLod(sampler2D(image, nearest), vec2(0.5), 0.0);

  put(push.a / push.b);                   //= -3
  put(mod(float(push.a), float(push.b))); //= -1.0
  for (int i = 0; i < LANES; i++)
    put(texture[i]);                      //= 1.0 2.0 3.0
  put(VULKAN);                            //= 100
  put(LINE_IN_INCLUDE);                   //= 9
  put(__LINE__);                          //= 26

  int ends = 1; // This version has splices: \
  ends = 2;
  put(ends);                              //= 1
}
