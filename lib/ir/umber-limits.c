/* Measures types and chains of derefs, each in one sweep. docs/limits.md lists the limits. */

#include "umber-limits-private.h"

#include "umber-module-private.h"
#include "umber-region.h"
#include "umber-value.h"

#define MAX_MEMBERS 262144
#define MAX_EMPTY_PARTS 4194304
#define MAX_STEPS 1024

typedef struct
{
  guint64 n_members; /* an array's element counts once */
  guint64 n_empty;   /* structs without members, which no count of scalars sees */
} Extent;

/* A type's parts have lower handles than itself. */
const char *
umber_module_find_large_type (UmberModule *module)
{
  guint bound = umber_type_cache_get_bound (module->types);
  g_autofree Extent *extents = g_new0 (Extent, bound);

  for (UmberType type = UMBER_N_SHARED_TYPES; type < bound; type++)
    {
      const UmberTypeInfo *info = umber_type_info (module->types, type);
      Extent *extent = &extents[type];

      if (info->kind == UMBER_KIND_ARRAY)
        *extent = (Extent) { extents[info->element].n_members,
                             extents[info->element].n_empty * MAX (info->length, 1) };
      else if (info->kind == UMBER_KIND_STRUCT)
        *extent = (Extent) { info->length, info->length == 0 };

      for (guint i = 0; info->kind == UMBER_KIND_STRUCT && i < info->length; i++)
        {
          extent->n_members += extents[info->members[i].type].n_members;
          extent->n_empty += extents[info->members[i].type].n_empty;
        }

      if (extent->n_members > MAX_MEMBERS)
        return "a type has more than " G_STRINGIFY (MAX_MEMBERS) " members, with those of the "
               "structs inside it";
      if (extent->n_empty > MAX_EMPTY_PARTS)
        return "a type holds more than " G_STRINGIFY (MAX_EMPTY_PARTS) " empty structs";
    }
  return NULL;
}

const char *
umber_module_find_long_chain (UmberModule *module,
                              UmberValue  *culprit)
{
  g_autofree guint16 *n_steps = NULL;

  /* Any other step leads deeper into a type, and types end sooner. */
  if (umber_module_count_at_most (module, UMBER_OP_DEREF_CAST) == 0 &&
      umber_module_count_at_most (module, UMBER_OP_DEREF_POINTER_AS_ARRAY) == 0)
    return NULL;

  n_steps = g_new0 (guint16, module->n_values);
  UMBER_FOREACH_BELOW (value, module, UMBER_ROOT_REGION)
    {
      UmberOp op = umber_op_of (module, value);

      if (op == UMBER_OP_DEREF_CAST || umber_op_has (op, UMBER_PROPERTY_DEREF))
        n_steps[value] = n_steps[umber_operand_of (module, value, 0)] + 1;
      if (n_steps[value] > MAX_STEPS)
        {
          *culprit = value;
          return "a pointer is more than " G_STRINGIFY (MAX_STEPS) " derefs and casts from its "
                 "variable or address";
        }
    }
  return NULL;
}
