test('lowerings', executable('test-lowerings', 'test-lowerings.c', dependencies: umber_dep),
  suite: 'passes',
  protocol: 'tap',
  env: test_env,
  depends: test_depends,
)
