dbus_run_session = find_program('dbus-run-session', required: false)

# The pages use every part of Umber, and the programs of these suites.
if not (is_variable('gi_python') and have_playground and have_cpu and have_glsl and have_run and
        have_rdna3 and is_variable('execute_runner') and dbus_run_session.found())
  message('The docs are not tested: that needs all that scripts/setup installs, and no sanitizer')
  subdir_done()
endif

docs_env = test_env
docs_env.prepend('PATH', fs.parent(gi_python))

test('docs', python,
  args: ['-B', files('test-docs.py'), meson.global_build_root()],
  suite: ['docs', 'again'],
  env: docs_env,
  depends: [test_depends, gir, manual],
  timeout: 600,
)
