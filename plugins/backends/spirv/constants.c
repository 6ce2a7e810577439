/* Gives each operand its id, and declares constants, specialized or not. */

#include "writer.h"

/* A narrow integer fills its word as its signedness says. */
static void
push_bits (SpirvWriter *w,
           UmberBase    base,
           guint64      bits)
{
  if (base == UMBER_BASE_I8)
    spirv_push (w, (guint32) (gint8) bits);
  else if (base == UMBER_BASE_I16)
    spirv_push (w, (guint32) (gint16) bits);
  else if (base == UMBER_BASE_I64 || base == UMBER_BASE_U64 || base == UMBER_BASE_F64)
    spirv_push (w, (guint32) bits, (guint32) (bits >> 32));
  else
    spirv_push (w, (guint32) bits);
}

void
spirv_push_literal (SpirvWriter *w,
                    UmberValue   constant)
{
  push_bits (w, umber_value_describe_type (w->module, constant)->base,
             umber_constant_get_bits (w->module, constant));
}

static guint32
declare_scalar (SpirvWriter *w,
                guint32      type,
                UmberBase    base,
                guint64      bits,
                gboolean     specialized)
{
  /* Both families are numbered alike: true, false, then the rest. */
  SpvOp family = specialized ? SpvOpSpecConstantTrue : SpvOpConstantTrue;
  gsize mark = spirv_mark (w);
  guint32 id = spirv_new_id (w);

  spirv_push (w, type, id);
  if (base != UMBER_BASE_BOOL)
    push_bits (w, base, bits);
  spirv_pop_write (w, mark, SPIRV_GLOBALS, family + (base == UMBER_BASE_BOOL ? !bits : 2));

  return id;
}

static guint32
spirv_scalar (SpirvWriter *w,
              UmberBase    base,
              guint64      bits)
{
  guint32 type = spirv_type (w, UMBER_SCALAR (base));
  guint32 *id = spirv_memo (w, SpvOpConstant, base, (guint32) bits, (guint32) (bits >> 32));

  if (!*id)
    *id = declare_scalar (w, type, base, bits, FALSE);

  return *id;
}

guint32
spirv_u32 (SpirvWriter *w,
           guint32      number)
{
  return spirv_scalar (w, UMBER_BASE_U32, number);
}

guint32
spirv_splat (SpirvWriter *w,
             UmberType    type,
             guint64      bits)
{
  const UmberTypeInfo *info = umber_module_describe (w->module, type);
  guint32 lane = spirv_scalar (w, info->base, bits);
  guint32 words[] = { spirv_type (w, type), 0, lane, lane, lane, lane };
  guint32 *id;

  if (info->length == 1)
    return lane;

  id = spirv_memo (w, SpvOpConstantComposite, type, lane, 0);
  if (!*id)
    {
      *id = words[1] = spirv_new_id (w);
      spirv_write_list (w, SPIRV_GLOBALS, SpvOpConstantComposite, words, 2 + info->length);
    }

  return *id;
}

static guint32
declare_composite (SpirvWriter      *w,
                   SpvOp             op,
                   UmberType         type,
                   const UmberValue *parts,
                   guint             n_parts)
{
  gsize mark = spirv_mark (w);
  guint32 id = spirv_new_id (w);

  spirv_push (w, spirv_type (w, type), id);
  spirv_push_values (w, parts, n_parts);
  spirv_pop_write (w, mark, SPIRV_GLOBALS, op);

  return id;
}

guint32
spirv_null (SpirvWriter *w,
            UmberType    type)
{
  return declare_composite (w, SpvOpConstantNull, type, NULL, 0);
}

static guint32
declare_constant (SpirvWriter *w,
                  UmberValue   constant)
{
  UmberType type = umber_value_get_type (w->module, constant);
  const UmberTypeInfo *info = umber_module_describe (w->module, type);
  UmberValue lane = umber_constant_get_splat (w->module, constant);
  const UmberValue *parts;
  guint n_parts;

  if (lane && info->kind <= UMBER_KIND_VECTOR)
    return spirv_splat (w, type, umber_constant_get_bits (w->module, lane));

  if (spirv_is_zero (w, constant))
    return spirv_null (w, type);

  parts = umber_value_get_operands (w->module, constant, &n_parts);

  return declare_composite (w, SpvOpConstantComposite, type, parts, n_parts);
}

