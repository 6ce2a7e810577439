project('umber', 'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

api_version = '1.0'
api_name = 'umber-' + api_version

fs = import('fs')
gnome = import('gnome')
cc = meson.get_compiler('c')
python = find_program('python3')

gobject_dep = dependency('gobject-2.0', version: '>= 2.74')
gio_dep = dependency('gio-2.0', version: '>= 2.74')
gmodule_dep = dependency('gmodule-no-export-2.0')
json_dep = dependency('json-glib-1.0', version: '>= 1.6')
math_dep = cc.find_library('m', required: false)

add_project_arguments(
  '-DG_LOG_DOMAIN="Umber"',
  cc.get_supported_arguments(
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wvla',
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
    # Constants must fold to the same bits on every host.
    '-ffp-contract=off',
    '-fno-semantic-interposition',
  ),
  language: 'c',
)

# A small compile is mostly the loading of libraries, and these leave fewer pages to map and touch.
# Imports stay lazy, since a run calls few of them.
add_project_link_arguments(
  cc.get_supported_link_arguments('-Wl,-z,noseparate-code', '-Wl,-z,pack-relative-relocs'),
  language: 'c',
)

# The cache tells one build of the library or of a plugin from another by this.
add_project_link_arguments(cc.get_supported_link_arguments('-Wl,--build-id'), language: 'c')

# Plugins are declared first, since the library may have some linked in.
subdir('plugins')
subdir('data/pipelines')
subdir('lib')
subdir('plugins/modules')
subdir('data')
subdir('tools')
subdir('data/man')
subdir('introspection')

tests = get_option('tests').disable_auto_if(meson.is_subproject()).require(have_every_plugin,
  error_message: 'they need every plugin',
)
if tests.allowed()
  subdir('tests')
endif
