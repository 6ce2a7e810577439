if cc.get_define('__SIZEOF_INT128__') == ''
  warning('The random HLSL programs need 128-bit integers, and are left out')
  subdir_done()
endif

random_programs = executable('test-random',
  'declarations.c',
  'effects.c',
  'evaluate.c',
  'expressions.c',
  'layout.c',
  'main.c',
  'operations.c',
  'places.c',
  'print.c',
  'simplify.c',
  'statements.c',
  'tree.c',
  'types.c',
  dependencies: engines_dep,
)

# LLVM takes most of the time on the other engines, so the interpreter gets far more programs.
slices = [['interpreter', '--count=150', '--size=24'], ['vulkan1.3', '--count=20', '--size=8']]
if 'cpu' in executors
  slices += [['cpu', '--count=20', '--size=8']]
endif

foreach slice : slices
  test('execute-random-' + slice[0], random_programs,
    args: ['--engine', slice],
    depends: test_depends,
    env: test_env,
    suite: ['execute'] + (slice[0] == 'interpreter' ? [] : ['again']),
    timeout: 300,
  )
endforeach
