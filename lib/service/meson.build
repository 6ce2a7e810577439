# Batches, their cache, and the compile server with its client.

service_headers = files(
  'batch/umber-batch-report.h',
  'batch/umber-batch.h',
  'cache/umber-disk-cache.h',
  'server/umber-client.h',
  'server/umber-server.h',
)

service_sources = files(
  'batch/umber-batch-report-json.c',
  'batch/umber-batch-report.c',
  'batch/umber-batch.c',
  'batch/umber-build.c',
  'batch/umber-delivery.c',
  'batch/umber-glob.c',
  'batch/umber-index.c',
  'batch/umber-job.c',
  'batch/umber-manifest-axes.c',
  'batch/umber-manifest-claims.c',
  'batch/umber-manifest-recipes.c',
  'batch/umber-manifest.c',
  'batch/umber-naming.c',
  'batch/umber-plan.c',
  'batch/umber-slurm.c',
  'cache/umber-build-id.c',
  'cache/umber-cache-entry.c',
  'cache/umber-cache-key.c',
  'cache/umber-disk-cache.c',
  'cache/umber-snapshot.c',
  'cache/umber-tracer.c',
  'server/umber-call.c',
  'server/umber-channel.c',
  'server/umber-client.c',
  'server/umber-lender.c',
  'server/umber-pool.c',
  'server/umber-protocol.c',
  'server/umber-server.c',
  'server/umber-shortcut.c',
  'server/umber-transport.c',
  'server/umber-worker-files.c',
  'server/umber-worker.c',
  'umber-result-variant.c',
  'umber-variant.c',
)

interface_xml = custom_target(
  input: meson.project_source_root() / 'data/dbus/org.umber.Compiler1.xml',
  output: 'umber-interface-xml.h',
  command: [python, files('server/embed-interface.py'), '@INPUT@'],
  capture: true,
)

# A single compile calls none of this, so what it imports is looked up lazily, not at every start.
service_library = static_library('service', service_sources, output_sources, interface_xml,
  include_directories: include_directories('../util'),
  dependencies: [headers_dep, delayed_dep],
  c_args: '-fplt',
  gnu_symbol_visibility: 'hidden',
)
