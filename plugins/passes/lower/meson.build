# Of the passes that lower one op, the pipeline takes the last in the manifest. So lower-derefs, which
# does the work of several, comes first there.
plugins += {
  'name': 'lower',
  'manifest': files('lower.json'),
  'sources': files(
    'accesses.c',
    'lower-atomics.c',
    'lower-derefs.c',
    'lower-explicit-offsets.c',
    'lower-indirect-locals.c',
    'lower-logical-offsets.c',
    'lower-matrices.c',
    'lower-resource-arrays.c',
    'lower-vectors.c',
    'matrix-arithmetic.c',
    'place.c',
    'plugin.c',
    'rewriter.c',
    'vector-arithmetic.c',
  ),
}
