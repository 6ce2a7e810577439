hlsl_intrinsic_sources = files(
  'bits.c',
  'buffer.c',
  'intrinsic.c',
  'math.c',
  'matrix.c',
  'sync.c',
  'texture.c',
  'wave.c',
)
