/* Writes loops. A header takes in the start of the body, up to and with a test that leaves the
 * loop, so its OpLoopMerge waits until the block ends. */

#include "flow.h"

/* Whether a parameter of the body gets nothing but @initial. */
static gboolean
is_invariant (SpirvWriter *w,
              UmberValue   parameter,
              UmberValue   initial,
              UmberValue   repeated)
{
  UmberValue source = w->values[repeated].agreed ? w->values[repeated].agreed : repeated;

  return source == parameter || source == initial;
}

/* The words of a header's phi. */
#define PHI_SIZE 7
#define PHI_BACK_VALUE 5
#define PHI_BACK_BLOCK 6

/* With @preheader, starts the header's phis. Without, gives them the open block as their back edge,
 * which carries the values of the loop's repeat if it is ever reached. */
static void
write_header_phis (SpirvWriter *w,
                   Frame       *loop,
                   guint32      preheader)
{
  UmberRegion body = umber_construct_get_region (w->module, loop->construct, UMBER_REGION_BODY);
  UmberRegion continuing = umber_construct_get_region (w->module, loop->construct,
                                                       UMBER_REGION_CONTINUING);
  const UmberValue *repeated = flow_get_carried (w, umber_region_get_last (w->module, continuing));
  guint n_parameters;
  const UmberValue *initial = umber_value_get_operands (w->module, loop->construct, &n_parameters);
  const UmberValue *parameters = umber_region_get_parameters (w->module, body, &n_parameters);
  gsize phi = loop->phis;

  for (guint i = 0; i < n_parameters; i++)
    {
      guint32 first = spirv_value (w, initial[i]);
      guint32 *id = &w->values[parameters[i]].id;

      if (is_invariant (w, parameters[i], initial[i], repeated[i]))
        {
          *id = first;
        }
      else if (preheader)
        {
          *id = spirv_compute (w, SpvOpPhi, flow_phi_type (w, parameters[i]),
                               first, preheader, first, 0);
        }
      else
        {
          if (loop->next.n_edges > 0)
            w->buffers[SPIRV_BODY].data[phi + PHI_BACK_VALUE] = spirv_value (w, repeated[i]);
          w->buffers[SPIRV_BODY].data[phi + PHI_BACK_BLOCK] = w->flow.block;
          phi += PHI_SIZE;
        }
    }
}

void
flow_write_back_edge (SpirvWriter *w,
                      Frame       *loop)
{
  write_header_phis (w, loop, 0);
  flow_branch (w, loop->header);
}

void
flow_write_loop (SpirvWriter *w,
                 UmberValue   construct)
{
  Frame loop = { construct, &loop, &loop };
  UmberRegion body = umber_construct_get_region (w->module, construct, UMBER_REGION_BODY);
  UmberRegion continuing = umber_construct_get_region (w->module, construct,
                                                       UMBER_REGION_CONTINUING);
  UmberValue last = umber_region_get_last (w->module, continuing);
  guint32 preheader = w->flow.block;

  if (umber_value_get_op (w->module, last) != UMBER_OP_REPEAT)
    {
      flow_refuse_unlowered (w);
      return;
    }

  loop.header = spirv_new_id (w);
  loop.merge.label = spirv_new_id (w);
  loop.next.label = spirv_new_id (w);
  flow_branch (w, loop.header);
  flow_start_block (w, loop.header);
  loop.phis = w->buffers[SPIRV_BODY].length;
  write_header_phis (w, &loop, preheader);

  w->flow.unmerged_loop = &loop;
  w->flow.loop_nesting++;
  flow_write_region (w, body, &loop);
  w->flow.unmerged_loop = NULL;

  loop.is_continuing = TRUE;
  w->flow.continuing_nesting++;
  if (loop.next.label)
    flow_start_block (w, loop.next.label);
  if (loop.next.n_edges > 0)
    {
      flow_receive_parameters (w, &loop.next, continuing);
      flow_write_region (w, continuing, &loop);
    }
  else
    {
      flow_write_back_edge (w, &loop);
    }
  w->flow.continuing_nesting--;
  w->flow.loop_nesting--;

  flow_finish_construct (w, &loop);
}

/* Writes an `if` whose region @leaving only exits the loop. It needs no merge block: the other
 * region simply runs on, or is the back edge. */
void
flow_write_loop_test (SpirvWriter *w,
                      Frame       *frame,
                      guint        leaving)
{
  Frame *loop = frame->loop;
  UmberValue staying = flow_get_first_of (w, frame, 1 - leaving);
  UmberValue next = umber_value_get_next (w->module, frame->construct);
  guint32 labels[2];

  flow_add_edge (w, &loop->merge, flow_get_carried (w, flow_get_first_of (w, frame, leaving)));
  labels[leaving] = loop->merge.label;

  if (!loop->is_continuing)
    {
      labels[1 - leaving] = spirv_new_id (w);
      flow_branch_on_condition (w, frame, labels);
      flow_start_block (w, w->flow.after_test = labels[1 - leaving]);
      flow_write_region (w, umber_value_get_region (w->module, staying), frame);
      flow_finish_construct (w, frame);
    }
  else if (flow_is_exit_from (w, staying, frame)
           && umber_value_get_op (w->module, next) == UMBER_OP_REPEAT)
    {
      flow_jump_to (w, &frame->merge, staying);
      flow_finish_construct (w, frame);
      write_header_phis (w, loop, 0);
      labels[1 - leaving] = loop->header;
      flow_branch_on_condition (w, frame, labels);
    }
  else
    {
      flow_refuse_unlowered (w);
    }
}
