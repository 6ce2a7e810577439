/* A signature is an op with the types of its result and of its data. A back end says by those what
 * it can do with scalars and vectors. */

#include "umber-run-private.h"

#include "umber-value.h"

static gboolean
holds (UmberBackend          *backend,
       UmberBackendInterface *iface,
       UmberModule           *module,
       UmberType              type)
{
  UmberType lane = umber_module_describe (module, type)->element;

  return iface->accepts_type == NULL ||
         (iface->accepts_type (backend, module, lane) &&
          (lane == type || iface->accepts_type (backend, module, type)));
}

gboolean
umber_backend_accepts (UmberBackend *backend,
                       UmberModule  *module,
                       UmberOp       op,
                       UmberType     result,
                       UmberType     operand)
{
  UmberBackendInterface *iface = UMBER_BACKEND_GET_IFACE (backend);

  if (!holds (backend, iface, module, result) ||
      (operand != result && !holds (backend, iface, module, operand)))
    return FALSE;
  if (op == UMBER_OP_NONE)
    return TRUE;
  if (op != UMBER_OP_PARAMETER && iface->accepts_op != NULL && !iface->accepts_op (backend, op))
    return FALSE;
  return iface->accepts_signature == NULL ||
         iface->accepts_signature (backend, op, result, operand);
}

static gboolean
is_basic (UmberModule *module,
          UmberType    type)
{
  UmberTypeKind kind = umber_module_describe (module, type)->kind;

  return kind == UMBER_KIND_SCALAR || kind == UMBER_KIND_VECTOR;
}

gboolean
umber_value_get_signature (UmberModule *module,
                           UmberValue   value,
                           UmberType   *result,
                           UmberType   *operand)
{
  UmberOp op = umber_value_get_op (module, value);
  UmberValue data = value;

  switch (op)
    {
    case UMBER_OP_CONSTRUCT:
    case UMBER_OP_EXTRACT:
    case UMBER_OP_BARRIER:
    case UMBER_OP_ATOMIC:
    case UMBER_OP_IMAGE_ATOMIC:
      return FALSE;
    case UMBER_OP_LOAD_AT_OFFSET:
    case UMBER_OP_LOAD_AT_ADDRESS:
    case UMBER_OP_ATOMIC_AT_OFFSET:
    case UMBER_OP_ATOMIC_AT_ADDRESS:
    case UMBER_OP_BUFFER_SIZE:
    case UMBER_OP_WAVE_ELECT:
      break;
    case UMBER_OP_SELECT:
    case UMBER_OP_WAVE_COUNT_BITS:
      data = umber_value_get_operand (module, value, 1);
      break;
    case UMBER_OP_WAVE_COMBINE:
    case UMBER_OP_STORE_AT_ADDRESS:
      data = umber_value_get_operand (module, value, 2);
      break;
    case UMBER_OP_STORE_AT_OFFSET:
      data = umber_value_get_operand (module, value, 4);
      break;
    default:
      if (op != UMBER_OP_SWITCH && (op < UMBER_OP_DEREF_MEMBER || op >= UMBER_OP_FIRST_REGISTERED ||
                                    umber_value_get_type (module, value) == UMBER_NONE))
        return FALSE;
      data = umber_value_get_operand (module, value, 0);
    }

  *operand = umber_value_get_type (module, data);
  *result = umber_value_get_type (module, value);
  if (*result == UMBER_NONE)
    *result = *operand;
  return is_basic (module, *result) && is_basic (module, *operand);
}
