# Tests of the IR link these too, to write their modules as text.
text_syntax_includes = include_directories('.')
text_syntax_sources = files(
  'lex.c',
  'parse-constant.c',
  'parse-instruction.c',
  'parse-name.c',
  'parse-type.c',
  'parse.c',
  'print-constant.c',
  'print-name.c',
  'print-type.c',
  'print.c',
  'syntax.c',
)

plugins += {
  'name': 'text',
  'manifest': files('text.json'),
  'sources': text_syntax_sources + files('text-serializer.c'),
}
