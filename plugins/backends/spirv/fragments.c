/* Writes what only a fragment shader does. */

#include "writer.h"

guint32
spirv_emit_discard (SpirvWriter            *w,
                    const SpirvInstruction *in)
{
  spirv_require_stage (w, SPIRV_STAGE (FRAGMENT), "'discard'");

  if (in->flags & UMBER_FLAG_DEMOTE || (w->entry.demotes && !(in->flags & UMBER_FLAG_STOP)))
    {
      spirv_require (w, SpvCapabilityDemoteToHelperInvocation);
      spirv_write_list (w, SPIRV_BODY, SpvOpDemoteToHelperInvocation, NULL, 0);
    }
  else
    {
      spirv_pop_stop (w, spirv_mark (w),
                      w->options->version >= SPIRV_1_6 ? SpvOpTerminateInvocation : SpvOpKill);
    }

  return 0;
}

guint32
spirv_emit_is_helper (SpirvWriter            *w,
                      const SpirvInstruction *in)
{
  spirv_require_stage (w, SPIRV_STAGE (FRAGMENT), "'is_helper'");
  spirv_require (w, SpvCapabilityDemoteToHelperInvocation);
  /* SPIR-V 1.6 took in the rest of the extension, but not this instruction. */
  spirv_declare_extension (w, SPIRV_EXTENSION_DEMOTE);

  return spirv_compute_list (w, SpvOpIsHelperInvocationEXT, spirv_type (w, UMBER_BOOL), NULL, 0);
}

guint32
spirv_emit_interlock (SpirvWriter            *w,
                      const SpirvInstruction *in)
{
  spirv_require_stage (w, SPIRV_STAGE (FRAGMENT), "an interlock");
  if (!spirv_has (w, w->entry.value, UMBER_ATTRIBUTE_INTERLOCK))
    spirv_refuse (w, "'%s' needs an entry point with an 'interlock'",
                  umber_op_describe (in->op)->name);

  spirv_write_list (w, SPIRV_BODY, in->code, NULL, 0);

  return 0;
}

/* SPIR-V takes the pointer to the input, where the IR takes what was loaded from it. */
guint32
spirv_emit_interpolate (SpirvWriter            *w,
                        const SpirvInstruction *in)
{
  UmberValue input = umber_value_get_op (w->module, in->operands[0]) == UMBER_OP_LOAD
                       ? umber_value_get_operand (w->module, in->operands[0], 0)
                       : UMBER_NONE;
  gsize mark = spirv_mark (w);

  spirv_require_stage (w, SPIRV_STAGE (FRAGMENT), "interpolation");
  if (!input || umber_deref_get_mode (w->module, input) != UMBER_MODE_INPUT
      || spirv_has (w, umber_deref_get_root (w->module, input), UMBER_ATTRIBUTE_PER_VERTEX))
    {
      spirv_refuse (w, "only an interpolated input can be evaluated at another place");
      return 0;
    }

  for (guint i = 0; i < in->n_operands; i++)
    {
      if (umber_value_describe_type (w->module, in->operands[i])->bits != 32)
        spirv_refuse (w, "Vulkan has '%s' only for 32 bits", umber_op_describe (in->op)->name);
    }

  spirv_require (w, SpvCapabilityInterpolationFunction);
  spirv_push (w, spirv_import_glsl (w), in->code, spirv_pointer (w, input));
  spirv_push_values (w, in->operands + 1, in->n_operands - 1);

  return spirv_pop_compute (w, mark, SpvOpExtInst, spirv_type (w, in->type));
}
