installed_rpath = '$ORIGIN' / run_command(relative_path, library_dir, prefix / get_option('bindir'),
  check: true,
).stdout()

# Meson pads a short run path with "XXX", which the loader would search in the current folder. This
# is the build tree's path again, as long as it takes; the loader drops what is given twice.
long_build_rpath = '$ORIGIN/../lib' + run_command(
  python, '-c', 'import sys; print("/" * len(sys.argv[1]), end="")', installed_rpath,
  check: true,
).stdout()

grammar_folder = dependency('SPIRV-Headers').get_variable('includedir') / 'spirv/unified1'
spirv_grammar = custom_target('spirv-grammar',
  output: 'spirv-grammar.h',
  command: [python, files('generate-grammar.py'), grammar_folder, '@OUTPUT@'],
  depend_files: grammar_folder / 'spirv.core.grammar.json',
)

templates = custom_target('templates',
  input: template_files,
  output: 'templates.h',
  command: [python, files('embed-templates.py'), template_dir, '@INPUT@'],
  capture: true,
)

command_sources = files('command.c', 'message.c')
runner_dir = get_option('libexecdir') / api_name

umber = executable('umber',
  files(
    'batch.c',
    'cache.c',
    'compile.c',
    'dxc/dxc.c',
    'dxc/flags.c',
    'dxc/options.c',
    'dxc/response-file.c',
    'dxc/words.c',
    'header.c',
    'helpers.c',
    'inspect.c',
    'job.c',
    'main.c',
    'new-plugin.c',
    'progress.c',
    'serve.c',
    'spirv-listing.c',
    'stats.c',
  ),
  output_sources,
  command_sources,
  spirv_grammar,
  templates,
  runtime_files,
  c_args: '-DINSTALLED_HELPERS="@0@"'.format(
    run_command(relative_path, prefix / runner_dir, prefix / get_option('bindir'), check: true).stdout(),
  ),
  link_with: libumber,
  # Symbols are looked for in this order, and most that a start needs are in libc and GLib.
  dependencies: [
    cc.find_library('c'), dependency('glib-2.0'), gobject_dep, headers_dep, util_dep,
    dependency('SPIRV-Headers'),
  ],
  install: true,
  install_rpath: installed_rpath,
  build_rpath: long_build_rpath,
)

meson.override_find_program('umber', umber)
install_symlink('umber-dxc', pointing_to: 'umber', install_dir: get_option('bindir'))

umber_worker = executable('umber-worker', 'worker.c',
  dependencies: umber_dep,
  install: true,
  install_dir: get_option('libdir') / api_name,
  install_rpath: '$ORIGIN/..',
)

runner_rpath = '$ORIGIN' / run_command(relative_path, library_dir, prefix / runner_dir,
  check: true,
).stdout()

# As for umber, this leaves meson nothing to pad.
runner_build_rpath = '$ORIGIN/../../lib' + run_command(
  python, '-c', 'import sys; print("/" * len(sys.argv[1]), end="")', runner_rpath,
  check: true,
).stdout()

subdir('check-backend')
subdir('run')

helper_programs = [umber_check_backend, have_run ? umber_run : []]
