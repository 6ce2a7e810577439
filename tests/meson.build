# One folder a suite. A test that needs the command or a plugin takes `depends: test_depends`.

test_env = environment({
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'UMBER_DEBUG': 'validate',
  'UMBER_PLUGIN_PATH': '',
  'UMBER_SKIP': '',
  'UMBER': umber.full_path(),
})

test_depends = [umber, plugin_modules, stock_pipelines]

foreach suite : [
  'unit',
  'core',
  'preprocess',
  'execute',
  'spirv',
  'passes',
]
  subdir(suite)
endforeach
