# A compile: the plugin interfaces, the registry, pipelines, requests and results.

core_headers = files(
  'umber-backend.h',
  'umber-context.h',
  'umber-describe.h',
  'umber-diagnostic.h',
  'umber-feature.h',
  'umber-frontend.h',
  'umber-pass.h',
  'umber-pipeline-builder.h',
  'umber-pipeline.h',
  'umber-registry.h',
  'umber-request.h',
  'umber-result.h',
  'umber-serializer.h',
)

# Installed too, but of no use to a binding.
core_c_headers = files(
  'umber-gio-types.h',
  'umber-plugin-entry.h',
  'umber-suggestion.h',
  'umber-text.h',
)

core_enums = gnome.mkenums_simple('umber-core-enum-types',
  sources: [
    '../service/server/umber-server.h',
    'umber-diagnostic.h',
    'umber-feature.h',
    'umber-pipeline-builder.h',
    'umber-registry.h',
    '../reflection/umber-resource.h',
    '../execution/umber-sampler.h',
    '../execution/umber-texel-format.h',
  ],
  decorator: 'UMBER_AVAILABLE_IN_1_0',
  header_prefix: '#include "umber-version.h"',
  install_header: true,
  install_dir: header_dir,
)

core_sources = files(
  'umber-access.c',
  'umber-context.c',
  'umber-debug.c',
  'umber-describe.c',
  'umber-description.c',
  'umber-diagnostic-list.c',
  'umber-diagnostic.c',
  'umber-feature.c',
  'umber-files.c',
  'umber-gresource.c',
  'umber-home.c',
  'umber-interfaces.c',
  'umber-letter-case.c',
  'umber-option.c',
  'umber-pipeline-async.c',
  'umber-pipeline-builder.c',
  'umber-pipeline.c',
  'umber-plugin.c',
  'umber-registry.c',
  'umber-request.c',
  'umber-result.c',
  'umber-run-lower.c',
  'umber-run-survey.c',
  'umber-run-watch.c',
  'umber-run.c',
  'umber-signature.c',
  'umber-simple-pass.c',
  'umber-sources.c',
  'umber-suggestion.c',
  'umber-text.c',
  'umber-version.c',
)

bundled_manifests = []
foreach plugin : static_plugins + loadable_plugins
  bundled_manifests += plugin['manifest']
endforeach

bundled_plugin_table = custom_target('bundled-plugins',
  output: 'umber-bundled-plugins.c',
  command: [
    python, '-B',
    files('list-bundled-plugins.py'),
    ',' + ','.join(get_option('static-plugins')),
    bundled_manifests,
  ],
  depend_files: 'c_text.py',
  capture: true,
)

bundled_pipeline_table = custom_target('bundled-pipelines',
  input: pipeline_files,
  output: 'umber-bundled-pipelines.c',
  command: [python, '-B', files('list-bundled-pipelines.py'), '@INPUT@'],
  depend_files: 'c_text.py',
  capture: true,
)
