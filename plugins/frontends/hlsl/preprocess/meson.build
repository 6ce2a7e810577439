hlsl_preprocess_sources = files(
  'condition.c',
  'directive.c',
  'expand.c',
  'include.c',
  'lexer.c',
  'macro.c',
  'pragma.c',
  'preprocess.c',
  'substitute.c',
  'text.c',
  'token.c',
)
