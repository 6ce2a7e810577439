/* Gets and sets the values of ids, and builds instructions that have been checked. */

#include "reader.h"

UmberValue
spv_value (SpvReader *r,
           guint32    id)
{
  SpvEntry *entry = spv_find (r, id);

  switch (entry->kind)
    {
    case SPV_KIND_VALUE:
      return spv_reach (r, entry->value);

    case SPV_KIND_POINTER:
      return entry->pointer->is_address ? spv_build_address (r, entry->pointer)
                                        : spv_build_deref (r, entry->pointer, 0);

    case SPV_KIND_NULL:
      return spv_pass_null (r, entry->type);

    case SPV_KIND_NONE:
      spv_fail (r, entry->at ? "the id %u has no value here" : "the id %u is never defined", id);

    default:
      spv_fail (r, "the id %u cannot be used as a value", id);
    }
}

UmberValue *
spv_get_scratch (SpvReader *r,
                 guint      length)
{
  if (length >= r->n_scratch)
    {
      r->n_scratch = 2 * length + 16;
      r->scratch = umber_arena_new0 (r->arena, UmberValue, r->n_scratch);
    }

  return r->scratch;
}

UmberValue
spv_build_with (SpvReader        *r,
                UmberOp           op,
                UmberType         type,
                UmberValueFlags   flags,
                const UmberValue *operands,
                guint             n_operands)
{
  GError *error = NULL;

  if (G_UNLIKELY (!umber_op_check (r->module, op, &type, flags, operands, n_operands, &error)))
    spv_fail_with (r, error);

  if (G_UNLIKELY (flags & UMBER_FLAG_PRECISE)
      && (umber_op_describe (op)->effects != 0
          || !(umber_module_describe (r->module, type)->traits & UMBER_TRAIT_FLOAT)))
    flags &= ~UMBER_FLAG_PRECISE;

  return umber_build (r->builder, op, type, flags, operands, n_operands);
}

/* Signedness */

UmberType
spv_type_with_sign (SpvReader *r,
                    UmberType  type,
                    gboolean   is_signed)
{
  const UmberTypeInfo *info = umber_module_describe (r->module, type);

  /* Each signed base is followed by its unsigned twin. */
  if (info->traits & (is_signed ? UMBER_TRAIT_UNSIGNED : UMBER_TRAIT_SIGNED))
    return UMBER_VECTOR (is_signed ? info->base - 1 : info->base + 1, info->length);

  return type;
}

UmberValue
spv_with_sign (SpvReader  *r,
               UmberValue  value,
               gboolean    is_signed)
{
  UmberType own = umber_value_get_type (r->module, value);
  UmberType wanted = spv_type_with_sign (r, own, is_signed);

  return wanted == own ? value : umber_build_bitcast (r->builder, wanted, value);
}

UmberValue
spv_with_sign_of (SpvReader  *r,
                  UmberValue  value,
                  UmberType   type)
{
  if (umber_value_get_type (r->module, value) == type)
    return value;

  return spv_with_sign (r, value,
                        (umber_module_describe (r->module, type)->traits & UMBER_TRAIT_SIGNED) != 0);
}

/* Results */

/* Gives @entry its value, which must be of @type but for signedness. */
static void
spv_bind (SpvReader  *r,
          SpvEntry   *entry,
          SpvType    *type,
          UmberValue  value)
{
  value = spv_with_sign_of (r, value, type->bare);
  if (G_UNLIKELY (umber_value_get_type (r->module, value) != type->bare))
    spv_fail (r, "its result type is not the one that its operands give");

  entry->type = type;
  entry->value = value;
  entry->kind = type->bare == UMBER_NONE ? SPV_KIND_NONE : SPV_KIND_VALUE;

  if (type->op == SpvOpTypePointer && type->bare && !spv_is_address (type))
    {
      entry->kind = SPV_KIND_POINTER;
      entry->pointer = spv_new_pointer (r, type->element, value);
    }

  if (entry->name_at && !umber_value_get_name (r->module, value))
    umber_value_set_name (r->module, value, spv_get_debug_name (r, entry));
}

void
spv_define (SpvReader  *r,
            UmberValue  value)
{
  spv_bind (r, r->in.result, r->in.type, value);
}

void
spv_define_pair (SpvReader  *r,
                 UmberValue  first,
                 UmberValue  second)
{
  UmberType type = r->in.type->bare;

  first = spv_with_sign_of (r, first, umber_type_cache_get_part (r->types, type, 0));
  second = spv_with_sign_of (r, second, umber_type_cache_get_part (r->types, type, 1));
  spv_define (r, spv_build_as (r, CONSTRUCT, type, first, second));
}
