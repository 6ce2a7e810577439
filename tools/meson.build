umber = executable('umber',
  files(
    'batch.c',
    'compile.c',
    'depfile.c',
    'dxc.c',
    'inspect.c',
    'job.c',
    'main.c',
    'manifest.c',
    'output.c',
  ),
  dependencies: [umber_dep, util_dep],
  install: true,
  install_rpath: '$ORIGIN' / run_command(relative_path, library_dir, prefix / get_option('bindir'),
    check: true,
  ).stdout(),
)

install_symlink('umber-dxc', pointing_to: 'umber', install_dir: get_option('bindir'))
