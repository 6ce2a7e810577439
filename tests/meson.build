# One folder a suite. A test that needs the command or a plugin takes `depends: test_depends`.

test_variables = {
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  # GCC 12's runtime misreads a module's thread-local block at some addresses, and then crashes.
  'LSAN_OPTIONS': 'intercept_tls_get_addr=0',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'UMBER_DEBUG': 'validate',
  'UMBER_PLUGIN_PATH': '',
  'UMBER_SKIP': '',
  'UMBER': umber.full_path(),
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
}
test_env = environment(test_variables)

test_depends = [umber, umber_worker, plugin_modules, stock_pipelines]

foreach suite : [
  'threads',
  'unit',
  'core',
  'reflection',
  'preprocess',
  'hlsl',
  'passes',
  'rdna3',
  'execute',
  'spirv',
  'spirv-frontend',
  'glsl',
  'binary',
  'properties',
  'fuzz',
  'codegen',
  'glsl-backend',
  'cpu',
  'amdgpu',
  'limits',
  'introspection',
  'playground',
  'command',
  'templates',
  'server',
  'batch',
  'abi',
  'benchmark',
  'docs',
]
  subdir(suite)
endforeach
