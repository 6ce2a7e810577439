/* Writes the ops that only compute, and those for debugging, which share their
 * extended instructions. */

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/NonSemanticDebugPrintf.h>

#include "writer.h"

/* The one instruction of NonSemantic.DebugBreak. */
#define DEBUG_BREAK 1

static guint32
get_operand (SpirvWriter            *w,
             const SpirvInstruction *in,
             guint                   index)
{
  return in->ignores_signs ? spirv_bits (w, in->operands[index])
                           : spirv_value (w, in->operands[index]);
}

guint32
spirv_emit_core (SpirvWriter            *w,
                 const SpirvInstruction *in)
{
  guint32 operands[4];

  for (guint i = 0; i < in->n_operands; i++)
    operands[i] = get_operand (w, in, i);

  return spirv_compute_list (w, in->code, spirv_type (w, in->type), operands, in->n_operands);
}

guint32
spirv_import (SpirvWriter *w,
              const char  *name)
{
  guint32 *id = spirv_memo (w, SpvOpExtInstImport, umber_constant_string (w->module, name), 0, 0);
  gsize mark = spirv_mark (w);

  if (!*id)
    {
      *id = spirv_new_id (w);
      spirv_push (w, *id);
      spirv_push_string (w, name);
      spirv_pop_write (w, mark, SPIRV_IMPORTS, SpvOpExtInstImport);
    }

  return *id;
}

guint32
spirv_import_glsl (SpirvWriter *w)
{
  if (!w->glsl_set)
    w->glsl_set = spirv_import (w, "GLSL.std.450");

  return w->glsl_set;
}

static guint32
write_extended (SpirvWriter            *w,
                const SpirvInstruction *in,
                guint32                 set,
                guint32                 number)
{
  gsize mark = spirv_mark (w);

  spirv_push (w, set, number);
  for (guint i = 0; i < in->n_operands; i++)
    spirv_push (w, get_operand (w, in, i));


  return spirv_pop_compute (w, mark, SpvOpExtInst, spirv_type (w, in->type));
}

guint32
spirv_emit_glsl (SpirvWriter            *w,
                 const SpirvInstruction *in)
{
  return write_extended (w, in, spirv_import_glsl (w), in->code);
}

/* The row has the instruction for four lanes, and the one for two is near it. */
guint32
spirv_emit_pack (SpirvWriter            *w,
                 const SpirvInstruction *in)
{
  gboolean packs = in->type == UMBER_U32;
  UmberType vector = packs ? umber_value_get_type (w->module, in->operands[0]) : in->type;
  int to_two_lanes = packs ? GLSLstd450PackSnorm2x16 - GLSLstd450PackSnorm4x8
                           : GLSLstd450UnpackSnorm2x16 - GLSLstd450UnpackSnorm4x8;

  return write_extended (w, in, spirv_import_glsl (w),
                         in->code + (vector == UMBER_VECTOR (UMBER_BASE_F32, 2) ? to_two_lanes : 0));
}

/* For the ops whose result SPIR-V gives as a member of a struct of two. */
guint32
spirv_emit_half_of_pair (SpirvWriter            *w,
                         const SpirvInstruction *in)
{
  const UmberTypeInfo *info = umber_value_describe_type (w->module, in->operands[0]);
  gboolean is_frexp = in->code == SpvOpExtInst;
  guint32 first = spirv_type (w, info->bare);
  guint32 second = is_frexp ? spirv_type (w, UMBER_VECTOR (UMBER_BASE_I32, info->length)) : first;
  guint32 *known = spirv_memo (w, SpvOpCompositeExtract, first, second, 0);
  guint32 type, pair, a;

  if (!*known)
    {
      *known = spirv_new_id (w);
      spirv_write (w, SPIRV_GLOBALS, SpvOpTypeStruct, *known, first, second);
    }

  type = *known;
  a = spirv_value (w, in->operands[0]);
  pair = is_frexp
           ? spirv_compute (w, in->code, type, spirv_import_glsl (w), GLSLstd450FrexpStruct, a)
           : spirv_compute (w, in->code, type, a, spirv_value (w, in->operands[1]));
  return spirv_compute (w, SpvOpCompositeExtract, spirv_type (w, in->type), pair,
                        in->op != UMBER_OP_FREXP_FRACTION);
}

