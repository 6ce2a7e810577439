/* Interns constants, and reads them. */

#include "umber-arithmetic-private.h"
#include "umber-constant.h"
#include "umber-module-private.h"

static UmberValue
intern (UmberModule      *module,
        UmberOp           op,
        UmberType         type,
        guint64           bits,
        const UmberValue *parts,
        guint             n_parts)
{
  UmberHandleSet *set = &module->constants;
  guint32 hash = umber_hash_instruction (op, type, parts, n_parts);
  UmberValue value;
  UmberSlot *slot;

  hash = umber_hash_mix (umber_hash_mix (hash, (guint32) (bits >> 32)), (guint32) bits);
  for (slot = umber_handle_set_first (set, hash); slot->handle;
       slot = umber_handle_set_next (set, slot))
    if (slot->hash == hash && module->instructions[slot->handle].bits == bits &&
        umber_instruction_is (module, slot->handle, op, type, parts, n_parts))
      return slot->handle;

  value = umber_module_add_value (module, op, type, parts, n_parts);
  module->instructions[value].bits = bits;
  umber_handle_set_fill (set, slot, hash, value);
  return value;
}

UmberValue
umber_constant_from_bits (UmberModule *module,
                          UmberType    type,
                          guint64      bits)
{
  const UmberTypeInfo *info = umber_type_info (module->types, type);
  UmberValue lane;

  g_return_val_if_fail (info->kind == UMBER_KIND_SCALAR || info->kind == UMBER_KIND_VECTOR,
                        UMBER_NONE);

  bits &= G_MAXUINT64 >> (64 - info->bits);
  lane = intern (module, UMBER_OP_CONSTANT, info->element, bits, NULL, 0);
  if (info->kind == UMBER_KIND_SCALAR)
    return lane;
  return umber_constant_from_parts (module, type, (UmberValue[]) { lane, lane, lane, lane },
                                    info->length);
}

UmberValue
umber_constant_from_float (UmberModule *module,
                           UmberType    type,
                           double       number)
{
  const UmberTypeInfo *info = umber_type_info (module->types, type);

  g_return_val_if_fail (info->traits & UMBER_TRAIT_FLOAT, UMBER_NONE);

  return umber_constant_from_bits (module, type, encode_float (number, info->bits));
}

UmberValue
umber_constant_from_int (UmberModule *module,
                         UmberType    type,
                         gint64       number)
{
  const UmberTypeInfo *info = umber_type_info (module->types, type);

  if (info->traits & UMBER_TRAIT_FLOAT)
    return umber_constant_from_float (module, type,
                                      info->bits == 32 ? (float) number : (double) number);
  return umber_constant_from_bits (module, type,
                                   info->traits & UMBER_TRAIT_BOOL ? number != 0 : number);
}

UmberValue
umber_constant_u32 (UmberModule *module,
                    guint32      number)
{
  if (number >= UMBER_N_SMALL_CONSTANTS)
    return intern (module, UMBER_OP_CONSTANT, UMBER_U32, number, NULL, 0);

  if (module->small_constants[number] == UMBER_NONE)
    module->small_constants[number] = intern (module, UMBER_OP_CONSTANT, UMBER_U32, number, NULL, 0);
  return module->small_constants[number];
}

UmberValue
umber_constant_from_parts (UmberModule      *module,
                           UmberType         type,
                           const UmberValue *parts,
                           guint             n_parts)
{
  return intern (module, UMBER_OP_CONSTANT, type, 0, parts, n_parts);
}

UmberValue
umber_constant_zero (UmberModule *module,
                     UmberType    type)
{
  const UmberTypeInfo *info = umber_type_info (module->types, type);
  g_autofree UmberValue *parts = NULL;

  if (info->kind == UMBER_KIND_SCALAR || info->kind == UMBER_KIND_VECTOR)
    return umber_constant_from_bits (module, type, 0);

  parts = g_new (UmberValue, info->length);
  for (guint i = 0; i < info->length; i++)
    {
      UmberType part = umber_type_cache_get_part (module->types, type, i);

      if (i > 0 && part == umber_type_of (module, parts[i - 1]))
        parts[i] = parts[i - 1];
      else
        parts[i] = umber_constant_zero (module, part);
    }
  return umber_constant_from_parts (module, type, parts, info->length);
}

UmberValue
umber_constant_undefined (UmberModule *module,
                          UmberType    type)
{
  return intern (module, UMBER_OP_UNDEFINED, type, 0, NULL, 0);
}

UmberValue
umber_constant_string (UmberModule *module,
                       const char  *text)
{
  /* Its bits are a hash of the text. Another text with that hash takes the next number. */
  for (guint64 key = (guint64) g_str_hash (text) << 32;; key++)
    {
      UmberValue value = intern (module, UMBER_OP_STRING, UMBER_NONE, key, NULL, 0);
      UmberAnnotation *annotation = &module->annotations[value];

      if (annotation->name == NULL)
        annotation->name = umber_arena_strdup (module->arena, text);
      if (strcmp (annotation->name, text) == 0)
        return value;
    }
}

guint64
umber_constant_get_bits (UmberModule *module,
                         UmberValue   constant)
{
  return module->instructions[constant].bits;
}

gint64
umber_constant_get_int (UmberModule *module,
                        UmberValue   constant)
{
  const UmberTypeInfo *info = umber_info_of (module, constant);
  guint spare = info->traits & UMBER_TRAIT_SIGNED ? 64 - info->bits : 0;

  return (gint64) (module->instructions[constant].bits << spare) >> spare;
}

double
umber_constant_get_float (UmberModule *module,
                          UmberValue   constant)
{
  guint64 bits = module->instructions[constant].bits;

  switch (umber_info_of (module, constant)->base)
    {
    case UMBER_BASE_F16:
    case UMBER_BASE_F32:
    case UMBER_BASE_F64:
      return decode_float (bits, umber_info_of (module, constant)->bits);
    case UMBER_BASE_U64:
      return (double) bits;
    default:
      return (double) umber_constant_get_int (module, constant);
    }
}

UmberValue
umber_constant_get_splat (UmberModule *module,
                          UmberValue   value)
{
  const UmberList *lanes = &module->instructions[value].operands;
  UmberTypeKind kind = umber_info_of (module, value)->kind;

  if (umber_op_of (module, value) != UMBER_OP_CONSTANT || kind > UMBER_KIND_VECTOR)
    return UMBER_NONE;

  for (guint i = 1; i < lanes->length; i++)
    if (lanes->items[i] != lanes->items[0])
      return UMBER_NONE;
  return kind == UMBER_KIND_SCALAR ? value : lanes->items[0];
}
