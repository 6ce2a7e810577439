header_dir = get_option('includedir') / api_name

subdir('ir')

umber_includes = include_directories('.', 'ir', 'core')

libumber = shared_library(api_name, ir_sources, ir_generated_headers,
  include_directories: umber_includes,
  dependencies: [gobject_dep, math_dep],
  gnu_symbol_visibility: 'hidden',
  link_args: cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions'),
  version: '0.0.0',
  install: true,
)

umber_dep = declare_dependency(
  link_with: libumber,
  include_directories: umber_includes,
  sources: ir_generated_headers,
  dependencies: [gio_dep],
)
