/* Starts and ends blocks, and makes phis of what the edges between them carry. */

#include "flow.h"

void
flow_refuse_unlowered (SpirvWriter *w)
{
  spirv_refuse (w, "SPIR-V cannot express this control flow until 'lower-exits' has run");
}

/* Blocks */

void
flow_start_block (SpirvWriter *w,
                  guint32      label)
{
  spirv_write (w, SPIRV_BODY, SpvOpLabel, label);
  w->flow.block = label;
}

/* Comes just before a terminator that is an OpBranch or a loop's test. */
static void
write_loop_merge (SpirvWriter *w)
{
  Frame *loop = g_steal_pointer (&w->flow.unmerged_loop);
  UmberValueFlags flags;

  if (!loop)
    return;

  flags = umber_value_get_flags (w->module, loop->construct);
  loop->continue_word = w->buffers[SPIRV_BODY].length + 2;
  spirv_write (w, SPIRV_BODY, SpvOpLoopMerge, loop->merge.label, loop->next.label,
               flags & UMBER_FLAG_DONT_UNROLL ? SpvLoopControlDontUnrollMask
               : flags & UMBER_FLAG_UNROLL    ? SpvLoopControlUnrollMask
                                              : SpvLoopControlMaskNone);
}

void
flow_branch (SpirvWriter *w,
             guint32      label)
{
  write_loop_merge (w);
  spirv_write (w, SPIRV_BODY, SpvOpBranch, label);
  w->flow.block = 0;
}

/* Comes before any other terminator, which a loop's header cannot have. */
void
flow_leave_header (SpirvWriter *w)
{
  guint32 label;

  if (w->flow.unmerged_loop)
    {
      label = spirv_new_id (w);
      flow_branch (w, label);
      flow_start_block (w, label);
    }
}

void
spirv_pop_stop (SpirvWriter *w,
                gsize        mark,
                SpvOp        op)
{
  if (w->flow.continuing_nesting > 0)
    flow_refuse_unlowered (w);

  flow_leave_header (w);
  spirv_pop_write (w, mark, SPIRV_BODY, op);
  w->flow.block = 0;
}

/* Edges and phis */

void
flow_add_edge (SpirvWriter      *w,
               Target           *target,
               const UmberValue *values)
{
  umber_arena_append (w->arena, target->edges, target->n_edges, { w->flow.block, values });
}

guint32
flow_phi_type (SpirvWriter *w,
               UmberValue   receiver)
{
  if (umber_value_describe_type (w->module, receiver)->traits & UMBER_TRAIT_HOLDS_RESOURCE)
    spirv_refuse (w, "SPIR-V cannot choose a resource by control flow");

  return spirv_type (w, umber_value_get_type (w->module, receiver));
}

static guint32
merge_values (SpirvWriter  *w,
              const Target *target,
              UmberValue    receiver,
              guint         index)
{
  guint32 first = spirv_value (w, target->edges[0].values[index]);
  gsize mark = spirv_mark (w);
  guint n_agreeing = 1;

  while (n_agreeing < target->n_edges
         && spirv_value (w, target->edges[n_agreeing].values[index]) == first)
    n_agreeing++;
  if (n_agreeing == target->n_edges)
    return first;

  for (guint i = 0; i < target->n_edges; i++)
    spirv_push (w, spirv_value (w, target->edges[i].values[index]), target->edges[i].block);

  return spirv_pop_compute (w, mark, SpvOpPhi, flow_phi_type (w, receiver));
}

static void
receive (SpirvWriter      *w,
         const Target     *target,
         const UmberValue *receivers,
         guint             n_receivers)
{
  for (guint i = 0; i < n_receivers; i++)
    w->values[receivers[i]].id = merge_values (w, target, receivers[i], i);
}

void
flow_receive_parameters (SpirvWriter  *w,
                         const Target *target,
                         UmberRegion   region)
{
  guint n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (w->module, region, &n_parameters);

  receive (w, target, parameters, n_parameters);
}

void
flow_finish_construct (SpirvWriter *w,
                       Frame       *frame)
{
  guint n_results;
  const UmberValue *results = umber_construct_get_results (w->module, frame->construct, &n_results);

  w->culprit = frame->construct;
  if (frame->merge.label)
    flow_start_block (w, frame->merge.label);

  if (frame->merge.n_edges > 0)
    receive (w, &frame->merge, results, n_results);
  else if (frame->merge.label)
    spirv_pop_stop (w, spirv_mark (w), SpvOpUnreachable);
}

/* Jumps */

const UmberValue *
flow_get_carried (SpirvWriter *w,
                  UmberValue   jump)
{
  guint n_operands;

  return umber_value_get_operands (w->module, jump, &n_operands) + 1;
}

/* Where @value goes, if it is an exit or a continue that SPIR-V allows directly inside @frame. */
Target *
flow_find_target (SpirvWriter *w,
                  UmberValue   value,
                  Frame       *frame)
{
  UmberOp op = umber_value_get_op (w->module, value);
  UmberValue construct;

  if (op != UMBER_OP_EXIT && op != UMBER_OP_CONTINUE)
    return NULL;

  construct = umber_value_get_operand (w->module, value, 0);

  if (frame->loop && frame->loop->construct == construct)
    return frame->loop->is_continuing ? NULL
           : op == UMBER_OP_EXIT      ? &frame->loop->merge
                                      : &frame->loop->next;
  if (frame->breakable && frame->breakable->construct == construct)
    return &frame->breakable->merge;

  return frame->construct == construct ? &frame->merge : NULL;
}

void
flow_jump_to (SpirvWriter *w,
              Target      *target,
              UmberValue   jump)
{
  flow_add_edge (w, target, flow_get_carried (w, jump));
  if (target->label)
    flow_branch (w, target->label);
}

void
flow_write_jump (SpirvWriter *w,
                 UmberValue   jump,
                 Frame       *frame)
{
  Target *target = flow_find_target (w, jump, frame);

  if (!target)
    {
      flow_refuse_unlowered (w);
      return;
    }

  /* A last block that nothing else needs can be the continue target itself. */
  if (frame == frame->loop && target == &frame->next && target->n_edges == 0
      && w->flow.block == w->flow.after_test)
    {
      w->buffers[SPIRV_BODY].data[frame->continue_word] = w->flow.block;
      target->label = 0;
    }

  flow_jump_to (w, target, jump);
}

void
flow_branch_on_condition (SpirvWriter   *w,
                          Frame         *frame,
                          const guint32  labels[2])
{
  guint32 condition = spirv_value (w, umber_value_get_operand (w->module, frame->construct, 0));

  write_loop_merge (w);
  spirv_write (w, SPIRV_BODY, SpvOpBranchConditional, condition, labels[0], labels[1]);
  w->flow.block = 0;
}

UmberValue
flow_get_first_of (SpirvWriter *w,
                   Frame       *frame,
                   guint        region)
{
  return umber_region_get_first (w->module,
                                 umber_construct_get_region (w->module, frame->construct, region));
}

gboolean
flow_is_exit_from (SpirvWriter *w,
                   UmberValue   value,
                   Frame       *frame)
{
  return frame && umber_value_get_op (w->module, value) == UMBER_OP_EXIT
         && umber_value_get_operand (w->module, value, 0) == frame->construct;
}
