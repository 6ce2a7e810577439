test('passes',
  executable('run-passes', 'run-passes.c',
    c_args: '-DCASES="@0@"'.format(meson.current_source_dir()),
    dependencies: ir_fixture_dep,
  ),
  args: '--keep-going',
  suite: 'passes',
  protocol: 'tap',
  env: test_env,
  depends: test_depends,
  timeout: 120,
)

subdir('lower')
