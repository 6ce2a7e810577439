/* Takes values apart and puts them together: rows, components, conversions and flattening. */

#include "lowerer.h"

static const guint8 in_order[] = { 0, 1, 2, 3 };

UmberValue
lower_row (Lowerer        *l,
           UmberValue      value,
           const HlslType *type,
           guint           row)
{
  return hlsl_is_grid (type) ? umber_build_extract (l->b, value, row) : value;
}

UmberValue
lower_from_rows (Lowerer          *l,
                 const UmberValue *rows,
                 guint             n_rows)
{
  const UmberTypeInfo *row;

  if (n_rows == 1 || rows[0] == UMBER_NONE)
    return rows[0];

  row = umber_value_describe_type (l->module, rows[0]);
  return umber_build_construct (l->b,
                                row->traits & UMBER_TRAIT_FLOAT
                                  ? umber_matrix_type (row->base, n_rows, row->length)
                                  : umber_type_cache_get_array (l->unit->types, row->bare, n_rows,
                                                                0),
                                rows, n_rows);
}

UmberValue
lower_lane (Lowerer    *l,
            UmberValue  value,
            guint       lane)
{
  return umber_build_swizzle (l->b, value, &in_order[lane], 1);
}

UmberValue
lower_component (Lowerer        *l,
                 UmberValue      value,
                 const HlslType *type,
                 guint           position)
{
  if (hlsl_is_grid (type))
    return lower_lane (l, lower_row (l, value, type, position / type->columns),
                       position % type->columns);
  return lower_lane (l, value, position);
}

UmberValue
lower_vector (Lowerer          *l,
              const UmberValue *lanes,
              guint             n_lanes)
{
  if (n_lanes == 1)
    return lanes[0];
  return umber_build_construct (l->b,
                                UMBER_VECTOR (umber_value_describe_type (l->module, lanes[0])->base,
                                              n_lanes),
                                lanes, n_lanes);
}

UmberValue
lower_from_components (Lowerer          *l,
                       const HlslType   *type,
                       const UmberValue *components)
{
  guint n_rows = lower_n_rows (type), n_lanes = type->components / n_rows;
  UmberValue rows[4] = { 0 };

  for (gsize i = 0; i < n_rows; i++)
    rows[i] = lower_vector (l, components + i * n_lanes, n_lanes);
  return lower_from_rows (l, rows, n_rows);
}

UmberValue
lower_convert (Lowerer        *l,
               UmberValue      value,
               const HlslType *from,
               const HlslType *to)
{
  UmberBase base = hlsl_scalar_base (to->scalar);
  guint n_rows = lower_n_rows (to), n_lanes = to->components / n_rows;
  UmberValue parts[16] = { 0 };

  if ((to->kind == HLSL_TYPE_ARRAY || to->kind == HLSL_TYPE_STRUCT) && !hlsl_type_equal (from, to))
    return lower_compose (l, to, &(Piece) { value, from }, 1, FALSE);
  if (from == to || !hlsl_is_numeric (to))
    return value;

  if (from->components == 1)
    {
      value = umber_build_splat (l->b, umber_build_convert (l->b, value, base), n_lanes);
      return lower_from_rows (l, (UmberValue[]) { value, value, value, value }, n_rows);
    }

  if (hlsl_is_grid (from) == hlsl_is_grid (to))
    {
      for (guint i = 0; i < n_rows; i++)
        parts[i] = umber_build_convert (l->b,
                                        umber_build_swizzle (l->b, lower_row (l, value, from, i),
                                                             in_order, n_lanes),
                                        base);
      return lower_from_rows (l, parts, n_rows);
    }

  /* A matrix is cut to its corner, and anything else is read in order. */
  for (guint i = 0; i < to->components; i++)
    {
      guint position = to->kind == from->kind ? i / to->columns * from->columns + i % to->columns
                                              : i;

      parts[i] = umber_build_convert (l->b, lower_component (l, value, from, position), base);
    }
  return lower_from_components (l, to, parts);
}

UmberValue
lower_transposed (Lowerer        *l,
                  UmberValue      matrix,
                  const HlslType *type)
{
  UmberValue cells[16] = { 0 };

  if (!hlsl_is_grid (type))
    return matrix;
  if (hlsl_is_float (type->scalar))
    return umber_build_transpose (l->b, matrix);

  for (guint i = 0; i < type->components; i++)
    cells[i] = lower_component (l, matrix, type, i % type->rows * type->columns + i / type->rows);
  return lower_from_components (l, hlsl_matrix_type (type->scalar, type->columns, type->rows),
                                cells);
}

