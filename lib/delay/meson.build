# Loading GIO and json-glib takes longer than all of a small compile, which calls neither. So the
# library and the command link to stubs instead, and the first call of one loads its library.

delayed_libraries = {'gio-2.0': gio_dep, 'gmodule-2.0': gmodule_dep, 'json-glib-1.0': json_dep}

delay = get_option('delay-loading').require(
  host_machine.cpu_family() == 'x86_64' and host_machine.system() == 'linux',
  error_message: 'The stubs are for Linux on x86-64',
)

delayed_paths = []
delayed_headers = []
foreach name, library : delayed_libraries
  folder = library.get_variable(pkgconfig: 'libdir', default_value: '')
  delayed_paths += folder / 'lib@0@.so'.format(name)
  delayed_headers += library.partial_dependency(compile_args: true, includes: true)
  delay = delay.require(fs.is_absolute(folder) and fs.exists(delayed_paths[-1]),
    error_message: name + ' must be an installed, shared library',
  )
endforeach

if delay.allowed()
  stubs = custom_target(
    input: delayed_paths,
    output: 'stubs.S',
    command: [python, files('write-stubs.py'), find_program('readelf'), '@INPUT@'],
    capture: true,
  )
  delayed_dep = declare_dependency(
    link_with: static_library('delay', stubs, 'umber-delay.c',
      dependencies: [gobject_dep, dl_dep],
      gnu_symbol_visibility: 'hidden',
      override_options: 'b_lto=false',
    ),
    # This drops the stubs that nothing calls.
    link_args: '-Wl,--gc-sections',
    dependencies: [delayed_headers, gobject_dep],
  )
else
  delayed_dep = declare_dependency(dependencies: [gio_dep, gmodule_dep, json_dep])
endif
