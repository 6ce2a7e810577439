/* How places are read and written. */

#include "stages/mesh.h"

/* Reading */

UmberValue
lower_sample_of (Lowerer     *l,
                 const Place *texel)
{
  if (!(umber_value_describe_type (l->module, texel->value)->image_flags & UMBER_IMAGE_MULTISAMPLED))
    return UMBER_NONE;
  return texel->level ? texel->level : umber_constant_u32 (l->module, 0);
}

static UmberValue
load_texel (Lowerer     *l,
            const Place *place)
{
  const UmberTypeInfo *image = umber_value_describe_type (l->module, place->value);
  UmberValue sample = lower_sample_of (l, place), level = UMBER_NONE;

  if (image->image_flags & UMBER_IMAGE_STORAGE)
    return umber_build_image_load (l->b, place->value, place->coordinate, sample);
  if (sample == UMBER_NONE && image->dimension != UMBER_DIMENSION_BUFFER)
    level = place->level ? place->level : umber_constant_u32 (l->module, 0);
  return umber_build_fetch (l->b, place->value, place->coordinate, UMBER_NONE, level, sample);
}

static UmberValue
load_through (Lowerer        *l,
              const Place    *place,
              UmberValue      pointer,
              const HlslType *type)
{
  UmberValue value = umber_build_load (l->b, pointer);

  if (!place->is_in_buffer)
    return value;
  return place->bit_field != NULL ? lower_extract_bits (l, value, place->bit_field)
                                  : lower_from_memory (l, value, type, place->is_row_major);
}

/* @lane is a value, since it may be computed too. */
static UmberValue
point_into_row (Lowerer     *l,
                const Place *row,
                UmberValue   lane)
{
  return umber_build_deref_array (l->b, umber_build_deref_array (l->b, row->value, lane),
                                  row->coordinate);
}

static UmberValue
load_row (Lowerer     *l,
          const Place *row)
{
  UmberValue lanes[4] = { 0 };

  for (guint i = 0; i < row->type->components; i++)
    lanes[i] = load_through (l, row, point_into_row (l, row, umber_constant_u32 (l->module, i)),
                             hlsl_scalar_type (row->type->scalar));
  return lower_vector (l, lanes, row->type->components);
}

static UmberValue
load_whole (Lowerer     *l,
            const Place *place)
{
  switch (place->kind)
    {
    case PLACE_POINTER:
      return load_through (l, place, place->value, place->type);
    case PLACE_TEXEL:
      return lower_from_texel (l, load_texel (l, place), place->type);
    case PLACE_ROW:
      return load_row (l, place);
    case PLACE_BINDING:
      return lower_load_binding (l, place);
    case PLACE_OUTPUT:
      return mesh_load (l, place);
    default:
      return place->value;
    }
}

static UmberValue
point_to_component (Lowerer     *l,
                    const Place *place,
                    guint        position)
{
  const HlslType *type = place->type;
  guint indices[] = { position / type->columns, position % type->columns };

  if (place->kind == PLACE_ROW)
    return point_into_row (l, place, umber_constant_u32 (l->module, position));
  if (hlsl_is_grid (type))
    return umber_build_deref_part (l->b,
                                   umber_build_deref_part (l->b, place->value,
                                                           indices[lower_is_by_column (place)]),
                                   indices[!lower_is_by_column (place)]);
  if (umber_module_describe (l->module, umber_deref_get_pointee (l->module, place->value))->kind ==
      UMBER_KIND_SCALAR)
    return place->value;
  return umber_build_deref_part (l->b, place->value, position);
}

/* Which component of the whole a computed index among the picks means. */
static UmberValue
find_position (Lowerer     *l,
               const Place *place)
{
  UmberValue positions[4] = { 0 };

  if (memcmp (place->picks, (guint8[]) { 0, 1, 2, 3 }, place->n_picks) == 0)
    return place->index;

  for (guint i = 0; i < place->n_picks; i++)
    positions[i] = umber_constant_u32 (l->module, place->picks[i]);
  return umber_build_extract_lane (l->b, lower_vector (l, positions, place->n_picks), place->index);
}

UmberValue
lower_pointer_to (Lowerer     *l,
                  const Place *place)
{
  if (place->kind == PLACE_ROW && place->index != UMBER_NONE)
    return point_into_row (l, place, find_position (l, place));
  if (place->kind == PLACE_ROW)
    return place->n_picks == 1 ? point_to_component (l, place, place->picks[0]) : UMBER_NONE;
  if (place->kind != PLACE_POINTER || place->bit_field != NULL)
    return UMBER_NONE;
  if (place->n_picks <= 1)
    return place->n_picks == 0 ? place->value : point_to_component (l, place, place->picks[0]);
  if (place->index != UMBER_NONE && !hlsl_is_grid (place->type) && place->type->components > 1)
    return umber_build_deref_array (l->b, place->value, find_position (l, place));
  return UMBER_NONE;
}

