command_env = test_env
command_env.set('TEST_PLUGIN_DIR', test_plugin_dir)
command_env.set('FAULTY_PLUGIN_DIR', meson.current_build_dir())
command_env.set('DELAYS_LOADING', delay.allowed().to_string())

faulty_plugin = [
  shared_module('faulty', 'faulty.c',
    name_prefix: '',
    dependencies: umber_dep,
    gnu_symbol_visibility: 'hidden',
  ),
  fs.copyfile('faulty.json'),
]

foreach name : have_run ? ['run', 'ptx'] : []
  test('command-' + name, python,
    args: ['-B', files('test-' + name + '.py')],
    suite: 'command',
    env: command_env,
    depends: [test_depends, test_plugins, umber_run],
    timeout: 300,
  )
endforeach

foreach name : [
  'check-backend', 'compile', 'dxc', 'dxc-outputs', 'reflection', 'saved-files', 'specialize',
  'start', 'stats',
]
  test('command-' + name, python,
    args: ['-B', files('test-' + name + '.py')],
    suite: 'command',
    env: command_env,
    depends: [test_depends, test_plugins, faulty_plugin, umber_check_backend],
    timeout: 300,
  )
endforeach

# Both spend their time in other programs.
foreach name, file : {'manual': manual, 'completion': completion}
  test('command-' + name, python,
    args: ['-B', files('test-' + name + '.py'), file],
    suite: ['command', 'again'],
    env: test_env,
    depends: [test_depends, helper_programs],
  )
endforeach

test('command-installed', python,
  args: [
    '-B',
    files('test-installed.py'),
    find_program('meson').full_path(),
    meson.global_build_root(),
    meson.project_source_root() / 'docs',
    get_option('b_sanitize'),
    get_variable('gi_python', 'none'),
    cc.cmd_array(),
  ],
  suite: 'command',
  env: test_env,
  depends: [test_depends, manual, get_variable('gir', [])],
  timeout: 300,
)
