// OpenGL ES 100 as people write it. The stages declare their varyings in different orders.
#version 100
#extension GL_OES_standard_derivatives : enable
#extension GL_EXT_shader_texture_lod : enable
#ifdef GL_ES
precision highp float;
#endif

//! input position rg32f -1.0 -1.0  3.0 -1.0  -1.0 3.0
//! input weight r32f 3*5.0
//! buffer gl_DefaultUniformBlock 2.0 1 _ _  10.0 20.0 30.0 _  7.0 _ _ _  9.0 _ _ _
//! texture texture rgba32f size=2x2 levels=2 4*1.0 4*2.0 4*3.0 4*4.0 4*8.0
//! target color rgba32f size=1
//! draw 3

#ifdef STAGE_vs
attribute vec2 position;
attribute float weight;
varying vec2 uv;
varying mat2 basis;
varying float smooth;

void main()
{
  uv = vec2(0.75, 0.25);
  basis = mat2(1.0, 2.0, 3.0, 4.0);
  smooth = weight;
  gl_Position = vec4(position, 0.0, 1.0);
}
#else
varying float smooth;
varying mat2 basis;
varying vec2 uv;
uniform float gain;
uniform bool enabled;
uniform vec3 tint;
uniform float filter[2];
uniform sampler2D texture;

// Later versions have these built in, with other meanings.
float round(float x) { return x + 100.0; }
mat2 inverse(mat2 m) { return -m; }
int max(int a, int b) { return a + b; }

float fetch(sampler2D sampler) { return texture2D(sampler, uv).x; }

void main()
{
  float uint = 1.0, layout = 2.0;

  gl_FragColor.x = fetch(texture) * gain + texture2DLodEXT(texture, uv, 1.0).x;
  gl_FragColor.y = round(smooth) + inverse(basis)[1][0];
  gl_FragColor.z = enabled ? tint.z + filter[1] + uint + layout : 0.0;
  gl_FragColor.w = float(max(1, 2)) + max(gain, 0.5) + float(__VERSION__);
}
//! expect color ~0.0001 12.0 102.0 42.0 105.0
#endif
