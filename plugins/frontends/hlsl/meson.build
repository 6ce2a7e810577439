subdir('preprocess')
subdir('parse')
subdir('check')
subdir('intrinsics')
subdir('lower')
subdir('lower/stages')

plugins += {
  'name': 'hlsl',
  'manifest': files('hlsl.json'),
  'include_directories': include_directories('.'),
  'sources': [
    files('hlsl-frontend.c', 'options.c', 'unit.c', 'vocabulary.c'),
    hlsl_preprocess_sources,
    hlsl_parse_sources,
    hlsl_check_sources,
    hlsl_intrinsic_sources,
    hlsl_lower_sources,
    hlsl_stage_sources,
  ],
}
