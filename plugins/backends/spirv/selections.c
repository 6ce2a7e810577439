/* Writes ifs, switches and scopes. */

#include "flow.h"

#define MAX_SWITCH_LABELS 16383

static void
write_selection_merge (SpirvWriter *w,
                       Frame       *frame)
{
  UmberValueFlags flags = umber_value_get_flags (w->module, frame->construct);

  flow_leave_header (w);
  frame->merge.label = spirv_new_id (w);
  spirv_write (w, SPIRV_BODY, SpvOpSelectionMerge, frame->merge.label,
               flags & UMBER_FLAG_DONT_FLATTEN ? SpvSelectionControlDontFlattenMask
               : flags & UMBER_FLAG_FLATTEN    ? SpvSelectionControlFlattenMask
                                               : SpvSelectionControlMaskNone);
}

static void
write_if (SpirvWriter *w,
          Frame       *frame)
{
  UmberValue firsts[] = { flow_get_first_of (w, frame, 0), flow_get_first_of (w, frame, 1) };
  Target *direct[2];
  guint32 labels[2];

  for (guint i = 0; i < 2; i++)
    {
      if (flow_is_exit_from (w, firsts[i], frame->loop))
        {
          flow_write_loop_test (w, frame, i);
          return;
        }
    }

  write_selection_merge (w, frame);

  /* A region that only jumps needs no block, but a phi can tell two edges apart only by theirs. */
  for (guint i = 0; i < 2; i++)
    {
      direct[i] = flow_find_target (w, firsts[i], frame);
      if (i == 1 && direct[1] == direct[0])
        direct[1] = NULL;

      labels[i] = direct[i] ? direct[i]->label : spirv_new_id (w);
      if (direct[i])
        flow_add_edge (w, direct[i], flow_get_carried (w, firsts[i]));
    }

  flow_branch_on_condition (w, frame, labels);

  for (guint i = 0; i < 2; i++)
    {
      if (!direct[i])
        {
          flow_start_block (w, labels[i]);
          flow_write_region (w, umber_value_get_region (w->module, firsts[i]), frame);
        }
    }

  flow_finish_construct (w, frame);
}

guint32
spirv_branch_between (SpirvWriter *w,
                      guint32      type,
                      guint32      condition,
                      guint32      a,
                      guint32      b)
{
  guint32 merge = spirv_new_id (w), detour = spirv_new_id (w), header;

  flow_leave_header (w);
  header = w->flow.block;
  spirv_write (w, SPIRV_BODY, SpvOpSelectionMerge, merge, SpvSelectionControlFlattenMask);
  spirv_write (w, SPIRV_BODY, SpvOpBranchConditional, condition, merge, detour);
  flow_start_block (w, detour);
  flow_branch (w, merge);
  flow_start_block (w, merge);

  return spirv_compute (w, SpvOpPhi, type, a, header, b, detour);
}

/* Whether a case only exits, and can share the one edge from the header to the merge block. */
static gboolean
try_skipping_case (SpirvWriter *w,
                   Frame       *frame,
                   guint        index)
{
  UmberValue first = flow_get_first_of (w, frame, index);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (w->module, first, &n_operands);
  UmberRegion region = umber_value_get_region (w->module, first);
  UmberRegion before;

  if (!flow_is_exit_from (w, first, frame))
    return FALSE;

  before = index > 0 ? umber_construct_get_region (w->module, frame->construct, index - 1) : 0;
  if (before && umber_value_get_op (w->module, umber_region_get_last (w->module, before))
                  == UMBER_OP_FALLTHROUGH)
    return FALSE;

  for (guint i = 1; i < n_operands; i++)
    {
      if (umber_value_get_region (w->module, operands[i]) == region
          || (frame->merge.n_edges > 0 && frame->merge.edges[0].values[i - 1] != operands[i]))
        return FALSE;
    }

  if (frame->merge.n_edges == 0)
    flow_add_edge (w, &frame->merge, operands + 1);

  return TRUE;
}

/* Writes the OpSwitch, and returns the label of each case. */
static guint32 *
write_switch_header (SpirvWriter *w,
                     Frame       *frame,
                     UmberValue   selector,
                     guint        n_cases)
{
  guint32 *blocks = umber_arena_new0 (w->arena, guint32, n_cases);
  gsize mark = spirv_mark (w);
  gsize n_pairs = 0;

  spirv_push (w, spirv_value (w, selector), 0);

  for (guint i = 0; i < n_cases; i++)
    {
      UmberRegion region = umber_construct_get_region (w->module, frame->construct, i);
      guint n_labels;
      const UmberValue *labels = umber_region_get_labels (w->module, region, &n_labels);

      blocks[i] = try_skipping_case (w, frame, i) ? frame->merge.label : spirv_new_id (w);

      for (guint k = 0; k < n_labels; k++)
        {
          if (!labels[k])
            {
              w->buffers[SPIRV_STACK].data[mark + 1] = blocks[i];
              continue;
            }

          spirv_push_literal (w, labels[k]);
          spirv_push (w, blocks[i]);
          n_pairs++;
        }
    }

  spirv_check_limit (w, n_pairs, MAX_SWITCH_LABELS, "labels in a switch");
  spirv_pop_write (w, mark, SPIRV_BODY, SpvOpSwitch);

  return blocks;
}

static void
write_switch (SpirvWriter *w,
              Frame       *frame)
{
  guint n_cases = umber_construct_get_n_regions (w->module, frame->construct);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (w->module, frame->construct, &n_operands);
  const guint32 *blocks;
  Edge from_header;

  write_selection_merge (w, frame);
  from_header = (Edge) { w->flow.block, operands + 1 };
  blocks = write_switch_header (w, frame, operands[0], n_cases);

  for (guint i = 0; i < n_cases; i++)
    {
      UmberRegion region = umber_construct_get_region (w->module, frame->construct, i);
      Target entry = frame->next;

      frame->next = (Target) { i + 1 < n_cases ? blocks[i + 1] : 0 };
      if (blocks[i] == frame->merge.label)
        continue;

      umber_arena_append (w->arena, entry.edges, entry.n_edges, from_header);
      flow_start_block (w, blocks[i]);
      flow_receive_parameters (w, &entry, region);
      flow_write_region (w, region, frame);
    }

  flow_finish_construct (w, frame);
}

static void
write_scope (SpirvWriter *w,
             Frame       *frame)
{
  guint32 label = spirv_new_id (w);

  write_selection_merge (w, frame);
  spirv_write (w, SPIRV_BODY, SpvOpSwitch, spirv_u32 (w, 0), label);
  flow_start_block (w, label);
  flow_write_region (w, umber_construct_get_region (w->module, frame->construct, 0), frame);
  flow_finish_construct (w, frame);
}

void
flow_write_selection (SpirvWriter *w,
                      UmberValue   construct,
                      UmberOp      op,
                      Frame       *outer)
{
  Frame frame = { construct, outer->loop, op == UMBER_OP_IF ? outer->breakable : &frame };

  if (op == UMBER_OP_IF)
    write_if (w, &frame);
  else if (op == UMBER_OP_SWITCH)
    write_switch (w, &frame);
  else
    write_scope (w, &frame);
}
