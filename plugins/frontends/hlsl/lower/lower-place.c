/* Places: what an expression names, and how that is read and written. */

#include "lowerer.h"

static const guint8 in_order[] = { 0, 1, 2, 3 };

static Place
value_place (const HlslType *type,
             UmberValue      value)
{
  return (Place) { PLACE_VALUE, type, value };
}

UmberValue
lower_new_local (Lowerer        *l,
                 UmberType       type,
                 const HlslName *name)
{
  UmberType pointer = umber_type_cache_get_pointer (l->unit->types, UMBER_MODE_LOCAL, type);
  UmberValue local = umber_build_variable (l->b, pointer, UMBER_NONE);

  if (name != NULL)
    umber_value_set_name (l->module, local, name->text);
  return local;
}

UmberValue
lower_spill (Lowerer        *l,
             UmberValue      value,
             const HlslName *name)
{
  UmberValue local = lower_new_local (l, umber_value_get_type (l->module, value), name);

  umber_build_store (l->b, local, value);
  return local;
}

gboolean
lower_fits (Lowerer    *l,
            UmberValue  value,
            UmberType   type)
{
  if (umber_value_get_type (l->module, value) == type)
    return TRUE;

  hlsl_unsupported (l->unit, l->span, "assignments, results and choices of push constants, shader "
                                      "records and images whose format has another signedness");
  return FALSE;
}

UmberValue
lower_shared_global (Lowerer    *l,
                     UmberMode   mode,
                     UmberType   type,
                     const char *name)
{
  UmberType pointer = umber_type_cache_get_pointer (l->unit->types, mode, type);
  UmberValue variable;

  for (guint i = 0; i < l->n_shared_globals; i++)
    if (umber_value_get_type (l->module, l->shared_globals[i]) == pointer)
      return l->shared_globals[i];

  variable = lower_new_global (l, mode, type, UMBER_NONE, name, l->span);
  umber_arena_append (l->unit->arena, l->shared_globals, l->n_shared_globals, variable);
  return variable;
}

UmberValue
lower_find_memory (Lowerer    *l,
                   UmberValue  value)
{
  UmberValue variable;

  if (!lower_is_constant (l, value))
    return lower_spill (l, value, NULL);

  for (guint i = 0; i < l->n_tables; i++)
    if (l->tables[i].constant == value)
      return l->tables[i].variable;

  variable = lower_new_global (l, UMBER_MODE_PRIVATE, umber_value_get_type (l->module, value),
                               value, NULL, l->span);
  umber_value_set_attribute (l->module, variable, UMBER_ATTRIBUTE_READ_ONLY, 1);
  umber_arena_append (l->unit->arena, l->tables, l->n_tables, { value, variable });
  return variable;
}

static Place
place_of_variable (Lowerer      *l,
                   HlslVariable *variable)
{
  if (variable->constant != UMBER_NONE)
    return value_place (variable->type, variable->constant);
  if (variable->heap != HLSL_HEAP_NONE && variable->lowered == UMBER_NONE)
    lower_declare_resource (l, variable);
  if (variable->storage == HLSL_STORAGE_RESOURCE)
    return (Place) { PLACE_BINDING, variable->type, .resource = variable };
  if (variable->alias != NULL)
    return (Place) { PLACE_BINDING, variable->type, .resource = variable->alias,
                    .index = variable->lowered };

  /* A jump to a case may have passed over its declaration. */
  if (variable->storage == HLSL_STORAGE_LOCAL_STATIC && variable->lowered == UMBER_NONE)
    lower_local_static (l, variable);
  if (variable->is_value)
    return value_place (variable->type, variable->lowered);

  /* A method's object, or an output, may be in a buffer. */
  return (Place) { PLACE_POINTER, variable->type, variable->lowered,
                  .is_in_buffer = lower_is_buffer_mode (umber_deref_get_mode (l->module, variable->lowered)) };
}

static Place
place_of_field (Lowerer        *l,
                const HlslExpr *expression)
{
  const HlslVariable *field = expression->operands[0]->type->record->fields[expression->field];
  Place parent = lower_place (l, expression->operands[0]);

  if (field->type->components == 0)
    return value_place (field->type, umber_constant_zero (l->module, lower_type (l, field->type)));
  if (parent.kind != PLACE_POINTER)
    return value_place (field->type,
                        umber_build_extract (l->b, lower_load (l, &parent), field->index));

  return (Place) {
    PLACE_POINTER,
    field->type,
    umber_build_deref_member (l->b, parent.value, parent.is_in_buffer ? field->unit : field->index),
    .bit_field = field->bits > 0 ? field : NULL,
    .is_copy = parent.is_copy,
    .is_in_buffer = parent.is_in_buffer,
    .is_row_major = hlsl_is_row_major (field),
  };
}

static Place
pick (Place         place,
      const guint8 *picks,
      guint         n_picks)
{
  guint8 outer[4];

  memcpy (outer, place.n_picks > 0 ? place.picks : in_order, sizeof outer);
  for (guint i = 0; i < n_picks; i++)
    place.picks[i] = place.n_picks > 0 ? outer[picks[i]] : picks[i];
  place.n_picks = n_picks;
  return place;
}

static Place
place_of_swizzle (Lowerer        *l,
                  const HlslExpr *expression)
{
  Place parent = lower_place (l, expression->operands[0]);

  if (parent.index == UMBER_NONE && parent.bit_field == NULL)
    return pick (parent, expression->picks, expression->type->components);
  if (expression->type->components == 1)
    return parent;
  return value_place (expression->type, umber_build_splat (l->b, lower_load (l, &parent),
                                                           expression->type->components));
}

