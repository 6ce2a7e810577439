/* Names and lengths are part of a type's identity, so changing them means new types for a whole
 * module. The parts of a type or a constant are older than it is, so one pass over the handles is
 * enough. */

#include "umber-constant.h"
#include "umber-module-private.h"

typedef enum
{
  CHANGE_NAMES,
  CHANGE_LENGTHS,
} Change;

static UmberType
get_twin (UmberModule     *module,
          UmberType        type,
          const UmberType *twins,
          Change           change)
{
  UmberTypeCache *cache = module->types;
  const UmberTypeInfo *info = umber_type_info (cache, type);
  UmberValue length = umber_resolve (module, info->length_value);
  g_autofree UmberMember *members = NULL;

  switch (info->kind)
    {
    case UMBER_KIND_POINTER:
      return umber_type_cache_get_pointer (cache, info->mode, twins[info->element]);

    case UMBER_KIND_ARRAY:
      if (change == CHANGE_LENGTHS && umber_op_of (module, length) == UMBER_OP_CONSTANT)
        return umber_type_cache_get_array (cache, twins[info->element],
                                           (guint) umber_constant_get_bits (module, length),
                                           info->stride);
      if (twins[info->element] == info->element)
        return type;
      if (info->length_value || (info->length == 0 && info->traits & UMBER_TRAIT_UNSIZED))
        return umber_type_cache_get_open_array (cache, twins[info->element], info->length_value,
                                                info->stride);
      return umber_type_cache_get_array (cache, twins[info->element], info->length, info->stride);

    case UMBER_KIND_STRUCT:
      if (info->length == 2 && g_strcmp0 (info->name, UMBER_SPARSE_TEXEL) == 0 &&
          info->members[1].type < UMBER_N_SHARED_TYPES &&
          type == umber_get_sparse_texel (cache, info->members[1].type))
        return type;

      members = g_new (UmberMember, info->length);
      for (guint i = 0; i < info->length; i++)
        {
          members[i] = info->members[i];
          members[i].type = twins[members[i].type];
          if (change == CHANGE_NAMES)
            members[i].name = NULL;
        }
      return umber_type_cache_get_struct (cache, change == CHANGE_NAMES ? NULL : info->name,
                                          members, info->length,
                                          (info->traits & UMBER_TRAIT_BLOCK) != 0);

    default:
      return type;
    }
}

static void
change_types (UmberModule *module,
              Change       change)
{
  guint n_types = umber_type_cache_get_bound (module->types);
  guint n_values = module->n_values;
  g_autofree UmberType *twins = g_new0 (UmberType, n_types);

  for (UmberType type = 0; type < n_types; type++)
    twins[type] = get_twin (module, type, twins, change);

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

void
umber_module_anonymize_types (UmberModule *module)
{
  change_types (module, CHANGE_NAMES);
}

void
umber_module_resolve_lengths (UmberModule *module)
{
  change_types (module, CHANGE_LENGTHS);
}
