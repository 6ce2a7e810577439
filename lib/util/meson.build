# What the library and the command both need, and neither exports.

util_dep = declare_dependency(
  sources: files('umber-file.c', 'umber-json-text.c', 'umber-json.c', 'umber-profile.c'),
  include_directories: include_directories('.'),
  dependencies: json_dep,
)
