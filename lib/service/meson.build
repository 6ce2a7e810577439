# Batches, their cache, and the compile server with its client.

service_headers = files(
  'umber-batch-report.h',
  'umber-batch.h',
  'umber-client.h',
  'umber-disk-cache.h',
  'umber-server.h',
)

service_sources = files(
  'umber-batch-report-json.c',
  'umber-batch-report.c',
  'umber-batch.c',
  'umber-build-id.c',
  'umber-build.c',
  'umber-cache-entry.c',
  'umber-cache-key.c',
  'umber-call.c',
  'umber-channel.c',
  'umber-client.c',
  'umber-delivery.c',
  'umber-disk-cache.c',
  'umber-glob.c',
  'umber-index.c',
  'umber-lender.c',
  'umber-manifest-axes.c',
  'umber-manifest-claims.c',
  'umber-manifest-recipes.c',
  'umber-manifest.c',
  'umber-naming.c',
  'umber-plan.c',
  'umber-pool.c',
  'umber-protocol.c',
  'umber-result-variant.c',
  'umber-server.c',
  'umber-shortcut.c',
  'umber-slurm.c',
  'umber-snapshot.c',
  'umber-tracer.c',
  'umber-transport.c',
  'umber-variant.c',
  'umber-worker-files.c',
  'umber-worker.c',
)

interface_xml = custom_target(
  input: meson.project_source_root() / 'data/dbus/org.umber.Compiler1.xml',
  output: 'umber-interface-xml.h',
  command: [python, files('embed-interface.py'), '@INPUT@'],
  capture: true,
)

# A single compile calls none of this, so what it imports is looked up lazily, not at every start.
service_library = static_library('service', service_sources, output_sources, interface_xml,
  include_directories: include_directories('../util'),
  dependencies: [headers_dep, delayed_dep],
  c_args: '-fplt',
  gnu_symbol_visibility: 'hidden',
)
