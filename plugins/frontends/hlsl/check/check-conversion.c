/* Which types convert to which, what that costs an overload, and the nodes that do it. */

#include "checker.h"

/* From the mildest to the worst. Any number of one costs less than one of the next. */
typedef enum
{
  COST_RENAME, /* an enum as its integer, or an untyped integer as a uint */
  COST_SPLAT,
  COST_WIDEN,
  COST_TO_SIGNED,
  COST_TO_UNSIGNED,
  COST_NARROW,
  COST_TO_FLOAT,
  COST_TRUNCATE,
} Cost;

#define COST(kind) (G_GUINT64_CONSTANT (1) << (7 * (kind)))

static gboolean
is_line (const HlslType *type)
{
  return !hlsl_is_grid (type);
}

static gboolean
shape_converts (const HlslType *from,
                const HlslType *to)
{
  if (from->components == 1 || to->components == 1)
    return TRUE;
  if (from->kind == HLSL_TYPE_MATRIX && to->kind == HLSL_TYPE_MATRIX)
    return to->rows <= from->rows && to->columns <= from->columns;
  if (is_line (from) && is_line (to))
    return to->components <= from->components;
  return to->components == from->components;
}

const HlslType *
check_common_shape (const HlslType *a,
                    const HlslType *b)
{
  const HlslType *larger = a->components >= b->components ? a : b;
  const HlslType *smaller = larger == a ? b : a;

  if (larger->kind == HLSL_TYPE_SCALAR)
    return smaller;
  if (shape_converts (smaller, larger))
    return larger;
  return shape_converts (larger, smaller) ? smaller : NULL;
}

/* The width by which overloads rank a scalar, where the minimum precisions count as narrow. */
static guint
rank_of (HlslScalar scalar)
{
  return hlsl_is_float (scalar) ? scalar : scalar - hlsl_is_unsigned (scalar);
}

static guint64
scalar_cost (HlslScalar from,
             HlslScalar to)
{
  if (from == HLSL_LITERAL_INT || from == HLSL_LITERAL_FLOAT)
    {
      HlslScalar natural = from == HLSL_LITERAL_INT ? HLSL_INT : HLSL_FLOAT;

      if (to != natural && to != HLSL_BOOL && hlsl_is_float (to) == hlsl_is_float (natural))
        return to == HLSL_UINT ? COST (COST_RENAME) : COST (COST_WIDEN);
      if (to != HLSL_FLOAT && hlsl_is_float (to))
        return COST (COST_TO_FLOAT) + COST (COST_WIDEN);
      from = natural;
    }

  if (from == to)
    return 0;
  if (from == HLSL_BOOL)
    return COST (COST_TO_FLOAT);
  if (hlsl_is_float (from) != hlsl_is_float (to) || to == HLSL_BOOL)
    return hlsl_is_float (to) ? COST (COST_TO_FLOAT) + (to != HLSL_FLOAT) : COST (COST_NARROW);

  return (rank_of (to) > rank_of (from) ? COST (COST_WIDEN) : 0) +
         (rank_of (to) < rank_of (from) ? COST (COST_NARROW) : 0) +
         (hlsl_is_unsigned (to) > hlsl_is_unsigned (from) ? COST (COST_TO_UNSIGNED) : 0) +
         (hlsl_is_unsigned (to) < hlsl_is_unsigned (from) ? COST (COST_TO_SIGNED) : 0);
}

static gboolean
is_aggregate_data (const HlslType *type)
{
  return (type->kind == HLSL_TYPE_ARRAY || type->kind == HLSL_TYPE_STRUCT) && !type->holds_object &&
         type->components > 0 && type->weight <= HLSL_MAX_COMPONENTS;
}

/* Arrays and structs that flatten to the same scalars convert to each other. Since HLSL 2021, a
 * struct with a name needs a cast. */
