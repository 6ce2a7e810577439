plugins += {
  'name': 'lower',
  'manifest': files('lower.json'),
  'sources': files(
    'lower-copies.c',
    'lower-exits.c',
    'lower.c',
    'reshape-constructs.c',
    'thread-exits.c',
  ),
}
