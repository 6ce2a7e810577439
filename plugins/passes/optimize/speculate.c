/* Which instructions may run where the source would not have run them. They must be harmless
 * whatever their operands are: no effect, no division, no access out of bounds. */

#include "tree.h"

static gboolean
is_always_in_bounds (UmberModule *module,
                     UmberValue   pointer)
{
  UmberMode mode = umber_deref_get_mode (module, pointer);
  guint part;

  while (get_direct_part (module, pointer, &part))
    pointer = umber_value_get_operand (module, pointer, 0);

  if (umber_value_get_op (module, pointer) != UMBER_OP_VARIABLE)
    return FALSE;

  /* Not every element of an array of buffers needs to be bound. */
  if (mode == UMBER_MODE_UNIFORM)
    return umber_module_describe (module, umber_deref_get_pointee (module, pointer))->kind
           == UMBER_KIND_STRUCT;
  return mode == UMBER_MODE_INPUT || mode == UMBER_MODE_PUSH_CONSTANT;
}

gboolean
may_speculate (UmberModule *module,
               UmberValue   value)
{
  UmberValue first = umber_value_get_operand (module, value, 0);

  if (umber_value_get_effects (module, value) || is_division_op (umber_value_get_op (module, value)))
    return FALSE;

  switch (umber_value_get_op (module, value))
    {
    case UMBER_OP_DEREF_MEMBER:
    case UMBER_OP_DEREF_ARRAY:
      return is_always_in_bounds (module, value);

    case UMBER_OP_LOAD:
      return is_always_in_bounds (module, first);

    case UMBER_OP_EXTRACT_LANE:
    case UMBER_OP_INSERT_LANE:
      return FALSE;

    default:
      return !(umber_value_describe_type (module, first)->traits & UMBER_TRAIT_HOLDS_RESOURCE);
    }
}
