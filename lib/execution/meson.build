# Running a shader: executables, what is bound to them, and what back ends that run code share.

execution_headers = files(
  'umber-buffer.h',
  'umber-executable.h',
  'umber-executor.h',
  'umber-image.h',
  'umber-sampler.h',
  'umber-texel-format.h',
)

# Installed too, but of no use to a binding.
execution_c_headers = files(
  'umber-descriptor.h',
  'umber-launch.h',
)

execution_sources = files(
  'umber-buffer.c',
  'umber-descriptor.c',
  'umber-executable-ports.c',
  'umber-executable-resources.c',
  'umber-executable-run.c',
  'umber-executable.c',
  'umber-executor.c',
  'umber-image.c',
  'umber-launch-bundle.c',
  'umber-launch-print.c',
  'umber-sampler.c',
  'umber-texel-format.c',
)
