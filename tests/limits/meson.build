compile_each = executable('compile-each', 'compile-each.c',
  dependencies: [umber_dep, dependency('threads')],
)

foreach name : ['shapes', 'targets', 'amounts'] + (have_glsl ? ['glsl'] : [])
  test('limits-' + name, python,
    args: ['-B', files('test-limits.py'), compile_each, 'Limits.test_' + name],
    suite: name == 'shapes' ? 'limits' : ['limits', 'again'],
    env: test_env,
    depends: test_depends,
    timeout: 300,
  )
endforeach
