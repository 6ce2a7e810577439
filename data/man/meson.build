# The page is made by running the command, which a cross build may not be able to do.
manual = []
if meson.is_cross_build()
  subdir_done()
endif

manual = custom_target(
  input: 'umber.1.in',
  output: 'umber.1',
  command: [python, files('write-page.py'), '@INPUT@', umber, have_run ? [] : 'run'],
  depends: helper_programs,
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)

install_symlink('umber-dxc.1', pointing_to: 'umber.1', install_dir: get_option('mandir') / 'man1')
