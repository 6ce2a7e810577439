hlsl_parse_sources = files(
  'keywords.c',
  'lookahead.c',
  'parse-annotation.c',
  'parse-declaration.c',
  'parse-expression.c',
  'parse-ignored.c',
  'parse-record.c',
  'parse-statement.c',
  'parse-template.c',
  'parse-type.c',
  'parser.c',
)
