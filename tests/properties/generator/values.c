/* Expressions of any type, and the hash by which a program's values reach its results. */

#include <math.h>

#include "generator.h"

#define MAX_PARTS 4

UmberValue
make_constant (Generator *g,
               UmberType  type)
{
  static const double floats[] = { 0, 0, 1, 1, -1, 2, 0.5, -0.0, 3.25, 0.1, -1e4, INFINITY, NAN };
  static const gint64 integers[] = { 0, 0, 1, 1, -1, -1, 2, 2, 3, 4, 4, 7, 8, 255, -2 };
  const UmberTypeInfo *info = describe (g, type);
  UmberValue parts[MAX_PARTS];

  if (info->kind > UMBER_KIND_VECTOR || (info->kind == UMBER_KIND_VECTOR && chance (g, 50)))
    {
      for (guint i = 0; i < info->length; i++)
        parts[i] = make_constant (g, umber_type_cache_get_part (g->types, type, i));
      return umber_constant_from_parts (g->module, type, parts, info->length);
    }

  if (info->traits & UMBER_TRAIT_FLOAT)
    return umber_constant_from_float (g->module, type, floats[below (g, G_N_ELEMENTS (floats))]);
  if (chance (g, 8))
    return umber_constant_from_bits (g->module, type,
                                     ((guint64) 1 << (info->bits - 1)) - below (g, 2));
  if (chance (g, 15))
    return umber_constant_from_bits (g->module, type, g_rand_int (g->random) * 0x9e3779b97f4a7c15u);
  return umber_constant_from_bits (g->module, type, integers[below (g, G_N_ELEMENTS (integers))]);
}

UmberValue
offer (Generator *g,
       UmberValue value)
{
  g_array_append_val (g->values, value);
  return value;
}

/* A visible value that is or contains @type, most likely a recent one. */
static UmberValue
find_visible (Generator *g,
              UmberType  type,
              gboolean   may_contain)
{
  UmberValue found = UMBER_NONE;

  for (guint i = g->values->len; i > 0 && (found == UMBER_NONE || chance (g, 85)); i--)
    {
      UmberValue value = g_array_index (g->values, UmberValue, i - 1);

      if (may_contain ? type_contains (g, type_of (g, value), type) : type_of (g, value) == type)
        found = value;
    }
  return found;
}

UmberValue
make_index (Generator *g,
            guint      length)
{
  UmberValue index;

  if (chance (g, 50))
    return integer (g, ONE_OF (g, UMBER_U32, UMBER_I32), below (g, length));

  index = EMIT (g, UREM, make_value (g, UMBER_U32, 0), u32 (g, length));
  return chance (g, 25) ? EMIT_AS (g, BITCAST, UMBER_I32, index) : index;
}

/* Each of these gives UMBER_NONE if it cannot make the type. */

static UmberValue
make_loaded (Generator *g,
             UmberType  type,
             guint      depth)
{
  UmberValue place = find_place (g, type, TO_READ);

  return place != UMBER_NONE ? EMIT (g, LOAD, place) : UMBER_NONE;
}

static UmberValue
make_extracted (Generator *g,
                UmberType  type,
                guint      depth)
{
  UmberType whole = any_type (g);
  UmberValue value = whole != type && type_contains (g, whole, type) ? make_value (g, whole, depth)
                                                                     : find_visible (g, type, TRUE);

  while (value != UMBER_NONE && (whole = type_of (g, value)) != type)
    if (describe (g, whole)->kind == UMBER_KIND_VECTOR && chance (g, 25))
      value = EMIT (g, EXTRACT_LANE, value, make_index (g, describe (g, whole)->length));
    else
      value = EMIT (g, EXTRACT, value, u32 (g, choose_part (g, whole, type)));
  return value;
}

static UmberValue
make_selected (Generator *g,
               UmberType  type,
               guint      depth)
{
  const UmberTypeInfo *info = describe (g, type);
  UmberValue condition = info->kind == UMBER_KIND_VECTOR && chance (g, 50)
                           ? make_value (g, UMBER_VECTOR (UMBER_BASE_BOOL, info->length), depth)
                           : make_condition (g);
  UmberValue a = make_value (g, type, depth);

  return EMIT (g, SELECT, condition, a, make_value (g, type, depth));
}

