plugin_libraries = []
foreach module : plugin_modules
  if module.full_path().endswith('.so')
    plugin_libraries += module
  endif
endforeach

test('abi', python,
  args: [files('test-abi.py'), libumber, plugin_libraries],
  suite: 'abi',
)

abidw = find_program('abidw', required: false)
if abidw.found()
  test('promises', python,
    args: [files('test-promises.py'), meson.global_build_root(), cc.cmd_array()],
    env: test_env,
    depends: [test_depends, have_introspection ? gir : []],
    suite: ['abi', 'again'],
  )
endif