static gboolean
is_transposed (const Place *place)
{
  return place->is_in_buffer && lower_is_transposed (place->type, place->is_row_major);
}

static Place
place_of_element (Lowerer        *l,
                  const HlslExpr *expression)
{
  const HlslType *whole = expression->operands[0]->type, *type = expression->type;
  Place parent = lower_place (l, expression->operands[0]);
  UmberValue index = lower_expression (l, expression->operands[1]);
  gboolean is_line = hlsl_is_numeric (whole) && !hlsl_is_grid (whole);
  guint64 position = lower_is_constant (l, index) ? umber_constant_get_bits (l->module, index)
                                                  : G_MAXUINT64;

  lower_at (l, expression->span);
  if (whole->kind == HLSL_TYPE_OBJECT)
    return lower_buffer_element (l, &parent, index);
  if (position != G_MAXUINT64 && whole->kind != HLSL_TYPE_ARRAY &&
      position >= hlsl_type_n_parts (whole))
    position = G_MAXUINT64;
  if (parent.kind == PLACE_BINDING)
    return lower_binding_element (l, parent, index);

  if (is_line && whole->components == type->components)
    return parent;
  if (is_line && position != G_MAXUINT64)
    return pick (parent, &in_order[position], 1);
  if (is_line && (parent.kind != PLACE_POINTER || parent.n_picks > 0))
    {
      parent = pick (parent, in_order, whole->components);
      parent.index = index;
      return parent;
    }

  /* The rows of a matrix that is stored by column are nowhere in memory. */
  if (is_transposed (&parent) && position != G_MAXUINT64)
    {
      guint8 first = (guint8) (position * whole->columns);

      return pick (parent, (guint8[]) { first, first + 1, first + 2, first + 3 }, whole->columns);
    }
  if (is_transposed (&parent))
    parent = value_place (whole, lower_load (l, &parent));

  if (parent.kind != PLACE_POINTER && position < hlsl_type_n_parts (whole))
    return value_place (type,
                        umber_build_extract (l->b, lower_load (l, &parent), (guint32) position));
  if (parent.kind != PLACE_POINTER)
    parent = (Place) { PLACE_POINTER, .value = lower_find_memory (l, lower_load (l, &parent)),
                      .is_copy = TRUE };

  parent.type = type;
  parent.value = umber_build_deref_array (l->b, parent.value, index);
  return parent;
}

static Place
place_of_texel (Lowerer        *l,
                const HlslExpr *expression)
{
  Place place = { PLACE_TEXEL, expression->type, lower_expression (l, expression->operands[0]) };

  place.coordinate = lower_expression (l, expression->operands[1]);
  if (expression->operands[2] != NULL)
    place.level = lower_expression (l, expression->operands[2]);
  lower_at (l, expression->span);
  return place;
}

Place
lower_place (Lowerer        *l,
             const HlslExpr *expression)
{
  Place place;

  switch (expression->kind)
    {
    case HLSL_EXPR_ASSIGN:
    case HLSL_EXPR_UPDATE:
      if (expression->is_postfix)
        return value_place (expression->type, lower_expression (l, expression));
      lower_assignment (l, expression, &place);
      return place;
    case HLSL_EXPR_VARIABLE:
      return place_of_variable (l, expression->variable);
    case HLSL_EXPR_FIELD:
      return place_of_field (l, expression);
    case HLSL_EXPR_SWIZZLE:
      return place_of_swizzle (l, expression);
    case HLSL_EXPR_INDEX:
      return place_of_element (l, expression);
    case HLSL_EXPR_TEXEL:
      return place_of_texel (l, expression);
    case HLSL_EXPR_CONTENTS:
      if (hlsl_is_pointer (expression->operands[0]->type))
        return lower_pointee (l, lower_expression (l, expression->operands[0]),
                              expression->operands[0]->type);
      place = lower_place (l, expression->operands[0]);
      return (Place) { PLACE_POINTER, expression->type, lower_buffer_block (l, &place),
                      .is_in_buffer = TRUE };
    default:
      return value_place (expression->type, lower_expression (l, expression));
    }
}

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
    case PLACE_BINDING:
      return lower_load_binding (l, place);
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

  if (hlsl_is_grid (type))
    return umber_build_deref_part (l->b,
                                   umber_build_deref_part (l->b, place->value,
                                                           indices[is_transposed (place)]),
                                   indices[!is_transposed (place)]);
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

  if (memcmp (place->picks, in_order, place->n_picks) == 0)
    return place->index;

  for (guint i = 0; i < place->n_picks; i++)
    positions[i] = umber_constant_u32 (l->module, place->picks[i]);
  return umber_build_extract_lane (l->b, lower_vector (l, positions, place->n_picks), place->index);
}

UmberValue
lower_pointer_to (Lowerer     *l,
                  const Place *place)
{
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
  return place->kind == PLACE_POINTER &&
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
      umber_build_image_store (l->b, place->value, place->coordinate, lower_sample_of (l, place), value);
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

  if (place->kind == PLACE_VALUE || place->is_copy)
    hlsl_unsupported (l->unit, l->span,
                      "writes to a computed row of a column-major integer matrix in a buffer");
  else if (place->n_picks == 0)
    store_whole (l, place, value);
  else if (place->index != UMBER_NONE && (pointer = lower_pointer_to (l, place)) != UMBER_NONE)
    store_through (l, place, pointer, scalar, value);
  else if (place->index == UMBER_NONE && is_shared (l, place) && !covers_all)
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
