ir_headers = files(
  'umber-arena.h',
  'umber-attribute.h',
  'umber-builder.h',
  'umber-constant.h',
  'umber-deref.h',
  'umber-divergence.h',
  'umber-enums.h',
  'umber-error.h',
  'umber-evaluate.h',
  'umber-handles.h',
  'umber-layout.h',
  'umber-location.h',
  'umber-module.h',
  'umber-op.h',
  'umber-region.h',
  'umber-type-cache.h',
  'umber-value.h',
)

generate_ops = [python, files('generate-ops.py'), '@INPUT@', '@OUTPUT@']

op_headers = custom_target('op-headers',
  input: 'ops.def',
  output: ['umber-op-enum.h', 'umber-op-builders.h'],
  command: generate_ops,
  install: true,
  install_dir: header_dir,
)

op_sources = custom_target('op-sources',
  input: 'ops.def',
  output: ['umber-op-table.c', 'umber-op-builders.c'],
  command: generate_ops,
)

ir_enums = gnome.mkenums_simple('umber-enum-types',
  sources: ['umber-enums.h', 'umber-attribute.h', 'umber-error.h', 'umber-layout.h'],
  decorator: 'UMBER_AVAILABLE_IN_1_0',
  header_prefix: '#include "umber-version.h"',
  install_header: true,
  install_dir: header_dir,
)

ir_generated_headers = [op_headers, ir_enums[1]]

ir_sources = [op_sources, ir_enums[0]] + files(
  'umber-arena.c',
  'umber-attribute.c',
  'umber-builder.c',
  'umber-constant.c',
  'umber-deref.c',
  'umber-divergence.c',
  'umber-error.c',
  'umber-evaluate.c',
  'umber-layout.c',
  'umber-limits.c',
  'umber-location.c',
  'umber-module.c',
  'umber-op.c',
  'umber-offset-rules.c',
  'umber-op-rules.c',
  'umber-region.c',
  'umber-resource-rules.c',
  'umber-retype.c',
  'umber-type-cache.c',
  'umber-validate.c',
  'umber-value.c',
)