static UmberValue
make_constructed (Generator *g,
                  UmberType  type,
                  guint      depth)
{
  const UmberTypeInfo *info = describe (g, type);
  UmberValue parts[MAX_PARTS];
  guint n_parts = 0;

  if (info->kind == UMBER_KIND_SCALAR)
    return UMBER_NONE;

  for (guint i = 0, taken; i < info->length; i += taken)
    {
      taken = 1;
      if (info->kind == UMBER_KIND_VECTOR && chance (g, 30))
        taken += below (g, info->length - MAX (i, 1));
      parts[n_parts++] = make_value (g, taken > 1 ? UMBER_VECTOR (info->base, taken)
                                                  : umber_type_cache_get_part (g->types, type, i),
                                     depth / 2);
    }
  return emit (g, UMBER_OP_CONSTRUCT, type, parts, n_parts);
}

/* Replaces one part of a value, or every part of an undefined one. */
static UmberValue
make_inserted (Generator *g,
               UmberType  type,
               guint      depth)
{
  const UmberTypeInfo *info = describe (g, type);
  gboolean fills = chance (g, 25);
  guint first = below (g, info->length);
  UmberValue whole;

  if (info->kind == UMBER_KIND_SCALAR)
    return UMBER_NONE;

  whole = fills ? umber_constant_undefined (g->module, type) : make_value (g, type, depth);
  for (guint i = 0; i < (fills ? info->length : 1); i++)
    {
      guint index = (first + i) % info->length;
      UmberValue part = make_value (g, umber_type_cache_get_part (g->types, type, index), depth / 2);

      if (info->kind == UMBER_KIND_VECTOR && !fills && chance (g, 30))
        whole = EMIT (g, INSERT_LANE, whole, part, make_index (g, info->length));
      else
        whole = EMIT (g, INSERT, whole, part, u32 (g, index));
    }
  return whole;
}

static UmberValue
make_shuffled (Generator *g,
               UmberType  type,
               guint      depth)
{
  const UmberTypeInfo *info = describe (g, type);
  UmberValue operands[6];
  guint n_lanes = 0;

  if (info->kind != UMBER_KIND_VECTOR)
    return UMBER_NONE;

  for (guint i = 0; i < 2; i++)
    {
      guint length = chance (g, 60) ? info->length : 2 + below (g, 3);

      operands[i] = make_value (g, UMBER_VECTOR (info->base, length), depth);
      n_lanes += length;
    }
  for (guint i = 0; i < info->length; i++)
    operands[2 + i] = u32 (g, below (g, n_lanes));
  return emit (g, UMBER_OP_SHUFFLE, UMBER_NONE, operands, 2 + info->length);
}

/* From integers only, since the bits of a NaN are not defined. */
static UmberValue
make_reinterpreted (Generator *g,
                    UmberType  type,
                    guint      depth)
{
  const UmberTypeInfo *info = describe (g, type), *lane = describe (g, any_integer_type (g));
  guint n_lanes = info->size / lane->size;

  if (type == UMBER_BOOL)
    {
      UmberOp op = ONE_OF (g, UMBER_OP_ANY, UMBER_OP_ALL);
      UmberValue lanes = make_value (g, UMBER_VECTOR (UMBER_BASE_BOOL, 2 + below (g, 3)), depth);

      return emit (g, op, UMBER_NONE, &lanes, 1);
    }
  if (type == UMBER_VECTOR (UMBER_BASE_F32, 2) && chance (g, 30))
    return EMIT (g, UNPACK_HALF, make_value (g, UMBER_U32, depth));
  if (type == UMBER_VECTOR (UMBER_BASE_F32, 4) && chance (g, 30))
    {
      UmberOp op = ONE_OF (g, UMBER_OP_UNPACK_UNORM, UMBER_OP_UNPACK_SNORM);

      return emit (g, op, type, LIST (make_value (g, UMBER_U32, depth)));
    }
  if (type == UMBER_U32 && chance (g, 10))
    {
      UmberOp op = ONE_OF (g, UMBER_OP_PACK_UNORM, UMBER_OP_PACK_SNORM);
      UmberType fractions = UMBER_VECTOR (UMBER_BASE_F32, ONE_OF (g, 2, 4));

      return emit (g, op, type, LIST (make_value (g, fractions, 0)));
    }

  if (info->kind > UMBER_KIND_VECTOR || info->base == UMBER_BASE_BOOL || n_lanes == 0 ||
      n_lanes > 4 || n_lanes * lane->size != info->size)
    return UMBER_NONE;
  return EMIT_AS (g, BITCAST, type, make_value (g, UMBER_VECTOR (lane->base, n_lanes), depth));
}

