executors = ['interpreter'] + (get_variable('have_cpu', false) ? ['cpu'] : [])

api_test = executable('test-api',
  'api/bounds.c',
  'api/stages.c',
  'api/stopping.c',
  'api/support.c',
  dependencies: umber_dep,
)

foreach executor : executors
  test('execute-api-' + executor, api_test,
    args: executor,
    depends: test_depends,
    env: test_env,
    protocol: 'tap',
    suite: 'execute',
    timeout: 300,
  )
endforeach

vulkan_dep = dependency('vulkan', version: '>= 1.3', required: false)
spirv_val = find_program('spirv-val', required: false)

if not vulkan_dep.found() or not spirv_val.found()
  warning('The execution tests need libvulkan-dev and spirv-tools, and are left out')
  subdir_done()
endif

cases_dir_arg = '-DCASES_DIR="@0@"'.format(meson.current_source_dir() / 'cases')

test('execute-checks',
  executable('test-checks', 'runner/test-checks.c',
    c_args: cases_dir_arg,
    dependencies: cases_dep,
  ),
  env: test_env,
  protocol: 'tap',
  suite: 'execute',
)

epoxy_dep = dependency('epoxy', required: false)
gl_sources = []
if epoxy_dep.found()
  gl_sources = files('runner/gl-bindings.c', 'runner/gl-engine.c', 'runner/gl-objects.c')
else
  warning('The execution tests need libepoxy-dev for OpenGL, and leave that out')
endif

engines_dep = declare_dependency(
  link_with: static_library('engines',
    gl_sources,
    'runner/engine.c',
    'runner/executor-draw.c',
    'runner/executor-engine.c',
    'runner/ptx-engine.c',
    'runner/vulkan-descriptors.c',
    'runner/vulkan-device.c',
    'runner/vulkan-draw.c',
    'runner/vulkan-engine.c',
    'runner/vulkan-objects.c',
    'runner/vulkan-rays.c',
    'runner/vulkan-scene.c',
    c_args: [cases_dir_arg] + (epoxy_dep.found() ? ['-DHAVE_GL'] : []),
    dependencies: [cases_dep, epoxy_dep, meagre_dep, vulkan_dep],
  ),
  include_directories: 'runner',
  dependencies: cases_dep,
)

execute_runner = executable('test-execute', 'runner/main.c',
  c_args: cases_dir_arg,
  dependencies: engines_dep,
)

subdir('random')

foreach engine : ['vulkan1.0', 'vulkan1.3', 'lowered'] + executors
  foreach mode : ['O0', 'O', 'folded']
    is_again = engine.startswith('vulkan') or mode == 'folded' or (
      mode == 'O0' and engine != 'interpreter')
    test('execute-@0@-@1@'.format(engine, mode), execute_runner,
      args: ['--keep-going', '-p', '/@0@/@1@'.format(engine, mode)],
      depends: test_depends,
      env: test_env,
      protocol: 'tap',
      suite: ['execute'] + (is_again ? ['again'] : []),
      timeout: 300,
    )
  endforeach
endforeach

foreach run : epoxy_dep.found() ? ['gl4.5/O', 'gl4.5/O0', 'es3.2/O', 'es3.2/O0', 'gl3.3/O', 'es3.0/O0'] : []
  test('execute-' + run.replace('/', '-'), execute_runner,
    args: ['--keep-going', '-p', '/' + run],
    depends: test_depends,
    env: test_env,
    protocol: 'tap',
    suite: ['execute', 'again'],
    timeout: 300,
  )
endforeach

foreach run : ['meagre/O', 'meagre-wide/O0', 'ptxas/O', 'ptxas/O0', 'ptx/O', 'ptx/O0']
  test('execute-' + run.replace('/', '-'), execute_runner,
    args: ['--keep-going', '-p', '/' + run],
    depends: test_depends,
    env: test_env,
    protocol: 'tap',
    suite: ['execute'] + (run.startswith('ptx') ? ['ptx'] : []) + (
      run in ['meagre/O', 'ptx/O'] ? [] : ['again']),
    timeout: 300,
  )
endforeach

foreach run : have_rdna3 ? ['rdna3/O0', 'rdna3/O', 'rdna3-spills/O'] : []
  test('execute-' + run.replace('/', '-'), execute_runner,
    args: ['--keep-going', '-p', '/' + run],
    depends: rdna3_depends,
    env: rdna3_env,
    protocol: 'tap',
    suite: ['execute', 'rdna3'] + (run == 'rdna3/O' ? [] : ['again']),
    timeout: 300,
  )
endforeach