static gboolean
are_look_alikes (const HlslType *a,
                 const HlslType *b)
{
  guint32 count = a->components;

  if (!is_aggregate_data (a) || !is_aggregate_data (b) || b->components != count)
    return FALSE;
  if ((a->record != NULL || b->record != NULL) && !(a->record != NULL && a->record->is_loose) &&
      !(b->record != NULL && b->record->is_loose))
    return FALSE;

  if (hlsl_is_numeric (hlsl_type_innermost (a)) && hlsl_is_numeric (hlsl_type_innermost (b)))
    count = 1;
  for (guint32 i = 0; i < count; i++)
    if (hlsl_type_leaf (a, i) != hlsl_type_leaf (b, i))
      return FALSE;
  return TRUE;
}

guint64
check_conversion_cost (const HlslType *from,
                       const HlslType *to)
{
  guint64 cost = 0;

  if (hlsl_type_equal (from, to) || from->kind == HLSL_TYPE_ERROR || to->kind == HLSL_TYPE_ERROR)
    return 0;

  if (from->kind == HLSL_TYPE_HEAP_ENTRY)
    return check_heap_holds (from, to) ? 0 : CHECK_NO_CONVERSION;
  if (hlsl_is_numeric (from) && hlsl_is_numeric (to))
    {
      /* Nothing turns into an enum by itself, and a scoped enum turns into nothing. */
      if (!shape_converts (from, to) || to->record != NULL ||
          (from->record != NULL && from->record->is_scoped))
        return CHECK_NO_CONVERSION;

      if (from->components != to->components)
        cost = COST (from->components < to->components ? COST_SPLAT : COST_TRUNCATE);
      else if (from->record != NULL)
        cost = COST (COST_RENAME);
      return cost + scalar_cost (from->scalar, to->scalar);
    }

  if (hlsl_is_object (from, HLSL_OBJECT_CONSTANTS))
    return check_conversion_cost (from->element, to);
  for (const HlslType *base = from; base != NULL && base->kind == HLSL_TYPE_STRUCT;
       base = base->record->base, cost += COST (COST_WIDEN))
    if (base == to)
      return cost;
  return are_look_alikes (from, to) ? COST (COST_NARROW) : CHECK_NO_CONVERSION;
}

/* Gives @scalar to all in @value that is still untyped, such as the branches of "c ? 0.1 : 1". */
static HlslExpr *
give_type (Checker    *c,
           HlslExpr   *value,
           HlslScalar  scalar)
{
  gboolean only_chooses = value->kind == HLSL_EXPR_CONDITIONAL || value->kind == HLSL_EXPR_SELECT ||
                          value->kind == HLSL_EXPR_SWIZZLE;
  HlslExpr *copy;

  if (!hlsl_is_numeric (value->type) || !hlsl_is_literal (value->type->scalar))
    return value;
  if (value->kind == HLSL_EXPR_LITERAL)
    return check_convert_literal (c, value, scalar);

  /* Arithmetic is done in 32 bits, unless the result is wanted in 64. */
  if (!only_chooses && (hlsl_is_float (scalar) != hlsl_is_float (value->type->scalar) ||
                        hlsl_scalar_bits (scalar) < 64))
    return value;
  if (!only_chooses && scalar == HLSL_UINT64)
    scalar = HLSL_INT64;

  copy = umber_arena_memdup (c->unit->arena, value,
                             sizeof *value + value->n_operands * sizeof (HlslExpr *));
  copy->type = hlsl_type_with_scalar (value->type, scalar);
  for (guint i = 0; i < value->n_operands; i++)
    {
      const HlslType *type = value->operands[i]->type;

      if (hlsl_is_numeric (type) && type->scalar == value->type->scalar)
        copy->operands[i] = check_cast (c, value->operands[i], hlsl_type_with_scalar (type, scalar),
                                        value->span);
    }
  return copy;
}

static HlslExpr *
convert_numeric (Checker        *c,
                 HlslExpr       *value,
                 const HlslType *type,
                 HlslSpan        span)
{
  if (type->scalar != value->type->scalar)
    value = give_type (c, value, type->scalar);
  return value->type == type ? value : check_node (c, HLSL_EXPR_CONVERT, type, span, value);
}

