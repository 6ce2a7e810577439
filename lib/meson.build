header_dir = get_option('includedir') / api_name
plugin_dir = get_option('libdir') / api_name / 'plugins'
dl_dep = dependency('dl')

subdir('delay')
subdir('ir')
subdir('util')
subdir('core')
subdir('reflection')
subdir('execution')
subdir('checked')
subdir('codegen')

# Installed files find one another by relative paths, so that the tree can be moved.
relative_path = [python, '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]), end="")']
prefix = get_option('prefix')
library_dir = prefix / get_option('libdir')

config = configuration_data()
config.set_quoted('UMBER_VERSION', meson.project_version())
config.set_quoted('UMBER_PLUGIN_DIR', api_name / 'plugins')
config.set_quoted('UMBER_PIPELINE_DIR',
  run_command(relative_path, prefix / pipeline_dir, library_dir, check: true).stdout(),
)
config.set_quoted('UMBER_WORKER', api_name / 'umber-worker')
config.set_quoted('UMBER_BUILD_WORKER', '../tools/umber-worker')
config.set_quoted('UMBER_BUILD_MARKER', 'umber-config.h')
config.set_quoted('UMBER_BUILD_PLUGIN_DIR', '../plugins/modules')
config.set_quoted('UMBER_BUILD_PIPELINE_DIR', '../data/pipelines')
configure_file(output: 'umber-config.h', configuration: config)

headers_dep = declare_dependency(
  include_directories: include_directories('.', 'ir', 'core', 'reflection', 'execution', 'checked',
    'service', 'service/batch', 'service/cache', 'service/server',
  ),
  sources: [ir_generated_headers, core_enums[1]],
  dependencies: [gio_dep.partial_dependency(compile_args: true, includes: true), gobject_dep],
)

subdir('service')

# Each static plugin becomes one object in which only its entry point is global, so that its names
# are as much its own as in a module.
static_plugin_objects = []
static_plugin_deps = []

foreach plugin : static_plugins
  name = 'plugin-' + plugin['name']
  static_plugin_deps += plugin.get('dependencies', [])

  archive = static_library(name, plugin['sources'],
    include_directories: plugin.get('include_directories', []),
    dependencies: [headers_dep, plugin.get('dependencies', [])],
    c_args: ['-include', 'umber-static-plugin.h'],
    gnu_symbol_visibility: 'hidden',
    override_options: 'b_lto=false',
  )
  joined = custom_target(
    input: archive,
    output: name + '-joined.o',
    command: [cc.cmd_array(), '-r', '-nostdlib', '-o', '@OUTPUT@', '-Wl,--whole-archive', '@INPUT@'],
  )
  static_plugin_objects += custom_target(
    input: joined,
    output: name + '.o',
    command: [find_program('objcopy'), '--localize-hidden', '@INPUT@', '@OUTPUT@'],
  )
endforeach

# What a plain compile never runs comes last, and so lies on pages that it never touches.
libumber = shared_library(api_name, static_plugin_objects, bundled_plugin_table,
  bundled_pipeline_table, core_enums[0], ir_sources, core_sources, reflection_sources,
  execution_sources, checked_sources, codegen_sources,
  link_whole: service_library,
  dependencies: [headers_dep, util_dep, delayed_dep, math_dep, dl_dep, static_plugin_deps],
  gnu_symbol_visibility: 'hidden',
  link_args: cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions'),
  version: '0.0.0',
  install: true,
)

umber_dep = declare_dependency(link_with: libumber, dependencies: [headers_dep, gio_dep])

install_headers('umber.h', 'umber-codegen.h', 'umber-plugin.h', 'umber-version.h', ir_headers,
  core_headers, core_c_headers, reflection_headers, execution_headers, execution_c_headers,
  checked_headers, service_headers,
  subdir: api_name,
)

import('pkgconfig').generate(
  name: 'Umber',
  description: 'A shader compiler library',
  filebase: api_name,
  libraries: ['-L${libdir}', '-l' + api_name],
  requires: 'gio-2.0',
  subdirs: api_name,
  variables: {
    'bindir': '${prefix}' / get_option('bindir'),
    'plugindir': '${libdir}' / api_name / 'plugins',
  },
)
