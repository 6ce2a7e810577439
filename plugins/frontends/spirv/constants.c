/* Reads constants, specialized or not. What is worked out from specialization constants goes into
 * the root region. */

#include "reader.h"

gboolean
spv_get_constant (SpvReader *r,
                  guint32    id,
                  guint64   *number)
{
  const SpvEntry *entry = spv_find (r, id);

  if (entry->kind != SPV_KIND_VALUE || entry->type->op != SpvOpTypeInt
      || umber_value_get_op (r->module, entry->value) != UMBER_OP_CONSTANT)
    return FALSE;

  *number = umber_constant_get_bits (r->module, entry->value);
  return TRUE;
}

static UmberValue
get_zero (SpvReader *r,
          SpvType   *type)
{
  const UmberTypeInfo *info = umber_module_describe (r->module, type->bare);
  UmberValue *parts;

  if (type->zero)
    return type->zero;
  if (info->kind == UMBER_KIND_VOID
      || info->traits & (UMBER_TRAIT_HOLDS_RESOURCE | UMBER_TRAIT_UNSIZED | UMBER_TRAIT_SPECIALIZED))
    spv_refuse (r, "a null that holds a pointer, a resource or a specialized length", NULL);
  if (info->kind <= UMBER_KIND_MATRIX)
    return umber_constant_zero (r->module, type->bare);

  spv_spend (r, info->length);
  parts = umber_arena_new0 (r->arena, UmberValue, info->length);
  for (guint i = 0; i < info->length; i++)
    parts[i] = get_zero (r, type->members ? type->members[i] : type->element);

  return type->zero = umber_constant_from_parts (r->module, type->bare, parts, info->length);
}

static UmberValue
read_scalar (SpvReader *r)
{
  const UmberTypeInfo *info = umber_module_describe (r->module, r->in.type->bare);
  gboolean is_bool = r->in.op != SpvOpConstant && r->in.op != SpvOpSpecConstant;
  guint64 bits = r->in.op == SpvOpConstantTrue || r->in.op == SpvOpSpecConstantTrue;

  if (info->kind != UMBER_KIND_SCALAR || is_bool != (info->base == UMBER_BASE_BOOL))
    spv_fail (r, "its type does not fit it");
  if (!is_bool)
    bits = spv_word (r, 0) | (info->bits == 64 ? (guint64) spv_word (r, 1) << 32 : 0);

  return umber_constant_from_bits (r->module, info->bare, bits);
}

/* One without a number can never be specialized. */
static UmberValue
read_spec_constant (SpvReader *r)
{
  const SpvDecorationNode *id = spv_find_decoration (r->in.result->decorations, SpvDecorationSpecId);
  UmberValue value = read_scalar (r);

  if (id)
    {
      value = umber_build_spec_constant (r->builder, value);
      umber_value_set_attribute (r->module, value, UMBER_ATTRIBUTE_SPEC_ID,
                                 spv_get_argument (r, id));
    }

  return value;
}

/* A part that is undefined may as well be zero, which keeps the whole a constant. */
static UmberValue
read_composite (SpvReader *r)
{
  UmberValue *parts = spv_get_scratch (r, r->in.n_operands);

  for (guint i = 0; i < r->in.n_operands; i++)
    {
      parts[i] = spv_operand (r, i);
      if (umber_value_get_op (r->module, parts[i]) == UMBER_OP_UNDEFINED)
        parts[i] = get_zero (r, spv_find (r, spv_word (r, i))->type);
    }

  return spv_build_with (r, UMBER_OP_CONSTRUCT, r->in.type->bare, 0, parts, r->in.n_operands);
}

/* Nothing may be reached through a null pointer, so any other serves as well. */
static void
read_null (SpvReader *r)
{
  const UmberTypeInfo *info = umber_module_describe (r->module, r->in.type->bare);

  r->in.result->type = r->in.type;
  if (info->kind == UMBER_KIND_POINTER)
    spv_define (r, umber_constant_undefined (r->module, info->bare));
  else if (info->traits & UMBER_TRAIT_SPECIALIZED)
    r->in.result->kind = SPV_KIND_NULL;
  else
    spv_define (r, get_zero (r, r->in.type));
}

static void
read_expression (SpvReader *r)
{
  r->in.op = spv_word (r, 0);
  r->in.operands++;
  r->in.n_operands--;
  r->in.flags = 0;

  if (!spv_read_composite (r) && !spv_read_arithmetic (r))
    spv_refuse (r, "a specialization constant that is made by",
                spv_get_name (r, SpvNamesOp, r->in.op));
}

void
spv_read_constant (SpvReader *r)
{
  const SpvDecorationNode *builtin = spv_find_decoration (r->in.result->decorations,
                                                          SpvDecorationBuiltIn);

  switch (r->in.op)
    {
    case SpvOpUndef:
      spv_read_instruction (r);
      break;
    case SpvOpConstantTrue ... SpvOpConstant:
      spv_define (r, read_scalar (r));
      break;
    case SpvOpSpecConstantTrue ... SpvOpSpecConstant:
      spv_define (r, read_spec_constant (r));
      break;
    case SpvOpConstantNull:
      read_null (r);
      break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
      spv_define (r, read_composite (r));
      break;
    case SpvOpSpecConstantOp:
      read_expression (r);
      break;
    default:
      spv_refuse (r, "this instruction outside a function", NULL);
    }

  if (builtin && spv_get_argument (r, builtin) == SpvBuiltInWorkgroupSize)
    r->workgroup_size = r->in.result->value;
}