gboolean
spirv_is_zero (SpirvWriter *w,
               UmberValue   value)
{
  SpirvValue *known = &w->values[value];
  const UmberValue *parts;
  guint n_parts;

  if (known->is_zero || umber_value_get_op (w->module, value) != UMBER_OP_CONSTANT)
    return known->is_zero;

  if (umber_value_describe_type (w->module, value)->kind == UMBER_KIND_SCALAR)
    return umber_constant_get_bits (w->module, value) == 0;

  parts = umber_value_get_operands (w->module, value, &n_parts);
  for (guint i = 0; i < n_parts; i++)
    {
      if (!spirv_is_zero (w, parts[i]))
        return FALSE;
    }

  known->is_zero = TRUE;

  return TRUE;
}

static guint32
declare_undefined (SpirvWriter *w,
                   UmberType    type)
{
  if (umber_module_describe (w->module, type)->traits & UMBER_TRAIT_HOLDS_RESOURCE)
    spirv_refuse (w, "this uses a resource that was never set");

  return declare_composite (w, SpvOpUndef, type, NULL, 0);
}

guint32
spirv_declare_string (SpirvWriter *w,
                      const char  *text)
{
  gsize mark = spirv_mark (w);
  guint32 id = spirv_new_id (w);

  spirv_push (w, id);
  spirv_push_string (w, text);
  spirv_pop_write (w, mark, SPIRV_STRINGS, SpvOpString);

  return id;
}

static G_GNUC_NO_INLINE guint32
declare_value (SpirvWriter *w,
               UmberValue   value)
{
  UmberOp op = umber_value_get_op (w->module, value);

  if (op == UMBER_OP_CONSTANT)
    return declare_constant (w, value);
  if (op == UMBER_OP_STRING)
    return spirv_declare_string (w, umber_value_get_name (w->module, value));
  if (op == UMBER_OP_UNDEFINED)
    return declare_undefined (w, umber_value_get_type (w->module, value));

  spirv_refuse (w, "SPIR-V cannot use the result of '%s' here", umber_op_describe (op)->name);

  return spirv_new_id (w);
}

guint32
spirv_value (SpirvWriter *w,
             UmberValue   value)
{
  if (G_UNLIKELY (!w->values[value].id))
    w->values[value].id = declare_value (w, value);

  return w->values[value].id;
}

void
spirv_push_values (SpirvWriter      *w,
                   const UmberValue *values,
                   guint             n_values)
{
  for (guint i = 0; i < n_values; i++)
    spirv_push (w, spirv_value (w, values[i]));
}

gboolean
spirv_is_constant (SpirvWriter *w,
                   UmberValue   value)
{
  return w->values[value].is_specialized
         || umber_value_get_op (w->module, value) == UMBER_OP_CONSTANT;
}

static guint32
declare_spec_constant (SpirvWriter *w,
                       UmberValue   value)
{
  UmberValue initial = umber_value_get_operand (w->module, value, 0);
  guint32 id = declare_scalar (w, spirv_type (w, umber_value_get_type (w->module, value)),
                               umber_value_describe_type (w->module, value)->base,
                               umber_constant_get_bits (w->module, initial), TRUE);
  guint32 number;

  spirv_name (w, id, umber_value_get_name (w->module, value));
  if (umber_value_get_attribute (w->module, value, UMBER_ATTRIBUTE_SPEC_ID, &number))
    spirv_decorate (w, id, SpvDecorationSpecId, number);

  return id;
}

void
spirv_declare_specializations (SpirvWriter *w)
{
  w->specializing = TRUE;

  UMBER_FOREACH_IN (value, w->module, umber_module_get_root (w->module))
    {
      UmberOp op = umber_value_get_op (w->module, value);

      w->culprit = value;

      if (op == UMBER_OP_SPEC_CONSTANT)
        w->values[value].id = declare_spec_constant (w, value);
      else if (op == UMBER_OP_VARIABLE || op == UMBER_OP_FUNCTION || op == UMBER_OP_ENTRY_POINT)
        continue;
      else if (spirv_can_specialize (w, value))
        spirv_emit (w, value);
      else
        {
          umber_arena_append (w->arena, w->prologue, w->n_prologue, value);
          continue;
        }

      w->values[value].is_specialized = TRUE;
    }

  w->specializing = FALSE;
}
