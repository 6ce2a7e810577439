algebra_tables = custom_target(
  input: ['generate-rules.py', 'algebra.rules', meson.project_source_root() / 'lib/ir/ops.def'],
  output: 'algebra-tables.h',
  command: [python, '@INPUT@', '@OUTPUT@'],
)

plugins += {
  'name': 'optimize',
  'manifest': files('optimize.json'),
  'include_directories': include_directories('.'),
  'sources': [algebra_tables] + files(
    'copier.c',
    'dead-code.c',
    'fold.c',
    'inline.c',
    'jumps.c',
    'legalize-resources.c',
    'legalize.c',
    'plugin.c',
    'promote-survey.c',
    'promote-variables.c',
    'share-values.c',
    'simplify-algebra.c',
    'simplify-branches.c',
    'simplify-composites.c',
    'simplify-exits.c',
    'simplify-receivers.c',
    'simplify.c',
    'split-variables.c',
    'strip.c',
    'tree.c',
    'unroll.c',
  ),
}