/* The pieces that are still to be used, with the next one on top. A piece is broken up only when
 * it is too large for the place that is being filled. */
typedef struct
{
  Lowerer *l;
  Piece *stack;
  guint depth;
  gboolean repeats;
} Stream;

static Piece
pop (Stream *stream)
{
  return stream->repeats ? stream->stack[0] : stream->stack[--stream->depth];
}

static const HlslType *
peek (Stream *stream)
{
  g_assert (stream->stack != NULL); /* the checker has counted the components */
  while (stream->stack[stream->depth - 1].type->components == 0)
    stream->depth--;
  return stream->stack[stream->depth - 1].type;
}

static gboolean
break_up (Stream *stream)
{
  Lowerer *l = stream->l;
  Piece whole = pop (stream);
  gboolean is_line = hlsl_is_numeric (whole.type) && !hlsl_is_grid (whole.type);

  if (!hlsl_is_numeric (whole.type) && !lower_may_take_apart (l, whole.type))
    return FALSE;

  for (guint i = is_line ? whole.type->components : hlsl_type_n_parts (whole.type); i-- > 0;)
    umber_arena_append (l->unit->arena, stream->stack, stream->depth,
                        { umber_build_extract (l->b, whole.value, i),
                          is_line ? hlsl_scalar_type (whole.type->scalar)
                                  : hlsl_type_part (whole.type, i) });
  return TRUE;
}

static UmberValue
take_lanes (Stream     *stream,
            HlslScalar  scalar,
            guint       n_lanes)
{
  Lowerer *l = stream->l;
  UmberBase base = hlsl_scalar_base (scalar);
  UmberValue parts[4] = { 0 };
  guint n_parts = 0;

  for (guint missing = n_lanes; missing > 0;)
    {
      const HlslType *next = peek (stream);

      if (hlsl_is_numeric (next) && !hlsl_is_grid (next) && next->components <= missing)
        {
          parts[n_parts++] = umber_build_convert (l->b, pop (stream).value, base);
          missing -= next->components;
        }
      else if (!break_up (stream))
        return umber_constant_undefined (l->module, UMBER_VECTOR (base, n_lanes));
    }
  return n_parts == 1 ? parts[0]
                      : umber_build_construct (l->b, UMBER_VECTOR (base, n_lanes), parts, n_parts);
}

static UmberValue
take (Stream         *stream,
      const HlslType *type)
{
  Lowerer *l = stream->l;
  guint n_parts = hlsl_type_n_parts (type);
  UmberValue *parts;

  if (l->is_over_budget || (stream->repeats && !lower_may_fill (l, n_parts)))
    return lower_undefined (l, type);
  if (type->components == 0)
    return lower_zero (l, type);
  if (hlsl_is_numeric (type) && !hlsl_is_grid (type))
    return take_lanes (stream, type->scalar, type->components);

  /* (S) 0 leaves the resources of S without a value. */
  if (type->kind == HLSL_TYPE_OBJECT && stream->repeats)
    return lower_undefined (l, type);

  while (peek (stream)->depth > type->depth)
    if (!break_up (stream))
      return lower_undefined (l, type);
  if (hlsl_type_equal (peek (stream), type))
    {
      UmberValue whole = pop (stream).value;

      return lower_fits (l, whole, lower_type (l, type)) ? whole : lower_undefined (l, type);
    }

  parts = umber_arena_new0 (l->unit->arena, UmberValue, n_parts);
  for (guint i = 0; i < n_parts; i++)
    if (type->kind == HLSL_TYPE_STRUCT)
      parts[i] = lower_fit_bits (l, take (stream, hlsl_type_part (type, i)),
                                 type->record->fields[i]);
    else
      parts[i] = i > 0 && stream->repeats ? parts[0] : take (stream, hlsl_type_part (type, i));
  return umber_build_construct (l->b, lower_type (l, type), parts, n_parts);
}

UmberValue
lower_compose (Lowerer        *l,
               const HlslType *type,
               const Piece    *pieces,
               guint           n_pieces,
               gboolean        repeats)
{
  Stream stream = { l, .repeats = repeats };

  while (n_pieces > 0)
    umber_arena_append (l->unit->arena, stream.stack, stream.depth, pieces[--n_pieces]);
  return take (&stream, type);
}

UmberValue
lower_from_texel (Lowerer        *l,
                  UmberValue      texel,
                  const HlslType *type)
{
  return umber_build_convert (l->b, umber_build_swizzle (l->b, texel, in_order, type->components),
                              hlsl_scalar_base (type->scalar));
}
