# A plugin's own meson.build only declares it, and may build nothing but generated sources:
#
#   plugins += {
#     'name': 'acme',                        # as in the manifest and UMBER_DEFINE_PLUGIN()
#     'manifest': files('acme.json'),
#     'sources': files('acme.c') + [generated],
#     'include_directories': include_directories('.'),   # optional
#     'dependencies': [acme_dep],                        # optional; Umber and libm are implied
#   }
#
# Its manifest lists its features, so that a compile opens only the modules that it uses:
#
#   {
#     "version": 1,
#     "name": "acme",
#     "features": [
#       {"name": "acme", "kind": "backend", "summary": "Acme code", "extensions": ["acme"]},
#       {"name": "lower-blend", "kind": "pass", "summary": "Expand blends", "lowers": ["mix"]}
#     ]
#   }
#
# The kinds are frontend, pass, backend and serializer. A front end with "default": true gets the
# sources whose extension no feature claims.

plugins = []
absent_plugins = [] # optional ones that are not built
have_every_plugin = get_option('loadable-plugins') and get_option('disabled-plugins') == []

foreach folder : [
  'backends/amdgpu',
  'backends/cpu',
  'backends/glsl',
  'backends/interpreter',
  'backends/ptx',
  'backends/spirv',
  'frontends/glsl',
  'frontends/hlsl',
  'frontends/spirv',
  'passes/lower',
  'passes/optimize',
  'serializers/binary',
  'serializers/text',
]
  subdir(folder)
endforeach

plugin_names = absent_plugins
static_plugins = []
loadable_plugins = []

foreach plugin : plugins
  plugin_names += plugin['name']
  if plugin['name'] in get_option('disabled-plugins')
    continue
  elif plugin['name'] in get_option('static-plugins')
    static_plugins += plugin
  elif get_option('loadable-plugins')
    loadable_plugins += plugin
  endif
endforeach

foreach name : get_option('static-plugins') + get_option('disabled-plugins')
  assert(name in plugin_names, 'No plugin is called @0@: try @1@'.format(name, plugin_names))
endforeach