/* Whether other invocations may use the components that a swizzle leaves out. */
static gboolean
is_shared (Lowerer     *l,
           const Place *place)
{
  return (place->kind == PLACE_POINTER || place->kind == PLACE_ROW) &&
         umber_deref_get_mode (l->module, place->value) > UMBER_MODE_PRIVATE;
}

static UmberValue
read_picks (Lowerer     *l,
            const Place *place,
            UmberValue   whole)
{
  UmberValue lanes[4] = { 0 };

  if (!hlsl_is_grid (place->type))
    return umber_build_swizzle (l->b, whole, place->picks, place->n_picks);

  for (guint i = 0; i < place->n_picks; i++)
    lanes[i] = lower_component (l, whole, place->type, place->picks[i]);
  return lower_vector (l, lanes, place->n_picks);
}

UmberValue
lower_load (Lowerer     *l,
            const Place *place)
{
  UmberValue value;

  if (place->n_picks == 0)
    return load_whole (l, place);
  if (place->n_picks == 1 && is_shared (l, place))
    return load_through (l, place, lower_pointer_to (l, place),
                         hlsl_scalar_type (place->type->scalar));

  value = read_picks (l, place, load_whole (l, place));
  return place->index ? umber_build_extract_lane (l->b, value, place->index) : value;
}

/* Writing */

static void
store_through (Lowerer        *l,
               const Place    *place,
               UmberValue      pointer,
               const HlslType *type,
               UmberValue      value)
{
  UmberType wanted =
    umber_module_describe (l->module, umber_deref_get_pointee (l->module, pointer))->bare;

  if (place->is_in_buffer && place->bit_field != NULL)
    value = lower_insert_bits (l, umber_build_load (l->b, pointer), value, place->bit_field);
  else if (place->is_in_buffer)
    value = lower_to_memory (l, value, type, place->is_row_major);
  if (!type->holds_object || lower_fits (l, value, wanted))
    umber_build_store (l->b, pointer, value);
}

static void
store_whole (Lowerer     *l,
             const Place *place,
             UmberValue   value)
{
  if (place->kind == PLACE_POINTER)
    store_through (l, place, place->value, place->type, value);
  else
    {
      value = umber_build_convert (l->b, value,
                                   umber_value_describe_type (l->module, place->value)->base);
      umber_build_image_store (l->b, place->value, place->coordinate, lower_sample_of (l, place),
                               value);
    }
}

/* The whole, with @value at the picks. */
static UmberValue
merge_picks (Lowerer     *l,
             const Place *place,
             UmberValue   whole,
             UmberValue   value)
{
  const HlslType *type = place->type;
  UmberValue lanes[4] = { 0 };

  if (type->components == 1)
    return value;

  if (hlsl_is_grid (type))
    {
      for (guint i = 0; i < place->n_picks; i++)
        {
          guint position = place->picks[i];
          UmberValue row = lower_row (l, whole, type, position / type->columns);

          row = umber_build_insert (l->b, row, lower_lane (l, value, i), position % type->columns);
          whole = umber_build_insert (l->b, whole, row, position / type->columns);
        }
      return whole;
    }

  if (place->n_picks == 1)
    return umber_build_insert (l->b, whole, value, place->picks[0]);

  for (guint i = 0; i < type->components; i++)
    lanes[i] = umber_constant_u32 (l->module, i);
  for (guint i = 0; i < place->n_picks; i++)
    lanes[place->picks[i]] = umber_constant_u32 (l->module, type->components + i);
  return umber_build_shuffle (l->b, whole, value, lanes, type->components);
}

UmberValue
lower_store (Lowerer     *l,
             const Place *place,
             UmberValue   value)
{
  const HlslType *scalar = hlsl_scalar_type (place->type->scalar);
  gboolean covers_all = place->n_picks == place->type->components && place->index == UMBER_NONE;
  UmberValue whole, picked, pointer;

  if (place->type->components == 0)
    return value;
  if (place->bit_field != NULL)
    value = lower_fit_bits (l, value, place->bit_field);

  if (place->kind == PLACE_OUTPUT)
    mesh_store (l, place, value);
  else if (place->n_picks == 0)
    store_whole (l, place, value);
  else if (place->index != UMBER_NONE && (pointer = lower_pointer_to (l, place)) != UMBER_NONE)
    store_through (l, place, pointer, scalar, value);
  else if (place->index == UMBER_NONE && is_shared (l, place) &&
           (!covers_all || place->kind == PLACE_ROW))
    for (guint i = 0; i < place->n_picks; i++)
      {
        pointer = point_to_component (l, place, place->picks[i]);
        store_through (l, place, pointer, scalar, lower_lane (l, value, i));
      }
  else
    {
      whole = covers_all && !hlsl_is_grid (place->type) ? value : load_whole (l, place);
      picked = place->index
                 ? umber_build_insert_lane (l->b, read_picks (l, place, whole), value, place->index)
                 : value;
      store_whole (l, place, merge_picks (l, place, whole, picked));
    }
  return value;
}
