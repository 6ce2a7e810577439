glsl_option = get_option('glsl').disable_auto_if(
  'glsl' in get_option('disabled-plugins') or not get_option('loadable-plugins'),
)

# In the order of linking, for these are static archives on Debian, and of C++.
glslang_deps = [
  dependency('spirv', required: glsl_option),
  dependency('glslang', required: glsl_option),
  cc.find_library('glslang-default-resource-limits', required: glsl_option),
  cc.find_library('stdc++', required: glsl_option),
]

have_glsl = true
foreach dep : glslang_deps
  have_glsl = have_glsl and dep.found()
endforeach

if not have_glsl
  absent_plugins += 'glsl'
  subdir_done()
endif

assert('glsl' not in get_option('static-plugins'),
  'The plugin glsl cannot be linked in: it would bring glslang into every program')

plugins += {
  'name': 'glsl',
  'manifest': files('glsl.json'),
  'sources': files(
    'assemble.c',
    'bridge.c',
    'conditions.c',
    'finish.c',
    'glsl-frontend.c',
    'glslang.c',
    'lines.c',
    'log.c',
    'macros.c',
    'place.c',
    'relabel.c',
    'restart.c',
    'shadertoy.c',
    'sizes.c',
    'tokens.c',
    'uniforms.c',
    'version.c',
  ),
  'dependencies': [
    glslang_deps,
    dependency('threads'),
    # A host may have a glslang of its own.
    declare_dependency(link_args: ['-Wl,--exclude-libs,ALL', '-Wl,--gc-sections']),
  ],
}
