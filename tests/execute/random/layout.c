/* Where the scalars of a value lie in a buffer. */

#include "tree.h"

#include <string.h>

static guint
round_up (guint offset,
          guint alignment)
{
  return (offset + alignment - 1) / alignment * alignment;
}

/* The type whose parts lie one after the other. */
static const Type *
get_stored_type (Layout      layout,
                 const Type *type)
{
  if (type->shape != SHAPE_MATRIX || (layout & LAYOUT_ROW_MAJOR))
    return type;
  return numeric_type (SCALAR_OF (type), type->columns, type->rows);
}

static guint
get_alignment (Layout      layout,
               const Type *type)
{
  guint alignment = layout & LAYOUT_UNIFORM ? 16 : 1;

  if (type->shape <= SHAPE_VECTOR)
    return scalar_infos[SCALAR_OF (type)].bits / 8 *
           (layout & LAYOUT_PACKED ? 1 : type->size + (type->size == 3));

  type = get_stored_type (layout, type);
  for (guint i = 0; i < type->n_parts; i++)
    alignment = MAX (alignment, get_alignment (layout, type->parts[i]));
  return alignment;
}

/* Stores where each scalar of a @type at @start goes, and returns its end. */
static guint
lay_out (Layout      layout,
         const Type *type,
         guint       start,
         guint      *offsets)
{
  guint end = start, bytes = scalar_infos[SCALAR_OF (type)].bits / 8;

  if (type->shape <= SHAPE_VECTOR)
    {
      for (guint i = 0; i < type->size; i++, end += bytes)
        offsets[i] = end;
      return end;
    }

  for (guint i = 0; i < get_stored_type (layout, type)->n_parts; i++)
    {
      const Type *part = get_stored_type (layout, type)->parts[i];
      guint alignment = get_alignment (layout, type->shape == SHAPE_STRUCT ? part : type);

      /* The relaxed rule only keeps a vector from crossing 16 bytes, unless its lanes are wide. */
      bytes = scalar_infos[SCALAR_OF (part)].bits / 8;
      if ((layout & LAYOUT_RELAXED) && type->shape == SHAPE_STRUCT && part->shape == SHAPE_VECTOR &&
          bytes <= 4)
        alignment = round_up (end - start, bytes) % 16 + bytes * part->size > 16 ? 16 : bytes;
      end = lay_out (layout, part, start + round_up (end - start, alignment), offsets);
      offsets += part->size;
    }
  return round_up (end, get_alignment (layout, type));
}

guint
layout_get_stride (Layout      layout,
                   const Type *type)
{
  guint offsets[MAX_SCALARS];

  return round_up (lay_out (layout, type, 0, offsets), get_alignment (layout, type));
}

/* @offsets are those of its scalars. */
static gboolean
straddles (const Type  *type,
           const guint *offsets)
{
  guint n_bytes = type->size * scalar_infos[SCALAR_OF (type)].bits / 8;

  if (type->shape <= SHAPE_MATRIX)
    return type->shape == SHAPE_VECTOR && n_bytes <= 16 && *offsets % 16 + n_bytes > 16;

  for (guint i = 0; i < type->n_parts; i++)
    if (straddles (type->parts[i], &offsets[type_get_offset (type, i)]))
      return TRUE;
  return FALSE;
}

/* The relaxed rule knows nothing of where a struct starts. See -Wvector-straddle. */
gboolean
buffer_needs_scalar_layout (const Buffer *buffer)
{
  guint offsets[MAX_SCALARS] = { 0 };

  lay_out (buffer->layout, buffer->type, 0, offsets);
  return (buffer->layout & LAYOUT_RELAXED) && straddles (buffer->type, offsets);
}

/* Lists the matrices in @value column by column. */
static void
reorder (const Type   *type,
         const Number *value,
         Number       *stored)
{
  if (IS_NUMERIC (type))
    for (guint i = 0, rows = MAX (type->rows, 1); i < type->size; i++)
      stored[i] = value[i % rows * type->columns + i / rows];
  else
    for (guint i = 0, offset = 0; i < type->n_parts; offset += type->parts[i++]->size)
      reorder (type->parts[i], &value[offset], &stored[offset]);
}

static void
pad (GString *text,
     guint    n_bytes)
{
  if (n_bytes > 0)
    g_string_append_printf (text, " %u*0s", n_bytes / 2);
}

void
buffer_print_value (const Buffer *buffer,
                    const Number *value,
                    GString      *text)
{
  const Type *type = buffer->type;
  guint offsets[MAX_SCALARS] = { 0 }, end = 0;
  Number stored[MAX_SCALARS] = { 0 };

  lay_out (buffer->layout, type, 0, offsets);
  if (buffer->layout & LAYOUT_ROW_MAJOR)
    memcpy (stored, value, type->size * sizeof (Number));
  else
    reorder (type, value, stored);

  for (guint i = 0; i < type->size; i++)
    {
      guint bits = scalar_infos[type->scalars[i]].bits;

      pad (text, offsets[i] - end);
      if (IS_IN (type->scalars[i], FLOATS))
        g_string_append_printf (text, " %.4f%s", (double) stored[i] / FLOAT_ONE,
                                bits == 16 ? "h" : bits == 64 ? "d" : "");
      else
        g_string_append_printf (text, " 0x%llx%s",
                                (unsigned long long) stored[i] & ~0ull >> (64 - bits),
                                bits == 16 ? "s" : bits == 64 ? "l" : "");
      end = offsets[i] + bits / 8;
    }
  pad (text, layout_get_stride (buffer->layout, type) - end);
}