guint32
spirv_emit_debug_print (SpirvWriter            *w,
                        const SpirvInstruction *in)
{
  spirv_require_extension (w, SPIRV_EXTENSION_NON_SEMANTIC_INFO);

  return write_extended (w, in, spirv_import (w, "NonSemantic.DebugPrintf"),
                         NonSemanticDebugPrintfDebugPrintf);
}

guint32
spirv_emit_debug_break (SpirvWriter            *w,
                        const SpirvInstruction *in)
{
  spirv_require_extension (w, SPIRV_EXTENSION_NON_SEMANTIC_INFO);

  return write_extended (w, in, spirv_import (w, "NonSemantic.DebugBreak"),
                         DEBUG_BREAK);
}

guint32
spirv_emit_same (SpirvWriter            *w,
                 const SpirvInstruction *in)
{
  return spirv_value (w, in->operands[0]);
}

guint32
spirv_emit_conversion (SpirvWriter            *w,
                       const SpirvInstruction *in)
{
  if (umber_value_get_type (w->module, in->operands[0]) == in->type
      || (w->values[in->operands[0]].is_recast && spirv_changes_sign (w, in->value)))
    return spirv_emit_same (w, in);

  /* A shader's specialization constants have no bitcast, but a sum may have either signedness. */
  if (w->specializing && in->op == UMBER_OP_BITCAST)
    return spirv_compute (w, SpvOpIAdd, spirv_type (w, in->type), spirv_value (w, in->operands[0]),
                          spirv_splat (w, in->type, 0));

  return spirv_emit_core (w, in);
}

/* Vulkan leaves OpSRem undefined for negative operands, and some devices do get them wrong. */
guint32
spirv_emit_srem (SpirvWriter            *w,
                 const SpirvInstruction *in)
{
  guint32 type = spirv_type (w, in->type);
  guint32 a = spirv_value (w, in->operands[0]);
  guint32 b = spirv_value (w, in->operands[1]);
  guint32 quotient = spirv_compute (w, SpvOpSDiv, type, a, b);

  return spirv_compute (w, SpvOpISub, type, a, spirv_compute (w, SpvOpIMul, type, quotient, b));
}

guint32
spirv_emit_fsat (SpirvWriter            *w,
                 const SpirvInstruction *in)
{
  guint bits = umber_module_describe (w->module, in->type)->bits;
  guint64 one = bits == 16 ? 0x3c00 : bits == 32 ? 0x3f800000 : 0x3ff0000000000000;
  guint32 type = spirv_type (w, in->type);

  return spirv_compute (w, SpvOpExtInst, type, spirv_import_glsl (w), GLSLstd450NClamp,
                        spirv_value (w, in->operands[0]), spirv_splat (w, in->type, 0),
                        spirv_splat (w, in->type, one));
}

guint32
spirv_emit_derivative (SpirvWriter            *w,
                       const SpirvInstruction *in)
{
  spirv_require_derivatives (w, in->op);
  if (in->code >= SpvOpDPdxFine)
    spirv_require (w, SpvCapabilityDerivativeControl);

  return spirv_emit_core (w, in);
}

/* The id of the result's type, which may hold only data. */
static guint32
data_type (SpirvWriter            *w,
           const SpirvInstruction *in)
{
  if (umber_module_describe (w->module, in->type)->traits & UMBER_TRAIT_HOLDS_RESOURCE)
    spirv_refuse (w, "SPIR-V cannot pass a resource through '%s'",
                  umber_op_describe (in->op)->name);

  return spirv_type (w, in->type);
}

guint32
spirv_emit_construct (SpirvWriter            *w,
                      const SpirvInstruction *in)
{
  guint32 type = data_type (w, in);
  gsize mark = spirv_mark (w);

  spirv_push_values (w, in->operands, in->n_operands);

  return spirv_pop_compute (w, mark, SpvOpCompositeConstruct, type);
}

static guint32
get_literal (SpirvWriter            *w,
             const SpirvInstruction *in,
             guint                   operand)
{
  return (guint32) umber_constant_get_bits (w->module, in->operands[operand]);
}

