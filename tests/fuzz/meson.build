# The targets validate SPIR-V in their own process, with the library beside the spirv-val in use.
# Debian's has only archives, and is too old for much of what Umber writes.
spirv_val = find_program('spirv-val', required: false)
spirv_tools_dir = spirv_val.found() ? fs.parent(fs.parent(spirv_val.full_path())) / 'lib' : '/'
spirv_tools_library = spirv_tools_dir / 'libSPIRV-Tools-shared.so'

if not fs.exists(spirv_tools_library)
  warning('The fuzz targets need a newer SPIRV-Tools, as a shared library, and are left out')
  subdir_done()
endif

spirv_tools_dep = declare_dependency(
  compile_args: ['-isystem', fs.parent(spirv_tools_dir) / 'include'],
  link_args: spirv_tools_library,
)

fuzz_targets = static_library('fuzz-targets', 'descriptions.c', 'targets.c', 'verdict.c',
  dependencies: [umber_dep, spirv_tools_dep],
)

test('fuzz-findings',
  executable('replay', 'replay.c',
    link_with: fuzz_targets,
    dependencies: [umber_dep, spirv_tools_dep],
    build_rpath: spirv_tools_dir,
  ),
  suite: 'fuzz',
  protocol: 'tap',
  env: test_variables + {'G_TEST_SRCDIR': meson.current_source_dir()},
  depends: test_depends,
  timeout: 120,
)

# Only scripts/fuzz builds this, with Clang. What changes inputs should not steer the search.
fuzzer = executable('fuzzer', 'fuzzer.c', 'mutate-binary.c', 'mutate-ir.c', 'mutate-text.c',
  c_args: cc.get_supported_arguments('-fno-sanitize=fuzzer-no-link'),
  link_args: '-fsanitize=fuzzer',
  link_with: fuzz_targets,
  dependencies: [umber_dep, spirv_tools_dep],
  build_rpath: spirv_tools_dir,
  build_by_default: false,
)
alias_target('fuzzer', fuzzer, umber, plugin_modules, stock_pipelines)
