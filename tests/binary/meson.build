binary_fixture = static_library('binary-fixture', 'binary-fixture.c', binary_format_sources,
  include_directories: binary_format_includes,
  dependencies: ir_fixture_dep,
)

binary_env = test_env
binary_env.set('G_TEST_SRCDIR', meson.current_source_dir())

foreach name : ['binary', 'binary-errors']
  test(name,
    executable('test-' + name, 'test-' + name + '.c',
      link_with: binary_fixture,
      include_directories: binary_format_includes,
      dependencies: ir_fixture_dep,
    ),
    suite: 'binary',
    protocol: 'tap',
    env: binary_env,
    timeout: 120,
  )
endforeach

test('binary-command', python,
  args: ['-B', files('test-command.py')],
  suite: 'binary',
  env: test_env,
  depends: test_depends,
  timeout: 120,
)
