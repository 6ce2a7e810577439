if not find_program('spirv-as', required: false).found()
  warning('The tests of the SPIR-V front end need spirv-tools, and are left out')
  subdir_done()
endif

damage = executable('damage', 'damage.c', dependencies: umber_dep)

test('spirv-frontend', python,
  args: [
    '-B', files('test-cases.py'), damage, is_variable('execute_runner') ? execute_runner : [],
  ],
  depends: test_depends,
  env: test_env,
  protocol: 'tap',
  suite: 'spirv-frontend',
  timeout: 600,
)
