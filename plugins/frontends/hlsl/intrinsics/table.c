/* Lowerings that rows of several files use. */

#include "table.h"

UmberValue
hlsl_lower_by_class (HlslCall *call)
{
  UmberTraits traits = describe (call, call->arguments[0])->traits;
  UmberOp op = call->detail[traits & UMBER_TRAIT_SIGNED ? 1 : traits & UMBER_TRAIT_UNSIGNED ? 2 : 0];

  if (op == UMBER_OP_NONE)
    return call->arguments[0];
  return umber_build (call->b, op, UMBER_NONE, 0, call->arguments, call->n_arguments);
}

UmberValue
hlsl_lower_op (HlslCall *call)
{
  return umber_build (call->b, call->detail[0], UMBER_NONE, 0, call->arguments, call->n_arguments);
}

UmberValue
hlsl_lower_builtin (HlslCall *call)
{
  UmberBuiltin builtin = call->detail[0];
  UmberValue input = lower_builtin_input (call->l, builtin, lower_type (call->l, call->node->type));

  /* A reported hit shortens the ray, and a shader that is called may return in another wave. */
  gboolean may_change = builtin == UMBER_BUILTIN_RAY_TMAX ||
                        (builtin == UMBER_BUILTIN_SUBGROUP_INVOCATION_ID &&
                         call->l->unit->stage >= UMBER_STAGE_RAY_GENERATION);

  return umber_build (call->b, UMBER_OP_LOAD, UMBER_NONE, may_change ? UMBER_FLAG_VOLATILE : 0,
                      &input, 1);
}

gboolean
hlsl_get_constant_argument (HlslCall   *call,
                            guint       index,
                            const char *what,
                            guint32    *number)
{
  if (!lower_is_constant (call->l, call->arguments[index]))
    {
      hlsl_error (call->l->unit, call->operands[index]->span, "%s must be known at compile time",
                  what);
      return FALSE;
    }
  *number = (guint32) umber_constant_get_bits (call->module, call->arguments[index]);
  return TRUE;
}
