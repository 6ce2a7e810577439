test('benchmark', python,
  args: ['-B', files('test-benchmark.py')],
  suite: 'benchmark',
  env: test_env,
  depends: test_depends,
  timeout: 120,
)

executable('benchmark-binary', 'benchmark-binary.c', dependencies: umber_dep)
executable('benchmark-library', 'benchmark-library.c', dependencies: umber_dep)
executable('benchmark-server', 'benchmark-server.c', dependencies: umber_dep)
subdir('cpu')
subdir('aco')
subdir('scaling')
