#version 120

//! input position rg32f -1.0 -1.0  3.0 -1.0  -1.0 3.0
//! buffer gl_DefaultUniformBlock -3
//! texture depth d32f size=1 less 0.5
//! texture image rgba32f size=2x1 4*1.0 4*2.0
//! target first rgba32f size=1
//! target second rgba32f size=1
//! target third rgba32f size=1
//! draw 3

#ifdef STAGE_vs
attribute vec2 position;

void main() { gl_Position = vec4(position, 0.0, 1.0); }
#else
uniform int count;
uniform sampler2DShadow depth;
uniform sampler2D image;

const float least = min(1, 2) / 4;

void main()
{
  float ends = 1.0; // This version has no splices: \
  ends = 2.0;

  // These functions take only floats, so nothing here divides integers.
  gl_FragData[0] = vec4(abs(count) / 2, max(count, 1) / 4, least, ends);
  gl_FragData[1] = shadow2D(depth, vec3(0.5, 0.5, 0.25)) + 2.0 * shadow2D(depth, vec3(0.5, 0.5, 0.75));
#line 500 7
  gl_FragData[2] = vec4(texture2DProj(image, vec3(3.0, 1.0, 4.0)).x, __VERSION__, __LINE__, __FILE__);
}
//! expect first 1.5 0.25 0.25 2.0
//! expect second 1.0 1.0 1.0 3.0
//! expect third 2.0 120.0 501.0 7.0
#endif
