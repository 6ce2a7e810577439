# What other languages see. The IR's plain handles stay out: they have the checked API instead.

scanner = find_program('g-ir-scanner', required: get_option('introspection'))
introspection_dep = dependency('gobject-introspection-1.0', required: get_option('introspection'))

# The scanner and Python would each have to load the sanitizer's runtime before anything else.
have_introspection = get_option('introspection').require(get_option('b_sanitize') == 'none',
  error_message: 'it cannot be built with a sanitizer',
).allowed() and scanner.found() and introspection_dep.found()

vapigen = find_program('vapigen', required: get_option('vapi').require(have_introspection,
  error_message: 'it needs introspection',
))
gi_docgen = find_program('gi-docgen',
  required: get_option('reference').require(have_introspection,
    error_message: 'it needs introspection',
  ),
)

if not have_introspection
  subdir_done()
endif

gir = gnome.generate_gir(libumber,
  sources: [
    core_headers,
    core_sources,
    core_enums,
    reflection_headers,
    reflection_sources,
    execution_headers,
    execution_sources,
    checked_headers,
    checked_sources,
    service_headers,
    service_sources,
    ir_enums[1],
    files(
      '../lib/umber-version.h',
      '../lib/ir/umber-attribute.h',
      '../lib/ir/umber-enums.h',
      '../lib/ir/umber-error.h',
      '../lib/ir/umber-layout.h',
      '../lib/ir/umber-module.c',
      '../lib/ir/umber-module.h',
      '../lib/ir/umber-type-cache.c',
      '../lib/ir/umber-type-cache.h',
      '../lib/ir/umber-validate.c',
      'ir-docs.h',
    ),
  ],
  namespace: 'Umber',
  nsversion: api_version,
  identifier_prefix: 'Umber',
  symbol_prefix: 'umber',
  header: 'umber.h',
  export_packages: api_name,
  includes: 'Gio-2.0',
  dependencies: umber_dep,
  extra_args: ['--quiet', '--warn-all'],
  fatal_warnings: true,
  install: true,
)

if vapigen.found()
  vapi_dep = gnome.generate_vapi(api_name,
    sources: gir[0],
    packages: 'gio-2.0',
    metadata_dirs: meson.current_source_dir(),
    install: true,
  )
endif

if gi_docgen.found()
  subdir('reference')
endif

subdir('playground')
