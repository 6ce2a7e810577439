// Without a #version, old and new words mix.

//! buffer gl_DefaultUniformBlock 0.5
//! texture image rgba32f size=1 1.0 2.0 3.0 4.0
//! target color rgba32f size=1
//! draw 3

#ifdef STAGE_vs
varying float sample;

void main()
{
  sample = 8.0;
  gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
}
#else
precision highp float;
in float sample;
uniform float time;
uniform sampler2D image;

float tanh(float x) { return x * 2.0; }

void main()
{
  gl_FragColor = texture2D(image, vec2(0.5)) + texture(image, vec2(0.5)) * tanh(time) + sample;
}
//! expect color ~0.0001 10.0 12.0 14.0 16.0
#endif
