playground_modules = '''
import gi, OpenGL
for name, version in ("Gtk", "4.0"), ("Adw", "1"), ("GtkSource", "5"):
    gi.require_version(name, version)
'''

# Debian's PyGObject serves the system's Python, which need not be the first on the path.
playground_python = ''
foreach candidate : [python, find_program('/usr/bin/python3', required: false)]
  if candidate.found() and run_command(candidate, '-c', playground_modules, check: false).returncode() == 0
    playground_python = candidate.full_path()
    break
  endif
endforeach

have_playground = get_option('playground').require(playground_python != '',
  error_message: 'it needs PyGObject, PyOpenGL, GTK 4, libadwaita and GtkSourceView 5',
).allowed()

if not have_playground
  subdir_done()
endif

playground_dir = get_option('datadir') / api_name / 'playground'
playground_bindir = prefix / get_option('bindir')

install_subdir('umber_playground', install_dir: playground_dir, exclude_directories: '__pycache__')
install_man('umber-playground.1')
install_data('org.umber.Playground.desktop', install_dir: get_option('datadir') / 'applications')
install_data('umber_playground/icons/org.umber.Playground.svg',
  install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps',
)

configure_file(
  input: 'umber-playground.in',
  output: 'umber-playground',
  configuration: {
    'PYTHON': playground_python,
    'PACKAGES': run_command(relative_path, prefix / playground_dir, playground_bindir, check: true).stdout(),
    'LIBRARIES': run_command(relative_path, library_dir, playground_bindir, check: true).stdout(),
  },
  install_dir: get_option('bindir'),
  install_mode: 'rwxr-xr-x',
)

meson.add_devenv({'PYTHONPATH': meson.current_source_dir()}, method: 'prepend')
