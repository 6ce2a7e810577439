if cc.get_define('__SIZEOF_INT128__') == ''
  subdir_done()
endif

random_hlsl = executable('test-random',
  'declarations.c',
  'evaluate.c',
  'expressions.c',
  'main.c',
  'operations.c',
  'places.c',
  'print.c',
  'statements.c',
  'tree.c',
  dependencies: engines_dep,
)
