hlsl_lower_sources = files(
  'bindings.c',
  'lower-access.c',
  'lower-call.c',
  'lower-expression.c',
  'lower-global.c',
  'lower-memory.c',
  'lower-place.c',
  'lower-resource.c',
  'lower-shape.c',
  'lower-statement.c',
  'lower-type.c',
  'lower.c',
)