HlslExpr *
check_convert (Checker        *c,
               HlslExpr       *value,
               const HlslType *type)
{
  if (hlsl_type_equal (value->type, type) || is_error (value))
    return value;
  if (type->kind == HLSL_TYPE_ERROR)
    return check_error (c, value->span);
  if (check_conversion_cost (value->type, type) == CHECK_NO_CONVERSION)
    return check_fail (c, value->span, "cannot convert '%s' to '%s'", check_name_of (c, value->type),
                       check_name_of (c, type));

  if (value->type->kind == HLSL_TYPE_HEAP_ENTRY)
    return check_heap_resource (c, value, type);
  if (hlsl_is_numeric (type))
    {
      if (type->components < value->type->components)
        hlsl_warn_as (c->unit, "conversion", value->span, "'%s' is truncated to '%s'",
                      check_name_of (c, value->type), check_name_of (c, type));
      return convert_numeric (c, value, type, value->span);
    }

  value = check_contents (c, value);
  return check_has_subobject (value->type, type)
           ? check_subobject (c, value, type)
           : check_node (c, HLSL_EXPR_CONVERT, type, value->span, value);
}

HlslExpr *
check_cast (Checker        *c,
            HlslExpr       *value,
            const HlslType *type,
            HlslSpan        span)
{
  const HlslType *from;

  if (type->kind == HLSL_TYPE_VOID)
    return check_node (c, HLSL_EXPR_COMMA, type, span, value);
  if (hlsl_is_numeric (value->type) && hlsl_is_numeric (type) && shape_converts (value->type, type))
    return convert_numeric (c, value, type, span);
  if (check_conversion_cost (value->type, type) != CHECK_NO_CONVERSION)
    return check_convert (c, value, type);
  if (!check_is_storable (c, type, span))
    return check_error (c, span);

  value = check_contents (c, value);
  from = value->type;

  if (hlsl_is_numeric (from) && from->components == 1 && !hlsl_is_numeric (type) &&
      type->kind != HLSL_TYPE_OBJECT)
    {
      /* The literal's whole value is converted for each component. */
      if (value->kind == HLSL_EXPR_LITERAL)
        value = give_type (c, value, hlsl_is_float (from->scalar) ? HLSL_DOUBLE : HLSL_INT64);
      return check_node (c, HLSL_EXPR_FILL, type, span, value);
    }

  if (from->kind >= HLSL_TYPE_SCALAR && from->components >= type->components &&
      !(hlsl_is_numeric (from) && hlsl_is_numeric (type)) && type->kind != HLSL_TYPE_OBJECT)
    return check_compose (c, type, &value, 1, span);

  return check_fail (c, span, "cannot cast '%s' to '%s'", check_name_of (c, from),
                     check_name_of (c, type));
}

HlslExpr *
check_condition (Checker  *c,
                 HlslExpr *value)
{
  if (is_error (value) || (hlsl_is_numeric (value->type) && value->type->components == 1))
    return check_cast (c, value, hlsl_scalar_type (HLSL_BOOL), value->span);

  return check_fail (c, value->span, "a condition must be a scalar, not '%s'%s",
                     check_name_of (c, value->type),
                     hlsl_is_numeric (value->type) ? "; use any() or all()" : "");
}

HlslExpr *
check_settle (Checker  *c,
              HlslExpr *value)
{
  HlslScalar scalar;

  if (!hlsl_is_numeric (value->type) || !hlsl_is_literal (value->type->scalar))
    return value;

  if (value->type->scalar == HLSL_LITERAL_FLOAT)
    scalar = HLSL_FLOAT;
  else if (value->kind != HLSL_EXPR_LITERAL || value->integer == (gint32) value->integer)
    scalar = HLSL_INT;
  else
    scalar = value->integer == (guint32) value->integer ? HLSL_UINT : HLSL_INT64;
  return convert_numeric (c, value, hlsl_type_with_scalar (value->type, scalar), value->span);
}

HlslExpr *
check_settle_large (Checker  *c,
                    HlslExpr *value)
{
  gboolean is_large = value->kind == HLSL_EXPR_LITERAL && value->type->scalar == HLSL_LITERAL_INT &&
                      value->integer != (gint32) value->integer;

  return is_large ? check_settle (c, value) : value;
}
