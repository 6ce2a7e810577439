cpu_option = get_option('cpu').disable_auto_if(
  'cpu' in get_option('disabled-plugins') or not get_option('loadable-plugins'),
)

# Meson's own dependency('llvm') wants a C++ compiler, which the C API does not need.
llvm_config = find_program('llvm-config-15', 'llvm-config15', 'llvm-config',
  version: '>= 15',
  required: cpu_option,
)

have_cpu = llvm_config.found()
if have_cpu
  llvm_includes = run_command(llvm_config, '--includedir', check: true).stdout().strip()
  have_cpu = cc.has_header('llvm-c/LLJIT.h', args: '-I' + llvm_includes, required: cpu_option)
endif

if not have_cpu
  absent_plugins += 'cpu'
  subdir_done()
endif

assert('cpu' not in get_option('static-plugins'),
  'The plugin cpu cannot be linked in: it would bring LLVM into every program')

llvm_dep = declare_dependency(
  compile_args: ['-isystem', llvm_includes],
  link_args: run_command(llvm_config, '--link-shared', '--ldflags', '--libs',
                         check: true).stdout().split(),
)

plugins += {
  'name': 'cpu',
  'manifest': files('cpu.json'),
  'sources': files(
    'accesses.c',
    'arithmetic.c',
    'atomics.c',
    'backend.c',
    'barriers.c',
    'blocks.c',
    'builtins.c',
    'code.c',
    'executable.c',
    'flow.c',
    'images.c',
    'kernel.c',
    'lanes.c',
    'machine.c',
    'maths.c',
    'packing.c',
    'places.c',
    'progressions.c',
    'rounds.c',
    'sampling.c',
    'services.c',
    'survey.c',
    'texels.c',
    'values.c',
    'variables.c',
    'waves.c',
  ),
  'dependencies': [llvm_dep],
}
