test_plugin_dir = meson.current_build_dir()
test_plugins = []

foreach name : ['future', 'probe']
  test_plugins += [
    shared_module(name, name + '.c',
      name_prefix: '',
      dependencies: umber_dep,
      gnu_symbol_visibility: 'hidden',
    ),
    fs.copyfile(name + '.json'),
  ]
endforeach

core_support_dep = declare_dependency(
  sources: 'support.c',
  compile_args: '-DTEST_PLUGIN_DIR="@0@"'.format(test_plugin_dir),
  dependencies: [umber_dep, dl_dep],
)

foreach name : ['compile', 'context', 'pipeline', 'registry']
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: core_support_dep),
    suite: 'core',
    protocol: 'tap',
    env: test_env,
    depends: [test_depends, test_plugins],
    timeout: 120,
  )
endforeach
