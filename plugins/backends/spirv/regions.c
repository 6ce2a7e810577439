/* Walks the regions of a function. */

#include "flow.h"

static void
write_return (SpirvWriter *w,
              UmberValue   value)
{
  UmberValue result = umber_value_get_operand (w->module, value, 0);
  gsize mark = spirv_mark (w);

  if (result)
    spirv_push (w, spirv_value (w, result));
  spirv_pop_stop (w, mark, result ? SpvOpReturnValue : SpvOpReturn);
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
      if (G_UNLIKELY (w->options->source_lines))
        spirv_mark_line (w, value);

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
          write_return (w, value);
          break;
        case UMBER_OP_UNREACHABLE:
          spirv_pop_stop (w, spirv_mark (w), SpvOpUnreachable);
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
