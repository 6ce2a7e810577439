# What a caller learns of a shader's interface, and the packing of values into its blocks.

reflection_headers = files(
  'umber-data-type.h',
  'umber-entry-point.h',
  'umber-packer.h',
  'umber-reflected.h',
  'umber-reflection.h',
  'umber-resource.h',
)

reflection_sources = files(
  'umber-data-type.c',
  'umber-entry-point.c',
  'umber-packer.c',
  'umber-packing.c',
  'umber-reflect.c',
  'umber-reflected.c',
  'umber-reflection.c',
  'umber-resource.c',
)
