/* Bounds the IR that a little source can ask for. docs/limits.md lists the limits. */

#include "lowerer.h"

#define MAX_PARTS 500000
#define MAX_FILLED (1 << 24)
#define MAX_VALUES (1 << 21)
#define MAX_INSTANCES 1024

static gboolean
allow (Lowerer    *l,
       guint64     amount,
       guint       limit,
       const char *what)
{
  if (amount > limit && !l->is_over_budget)
    {
      hlsl_error_aloud (l->unit, l->span, "the shader passes the limit of %u %s", limit, what);
      l->is_over_budget = TRUE;
    }
  return !l->is_over_budget;
}

gboolean
lower_may_take_apart (Lowerer        *l,
                      const HlslType *type)
{
  l->n_parts += hlsl_is_numeric (type) ? type->components : hlsl_type_n_parts (type);
  return allow (l, l->n_parts, MAX_PARTS,
                "parts of arrays and structs that are converted one by one");
}

gboolean
lower_may_fill (Lowerer *l,
                guint64  n_parts)
{
  l->n_filled += n_parts;
  return allow (l, l->n_filled, MAX_FILLED, "parts of arrays and structs that one value fills");
}

gboolean
lower_may_add_instance (Lowerer            *l,
                        const HlslInstance *instance)
{
  l->span = instance->function->result.span;
  return allow (l, instance->number, MAX_INSTANCES,
                "copies of a function, one for each mix of memory and resources that it takes") &&
         allow (l, umber_module_get_value_bound (l->module), MAX_VALUES, "instructions");
}

static guint64
count_parts (const HlslType *type)
{
  guint64 n_parts = hlsl_type_n_parts (type);

  if (type->kind == HLSL_TYPE_ARRAY)
    return n_parts + count_parts (type->element);
  for (guint i = 0; type->kind == HLSL_TYPE_STRUCT && i < type->record->n_fields; i++)
    n_parts += count_parts (hlsl_type_part (type, i));
  return n_parts;
}

UmberValue
lower_zero (Lowerer        *l,
            const HlslType *type)
{
  if (l->is_over_budget || !lower_may_fill (l, count_parts (type)))
    return lower_undefined (l, type);
  return umber_constant_zero (l->module, lower_type (l, type));
}

UmberValue
lower_undefined (Lowerer        *l,
                 const HlslType *type)
{
  return umber_constant_undefined (l->module, lower_type (l, type));
}
