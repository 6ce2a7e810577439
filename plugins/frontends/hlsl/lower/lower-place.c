/* Places: what an expression names. */

#include "stages/mesh.h"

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
  if (mesh_is_parameter (variable))
    return mesh_place (variable, PLACE_OUTPUT);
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
                  .is_in_buffer = lower_is_buffer_mode (
                    umber_deref_get_mode (l->module, variable->lowered)) };
}

static Place
place_of_field (Lowerer        *l,
                const HlslExpr *expression)
{
  const HlslVariable *field = expression->operands[0]->type->record->fields[expression->field];
  Place parent = lower_place (l, expression->operands[0]);

  if (field->type->components == 0)
    return value_place (field->type, lower_zero (l, field->type));
  if (parent.kind == PLACE_OUTPUT)
    return mesh_field (l, &parent, field);
  if (parent.kind != PLACE_POINTER)
    return value_place (field->type,
                        umber_build_extract (l->b, lower_load (l, &parent), field->index));

  return (Place) {
    PLACE_POINTER,
    field->type,
    umber_build_deref_member (l->b, parent.value, parent.is_in_buffer ? field->unit : field->index),
    .bit_field = field->bits > 0 ? field : NULL,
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
  if (parent.kind == PLACE_OUTPUT && !is_line)
    return mesh_element (l, &parent, index);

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
  if (lower_is_by_column (&parent))
    return pick ((Place) { PLACE_ROW, type, parent.value, index, .is_in_buffer = TRUE }, in_order,
                 whole->columns);

  if (parent.kind != PLACE_POINTER && position < hlsl_type_n_parts (whole))
    return value_place (type,
                        umber_build_extract (l->b, lower_load (l, &parent), (guint32) position));
  if (parent.kind != PLACE_POINTER)
    parent = (Place) { PLACE_POINTER, .value = lower_find_memory (l, lower_load (l, &parent)) };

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
