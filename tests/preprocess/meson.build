test('preprocess',
  executable('test-preprocess', 'test-preprocess.c', 'cases.c', hlsl_preprocess_sources,
    include_directories: include_directories('../../plugins/frontends/hlsl/preprocess'),
    dependencies: umber_dep,
  ),
  env: test_env,
  protocol: 'tap',
  suite: 'unit',
)
