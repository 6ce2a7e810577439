test('benchmark', python,
  args: ['-B', files('test-benchmark.py')],
  suite: 'benchmark',
  env: test_env,
  depends: test_depends,
  timeout: 120,
)
