# The checked API: the IR as objects for other languages, where a mistake is an error.

checked_headers = files(
  'umber-ir-builder.h',
  'umber-ir-module.h',
  'umber-ir-type.h',
  'umber-ir-value.h',
)

checked_sources = files(
  'umber-ir-builder.c',
  'umber-ir-edit.c',
  'umber-ir-handle.c',
  'umber-ir-literal.c',
  'umber-ir-module.c',
  'umber-ir-operand.c',
  'umber-ir-region.c',
  'umber-ir-type-cache.c',
  'umber-ir-type.c',
  'umber-ir-value.c',
)
