foreach name : ['cases', 'mutations', 'stages']
  test('hlsl-' + name, python,
    args: ['-B', files('test-' + name + '.py')],
    suite: 'hlsl',
    env: test_env,
    depends: test_depends,
    timeout: 300,
  )
endforeach
