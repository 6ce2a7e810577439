# The meter stands in front of glibc's allocator, which a sanitizer has taken for itself.
if (have_cpu and have_glsl and get_option('b_sanitize') == 'none' and
    cc.has_function('__libc_malloc') and cc.has_header('valgrind/callgrind.h'))
  benchmark_scaling = executable('benchmark-scaling', 'main.c', 'meter.c', 'routes.c',
    c_args: '-DAXES_DIR="@0@"'.format(meson.current_source_dir() / 'axes'),
    dependencies: [umber_dep, math_dep, dependency('dl'), glslang_deps],
    # glslang is inside the plugin, so only the linker can put the meter between the two.
    objects: modules_by_name['glsl'].extract_all_objects(recursive: false),
    link_args: ['-Wl,--wrap=glsl_preprocess,--wrap=glsl_compile', '-Wl,--exclude-libs,ALL'],
    export_dynamic: true,
  )

  test('benchmark-scaling', benchmark_scaling,
    args: '--check',
    depends: test_depends,
    env: test_env,
    suite: ['benchmark', 'again'],
  )
endif
