project('application', 'c')

# An installed Umber, or else the one in subprojects/umber. The dependency must come first.
umber_dep = dependency('umber-1.0', fallback: 'umber')
umber = find_program('umber')

executable('compile-shader', 'compile-shader.c', dependencies: umber_dep, install: true)

custom_target(
  input: 'tint.frag.hlsl',
  output: 'tint.frag.spv',
  command: [umber, 'compile', '@INPUT@', '-o', '@OUTPUT@'],
  install: true,
  install_dir: get_option('datadir') / 'application',
)
