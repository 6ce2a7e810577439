# Debian's PyGObject serves the system's Python, which need not be the first on the path.
foreach candidate : [python, find_program('/usr/bin/python3', required: false)]
  if have_introspection and candidate.found() and run_command(candidate, '-c', 'import gi',
    check: false,
  ).returncode() == 0
    gi_python = candidate.full_path()
    introspection_env = test_env
    introspection_env.prepend('GI_TYPELIB_PATH', fs.parent(gir[1].full_path()))
    introspection_env.prepend('LD_LIBRARY_PATH', fs.parent(libumber.full_path()))

    test('python', candidate,
      args: ['-B', files('test-python.py')],
      suite: 'introspection',
      env: introspection_env,
      depends: [test_depends, gir],
      timeout: 120,
    )
    subdir_done()
  endif
endforeach

message('The Python test is left out: it needs introspection, PyGObject and no sanitizer')
