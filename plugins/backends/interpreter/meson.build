plugins += {
  'name': 'interpreter',
  'manifest': files('interpreter.json'),
  'sources': files(
    'accesses.c',
    'arithmetic.c',
    'backend.c',
    'bindings.c',
    'composites.c',
    'executable.c',
    'geometry.c',
    'machine.c',
    'memory.c',
    'program.c',
    'steps.c',
    'variables.c',
    'waves.c',
  ),
}
