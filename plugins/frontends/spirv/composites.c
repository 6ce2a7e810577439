/* Reads the instructions that put values together and take them apart. */

#include "reader.h"

#define UNDEFINED_LANE G_MAXUINT32

static UmberValue
extract (SpvReader  *r,
         UmberValue  whole,
         guint32     index)
{
  return spv_build_with (r, UMBER_OP_EXTRACT, UMBER_NONE, 0, SPV_LIST (whole, spv_u32 (r, index)));
}

static UmberValue
read_construct (SpvReader *r)
{
  UmberValue *parts = spv_get_scratch (r, r->in.n_operands);

  for (guint i = 0; i < r->in.n_operands; i++)
    parts[i] = spv_operand (r, i);

  return spv_build_with (r, UMBER_OP_CONSTRUCT, r->in.type->bare, 0, parts, r->in.n_operands);
}

static UmberValue
read_extract (SpvReader *r)
{
  UmberValue value = spv_operand (r, 0);

  for (guint i = 1; i < r->in.n_operands; i++)
    value = extract (r, value, spv_word (r, i));

  return value;
}

/* Along the indices from operand @first on. */
static UmberValue
read_insert (SpvReader  *r,
             UmberValue  whole,
             guint       first)
{
  UmberValue part;

  if (first >= r->in.n_operands)
    return spv_operand (r, 0);

  part = first + 1 < r->in.n_operands ? extract (r, whole, spv_word (r, first)) : UMBER_NONE;
  part = read_insert (r, part, first + 1);
  return spv_build_with (r, UMBER_OP_INSERT, UMBER_NONE, 0,
                         SPV_LIST (whole, part, spv_u32 (r, spv_word (r, first))));
}

static UmberValue
read_shuffle (SpvReader *r)
{
  UmberValue *operands = spv_get_scratch (r, r->in.n_operands);

  for (guint i = 0; i < r->in.n_operands; i++)
    operands[i] = i < 2 ? spv_operand (r, i)
                        : spv_u32 (r, spv_word (r, i) == UNDEFINED_LANE ? 0 : spv_word (r, i));

  return spv_build_with (r, UMBER_OP_SHUFFLE, UMBER_NONE, 0, operands, r->in.n_operands);
}

/* Values have no layout, so this has work to do only where structs differ in their names. */
static UmberValue
convert_logically (SpvReader  *r,
                   UmberValue  value,
                   UmberType   type)
{
  const UmberTypeInfo *info = umber_module_describe (r->module, type);
  UmberValue *parts;

  if (umber_value_get_type (r->module, value) == type)
    return value;
  if (info->kind != spv_describe (r, value)->kind || info->length != spv_describe (r, value)->length
      || (info->kind != UMBER_KIND_ARRAY && info->kind != UMBER_KIND_STRUCT))
    spv_fail (r, "its types do not match logically");

  spv_spend (r, 8 * (guint64) info->length);
  parts = umber_arena_new0 (r->arena, UmberValue, info->length);
  for (guint i = 0; i < info->length; i++)
    parts[i] = convert_logically (r, extract (r, value, i),
                                  umber_type_cache_get_part (r->types, type, i));

  return spv_build_with (r, UMBER_OP_CONSTRUCT, type, 0, parts, info->length);
}

gboolean
spv_read_composite (SpvReader *r)
{
  switch (r->in.op)
    {
    case SpvOpCompositeConstruct:
      spv_define (r, read_construct (r));
      return TRUE;
    case SpvOpCompositeExtract:
      spv_define (r, read_extract (r));
      return TRUE;
    case SpvOpCompositeInsert:
      spv_define (r, read_insert (r, spv_operand (r, 1), 2));
      return TRUE;
    case SpvOpVectorShuffle:
      spv_define (r, read_shuffle (r));
      return TRUE;
    case SpvOpCopyLogical:
      spv_define (r, convert_logically (r, spv_operand (r, 0), r->in.type->bare));
      return TRUE;
    default:
      return FALSE;
    }
}