/* Pushes the composite and the indexes. Returns the part's type, with any layout it still has. */
static UmberType
push_path (SpirvWriter *w,
           UmberValue   part)
{
  UmberValue whole = umber_value_get_operand (w->module, part, 0);
  guint index = umber_value_get_immediate (w->module, part, 1);
  UmberType type;

  if (umber_value_get_op (w->module, whole) == UMBER_OP_EXTRACT && spirv_is_bypassed (w, whole))
    {
      type = push_path (w, whole);
    }
  else
    {
      type = w->values[whole].stored ?: umber_value_get_type (w->module, whole);
      spirv_push (w, spirv_value (w, whole));
    }

  spirv_push (w, index);
  return spirv_get_part (umber_module_describe (w->module, type), index);
}

guint32
spirv_emit_extract (SpirvWriter            *w,
                    const SpirvInstruction *in)
{
  guint32 type = data_type (w, in), id;
  gsize mark = spirv_mark (w);
  UmberType stored = push_path (w, in->value);

  spirv_check_limit (w, spirv_mark (w) - mark - 1, SPIRV_MAX_INDEXES, "indexes into a composite");
  id = spirv_pop_compute (w, mark, SpvOpCompositeExtract, spirv_type (w, stored));
  return spirv_change_layout (w, id, stored, in->type, type);
}

guint32
spirv_emit_not (SpirvWriter            *w,
                const SpirvInstruction *in)
{
  SpirvInstruction opposite = *in;
  UmberOp op = umber_value_get_op (w->module, in->operands[0]);

  if (spirv_is_bypassed (w, in->operands[0]) && spirv_get_opposite (op))
    {
      opposite.code = spirv_get_opposite (op);
      opposite.ignores_signs = spirv_ignores_signs (op);
      opposite.operands = umber_value_get_operands (w->module, in->operands[0], &opposite.n_operands);
    }

  return spirv_emit_core (w, &opposite);
}

guint32
spirv_emit_insert (SpirvWriter            *w,
                   const SpirvInstruction *in)
{
  guint32 type = data_type (w, in);

  return spirv_compute (w, SpvOpCompositeInsert, type, spirv_value (w, in->operands[1]),
                        spirv_value (w, in->operands[0]), get_literal (w, in, 2));
}

guint32
spirv_emit_shuffle (SpirvWriter            *w,
                    const SpirvInstruction *in)
{
  guint32 operands[6];

  for (guint i = 0; i < in->n_operands; i++)
    operands[i] = i < 2 ? spirv_value (w, in->operands[i]) : get_literal (w, in, i);

  return spirv_compute_list (w, SpvOpVectorShuffle, spirv_type (w, in->type), operands,
                             in->n_operands);
}

/* Before SPIR-V 1.4, OpSelect wants a bool for each lane and takes nothing bigger than a vector. */
guint32
spirv_select (SpirvWriter *w,
              UmberType    type,
              guint32      condition,
              guint32      a,
              guint32      b)
{
  const UmberTypeInfo *info = umber_module_describe (w->module, type);
  guint32 lanes[] = { condition, condition, condition, condition };

  if (w->options->version < SPIRV_1_4 && info->kind > UMBER_KIND_VECTOR)
    return spirv_branch_between (w, spirv_type (w, type), condition, a, b);

  if (w->options->version < SPIRV_1_4 && info->kind == UMBER_KIND_VECTOR)
    condition = spirv_compute_list (w, SpvOpCompositeConstruct,
                                    spirv_type (w, UMBER_VECTOR (UMBER_BASE_BOOL, info->length)),
                                    lanes, info->length);

  return spirv_compute (w, SpvOpSelect, spirv_type (w, type), condition, a, b);
}

guint32
spirv_emit_select (SpirvWriter            *w,
                   const SpirvInstruction *in)
{
  guint32 type = data_type (w, in);
  guint32 condition = spirv_value (w, in->operands[0]);
  guint32 a = spirv_value (w, in->operands[1]);
  guint32 b = spirv_value (w, in->operands[2]);

  if (umber_value_get_type (w->module, in->operands[0]) == UMBER_BOOL)
    return spirv_select (w, in->type, condition, a, b);

  return spirv_compute (w, SpvOpSelect, type, condition, a, b);
}
