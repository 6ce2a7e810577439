# What the library and the command both need, and neither exports.

# These are the library's only for batches.
output_sources = files('umber-depfile.c', 'umber-output.c', 'umber-target.c')

util_dep = declare_dependency(
  sources: files('umber-file.c', 'umber-json-text.c', 'umber-json.c', 'umber-profile.c'),
  include_directories: include_directories('.'),
  dependencies: delayed_dep,
)
