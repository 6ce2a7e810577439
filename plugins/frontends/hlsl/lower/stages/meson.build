hlsl_stage_sources = files(
  'port-values.c',
  'port-variables.c',
  'ports.c',
  'semantics.c',
  'stage-interface.c',
  'stage-modes.c',
  'stream.c',
)
