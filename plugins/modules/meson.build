# Builds each loadable plugin as NAME.so, with its manifest beside it as NAME.json.

plugin_modules = []
modules_by_name = {}

foreach plugin : loadable_plugins
  module = shared_module(plugin['name'], plugin['sources'],
    name_prefix: '',
    include_directories: plugin.get('include_directories', []),
    dependencies: [umber_dep, math_dep, plugin.get('dependencies', [])],
    # A module reads the IR through many small exported functions.
    c_args: cc.get_supported_arguments('-fno-plt'),
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: plugin_dir,
  )

  modules_by_name += {plugin['name']: module}
  plugin_modules += module
  plugin_modules += fs.copyfile(plugin['manifest'][0], plugin['name'] + '.json',
    install: true,
    install_dir: plugin_dir,
  )
endforeach

# What a parent project builds with Umber may run at once, and must find the plugins and pipelines.
runtime_files = []
if meson.is_subproject()
  runtime_files = custom_target(
    output: 'runtime-files.h',
    command: ['touch', '@OUTPUT@'],
    depends: [plugin_modules, stock_pipelines],
  )
endif

meson.override_dependency(api_name,
  declare_dependency(dependencies: umber_dep, sources: runtime_files),
)
