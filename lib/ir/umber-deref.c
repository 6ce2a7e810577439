/* Questions about deref chains. */

#include "umber-deref.h"
#include "umber-inline-private.h"

UmberDerefKind
umber_deref_get_kind (UmberModule *module,
                      UmberValue   deref)
{
  switch (umber_op_of (module, deref))
    {
    case UMBER_OP_VARIABLE:
      return UMBER_DEREF_VARIABLE;
    case UMBER_OP_DEREF_MEMBER:
      return UMBER_DEREF_MEMBER;
    case UMBER_OP_DEREF_ARRAY:
    case UMBER_OP_DEREF_WILDCARD:
      return UMBER_DEREF_ARRAY;
    case UMBER_OP_DEREF_POINTER_AS_ARRAY:
      return UMBER_DEREF_POINTER_AS_ARRAY;
    case UMBER_OP_DEREF_CAST:
      return UMBER_DEREF_CAST;
    default:
      return UMBER_DEREF_UNKNOWN;
    }
}

UmberArrayDerefKind
umber_deref_get_array_kind (UmberModule *module,
                            UmberValue   deref)
{
  g_return_val_if_fail (umber_deref_get_kind (module, deref) == UMBER_DEREF_ARRAY,
                        UMBER_ARRAY_DEREF_INDIRECT);

  if (umber_op_of (module, deref) == UMBER_OP_DEREF_WILDCARD)
    return UMBER_ARRAY_DEREF_WILDCARD;
  if (umber_op_of (module, umber_operand_of (module, deref, 1)) == UMBER_OP_CONSTANT)
    return UMBER_ARRAY_DEREF_DIRECT;
  return UMBER_ARRAY_DEREF_INDIRECT;
}

UmberMode
umber_deref_get_mode (UmberModule *module,
                      UmberValue   deref)
{
  return umber_mode_of (module, deref);
}

UmberType
umber_deref_get_pointee (UmberModule *module,
                         UmberValue   deref)
{
  return umber_pointee_of (module, deref);
}

UmberValue
umber_deref_get_root (UmberModule *module,
                      UmberValue   deref)
{
  while (umber_op_has (umber_op_of (module, deref), UMBER_PROPERTY_DEREF))
    deref = umber_operand_of (module, deref, 0);
  return deref;
}

gboolean
umber_deref_is_read_only (UmberModule *module,
                          UmberValue   deref)
{
  switch (umber_info_of (module, deref)->mode)
    {
    case UMBER_MODE_INPUT:
    case UMBER_MODE_UNIFORM:
    case UMBER_MODE_PUSH_CONSTANT:
    case UMBER_MODE_RESOURCE:
    case UMBER_MODE_SHADER_RECORD:
      return TRUE;
    case UMBER_MODE_STORAGE:
    case UMBER_MODE_PRIVATE:
      return umber_value_get_attribute (module, umber_deref_get_root (module, deref),
                                        UMBER_ATTRIBUTE_READ_ONLY, NULL);
    default:
      return FALSE;
    }
}