UmberValue
make_value (Generator *g,
            UmberType  type,
            guint      depth)
{
  static UmberValue (*const makers[]) (Generator *, UmberType, guint) = {
    make_arithmetic, make_arithmetic, make_arithmetic, make_arithmetic, make_arithmetic,
    make_arithmetic, make_loaded, make_loaded, make_extracted, make_extracted, make_selected,
    make_constructed, make_inserted, make_shuffled, make_reinterpreted,
  };
  UmberValue value = UMBER_NONE;

  for (guint tries = 0; depth > 0 && value == UMBER_NONE && tries < 3 && chance (g, 80); tries++)
    value = makers[below (g, G_N_ELEMENTS (makers))](g, type, depth - 1);
  if (value != UMBER_NONE)
    return offer (g, value);

  if (chance (g, 75))
    value = find_visible (g, type, FALSE);
  if (value == UMBER_NONE && chance (g, 40))
    value = make_loaded (g, type, 0);
  return value != UMBER_NONE ? value : make_constant (g, type);
}

/* Most are a bit of the hash, which differs from lane to lane and from trip to trip. */
UmberValue
make_condition (Generator *g)
{
  UmberValue word;

  if (chance (g, 40))
    return make_value (g, UMBER_BOOL, 2);

  word = chance (g, 50) ? EMIT (g, LOAD, find_hash (g)) : make_value (g, UMBER_U32, 1);
  word = EMIT (g, IAND, word, u32 (g, 1u << below (g, 4)));
  return offer (g, emit (g, ONE_OF (g, UMBER_OP_IEQ, UMBER_OP_INE), UMBER_NONE,
                         LIST (word, u32 (g, 0))));
}

static UmberValue
stir (Generator *g,
      UmberValue hash,
      UmberValue word)
{
  return EMIT (g, IADD, EMIT (g, IMUL, hash, u32 (g, 2654435761u)), word);
}

static UmberValue
make_word (Generator *g,
           UmberValue value)
{
  const UmberTypeInfo *info = umber_value_describe_type (g->module, value);
  UmberValue word = UMBER_NONE;
  guint first;

  if (info->kind == UMBER_KIND_SCALAR)
    {
      if (info->traits & UMBER_TRAIT_FLOAT)
        value = make_float_bits (g, value);
      if (info->bits < 64)
        return umber_build_convert (g->builder, value, UMBER_BASE_U32);
      return make_word (g, EMIT_AS (g, BITCAST, UMBER_VECTOR (UMBER_BASE_U32, 2), value));
    }

  /* Parts that are left out are for the passes that look for dead ones. */
  first = below (g, info->length);
  for (guint i = 0; i < info->length; i++)
    if (i == first || chance (g, 60))
      {
        UmberValue part = make_word (g, EMIT (g, EXTRACT, value, u32 (g, i)));

        word = word != UMBER_NONE ? stir (g, word, part) : part;
      }
  return word;
}

void
observe (Generator *g,
         UmberValue value)
{
  UmberValue word = make_word (g, value), place = find_hash (g);

  EMIT (g, STORE, place, stir (g, EMIT (g, LOAD, place), word));
}
