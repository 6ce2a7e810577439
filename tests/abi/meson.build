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
