/* Walks the regions of a function. */

#include "flow.h"

guint32
spirv_emit_discard (SpirvWriter            *w,
                    const SpirvInstruction *in)
{
  spirv_require_stage (w, SPIRV_STAGE (FRAGMENT), "'discard'");

  if (w->entry.demotes)
    {
      spirv_require (w, SpvCapabilityDemoteToHelperInvocation);
      spirv_write_list (w, SPIRV_BODY, SpvOpDemoteToHelperInvocation, NULL, 0);
    }
  else
    {
      flow_stop (w, SpvOpKill);
    }

  return 0;
}

void
flow_write_region (SpirvWriter *w,
                   UmberRegion  region,
                   Frame       *frame)
{
  for (UmberValue value = umber_region_get_first (w->module, region);
       value && w->flow.block && !w->refused;
       value = umber_value_get_next (w->module, value))
    {
      UmberOp op = umber_value_get_op (w->module, value);

      w->culprit = value;

      switch ((guint) op)
        {
        case UMBER_OP_IF:
        case UMBER_OP_SWITCH:
        case UMBER_OP_SCOPE:
          flow_write_selection (w, value, op, frame);
          break;
        case UMBER_OP_LOOP:
          flow_write_loop (w, value);
          break;
        case UMBER_OP_EXIT:
        case UMBER_OP_CONTINUE:
          flow_write_jump (w, value, frame);
          break;
        case UMBER_OP_FALLTHROUGH:
          flow_jump_to (w, &frame->next, value);
          break;
        case UMBER_OP_REPEAT:
          flow_write_back_edge (w, frame);
          break;
        case UMBER_OP_RETURN:
          flow_stop (w, SpvOpReturn);
          break;
        case UMBER_OP_UNREACHABLE:
          flow_stop (w, SpvOpUnreachable);
          break;
        default:
          spirv_emit (w, value);
        }
    }
}

void
spirv_write_body (SpirvWriter *w,
                  UmberRegion  body)
{
  Frame function = { 0 };

  flow_write_region (w, body, &function);
}
