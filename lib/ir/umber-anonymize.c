/* Names are part of a struct's identity, so dropping them means new types for a whole module. The
 * parts of a type or a constant are older than it is, so one pass over the handles is enough. */

#include "umber-constant.h"
#include "umber-module-private.h"

static UmberType
get_anonymous_twin (UmberTypeCache  *cache,
                    UmberType        type,
                    const UmberType *twins)
{
  const UmberTypeInfo *info = umber_type_info (cache, type);
  g_autofree UmberMember *members = NULL;

  switch (info->kind)
    {
    case UMBER_KIND_POINTER:
      return umber_type_cache_get_pointer (cache, info->mode, twins[info->element]);

    case UMBER_KIND_ARRAY:
      if (twins[info->element] == info->element)
        return type;
      if (info->length_value || (info->length == 0 && info->traits & UMBER_TRAIT_UNSIZED))
        return umber_type_cache_get_open_array (cache, twins[info->element], info->length_value,
                                                info->stride);
      return umber_type_cache_get_array (cache, twins[info->element], info->length, info->stride);

    case UMBER_KIND_STRUCT:
      members = g_new (UmberMember, info->length);
      for (guint i = 0; i < info->length; i++)
        {
          members[i] = info->members[i];
          members[i].name = NULL;
          members[i].type = twins[members[i].type];
        }
      return umber_type_cache_get_struct (cache, NULL, members, info->length,
                                          (info->traits & UMBER_TRAIT_BLOCK) != 0);

    default:
      return type;
    }
}

void
umber_module_anonymize_types (UmberModule *module)
{
  guint n_types = umber_type_cache_get_bound (module->types);
  guint n_values = module->n_values;
  g_autofree UmberType *twins = g_new0 (UmberType, n_types);

  for (UmberType type = 0; type < n_types; type++)
    twins[type] = get_anonymous_twin (module->types, type, twins);

  for (UmberValue value = 1; value < n_values; value++)
    {
      UmberType twin = twins[umber_type_of (module, value)];
      UmberValue replacement = UMBER_NONE;

      if (twin == umber_type_of (module, value) || module->instructions[value].replacement)
        continue;

      /* Constants are interned by their types, so they are made anew. */
      if (umber_op_of (module, value) == UMBER_OP_CONSTANT)
        replacement = umber_constant_from_parts (module, twin, umber_operands_of (module, value),
                                                 module->instructions[value].operands.length);
      else if (umber_op_of (module, value) == UMBER_OP_UNDEFINED)
        replacement = umber_constant_undefined (module, twin);
      else
        module->instructions[value].type = twin;

      module->instructions[value].replacement = replacement;
      module->revision++;
    }
}
