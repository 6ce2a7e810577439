/* Turns regions into blocks, and what jumps carry into phis.
 *
 * Blocks come in the order of the text, so all the edges into one are known when it starts, bar a
 * loop's back edge, which is patched in. A block without edges ends at once, and the code that
 * would follow it is left out. */

#include "writer.h"

#define MAX_SWITCH_LABELS 16383

typedef struct
{
  guint32 block;
  const UmberValue *values;
} Edge;

/* A block that has not been started. */
typedef struct
{
  guint32 label;
  Edge *edges;
  guint n_edges;
} Target;

/* A construct around the instruction at hand. */
typedef struct _SpirvFrame Frame;
struct _SpirvFrame
{
  UmberValue construct;
  Frame *loop;      /* the innermost one, perhaps this */
  Frame *breakable; /* the innermost loop, switch or scope, perhaps this */
  Target merge;     /* without a label in an `if` that is only a loop's test */
  Target next;      /* the continuing region, or the case after this one */

  /* A loop's */
  guint32 header;
  gsize phis;          /* where the header's phis start in the body's words */
  gsize continue_word; /* and where its OpLoopMerge names the continue target */
  gboolean is_continuing;
};

static void write_region (SpirvWriter *w, UmberRegion region, Frame *frame);

static void
refuse_unlowered (SpirvWriter *w)
{
  spirv_refuse (w, "SPIR-V cannot express this control flow until 'lower-exits' has run");
}

/* Blocks */

static void
start_block (SpirvWriter *w,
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
  UmberFlags flags;

  if (!loop)
    return;

  flags = umber_value_get_flags (w->module, loop->construct);
  loop->continue_word = w->buffers[SPIRV_BODY].length + 2;
  spirv_write (w, SPIRV_BODY, SpvOpLoopMerge, loop->merge.label, loop->next.label,
               flags & UMBER_FLAG_DONT_UNROLL ? SpvLoopControlDontUnrollMask
               : flags & UMBER_FLAG_UNROLL    ? SpvLoopControlUnrollMask
                                              : SpvLoopControlMaskNone);
}

static void
branch (SpirvWriter *w,
        guint32      label)
{
  write_loop_merge (w);
  spirv_write (w, SPIRV_BODY, SpvOpBranch, label);
  w->flow.block = 0;
}

/* Comes before any other terminator, which a loop's header cannot have. */
static void
leave_header (SpirvWriter *w)
{
  guint32 label;

  if (w->flow.unmerged_loop)
    {
      label = spirv_new_id (w);
      branch (w, label);
      start_block (w, label);
    }
}

/* Ends the block with a terminator that has no successor. */
static void
stop (SpirvWriter *w,
      SpvOp        op)
{
  if (w->flow.continuing_nesting > 0)
    refuse_unlowered (w);

  leave_header (w);
  spirv_write_list (w, SPIRV_BODY, op, NULL, 0);
  w->flow.block = 0;
}

/* Edges and phis */

static void
add_edge (SpirvWriter      *w,
          Target           *target,
          const UmberValue *values)
{
  umber_arena_append (w->arena, target->edges, target->n_edges, { w->flow.block, values });
}

static guint32
phi_type (SpirvWriter *w,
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

  return spirv_pop_compute (w, mark, SpvOpPhi, phi_type (w, receiver));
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

static void
receive_parameters (SpirvWriter  *w,
                    const Target *target,
                    UmberRegion   region)
{
  guint n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (w->module, region, &n_parameters);

  receive (w, target, parameters, n_parameters);
}

static void
finish_construct (SpirvWriter *w,
                  Frame       *frame)
{
  guint n_results;
  const UmberValue *results = umber_construct_get_results (w->module, frame->construct, &n_results);

  w->culprit = frame->construct;
  if (frame->merge.label)
    start_block (w, frame->merge.label);

  if (frame->merge.n_edges > 0)
    receive (w, &frame->merge, results, n_results);
  else if (frame->merge.label)
    stop (w, SpvOpUnreachable);
}

/* Jumps */

static const UmberValue *
get_carried (SpirvWriter *w,
             UmberValue   jump)
{
  guint n_operands;

  return umber_value_get_operands (w->module, jump, &n_operands) + 1;
}

/* Where @value goes, if it is an exit or a continue that SPIR-V allows directly inside @frame. */
static Target *
find_target (SpirvWriter *w,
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

static void
jump_to (SpirvWriter *w,
         Target      *target,
         UmberValue   jump)
{
  add_edge (w, target, get_carried (w, jump));
  if (target->label)
    branch (w, target->label);
}

static void
write_jump (SpirvWriter *w,
            UmberValue   jump,
            Frame       *frame)
{
  Target *target = find_target (w, jump, frame);

  if (!target)
    {
      refuse_unlowered (w);
      return;
    }

  /* A last block that nothing else needs can be the continue target itself. */
  if (frame == frame->loop && target == &frame->next && target->n_edges == 0
      && w->flow.block == w->flow.after_test)
    {
      w->buffers[SPIRV_BODY].data[frame->continue_word] = w->flow.block;
      target->label = 0;
    }

  jump_to (w, target, jump);
}

/* Loops */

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
  const UmberValue *repeated = get_carried (w, umber_region_get_last (w->module, continuing));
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
          *id = spirv_compute (w, SpvOpPhi, phi_type (w, parameters[i]), first, preheader, first, 0);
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

static void
write_back_edge (SpirvWriter *w,
                 Frame       *loop)
{
  write_header_phis (w, loop, 0);
  branch (w, loop->header);
}

static void
write_loop (SpirvWriter *w,
            UmberValue   construct)
{
  Frame loop = { construct, &loop, &loop };
  UmberRegion continuing = umber_construct_get_region (w->module, construct,
                                                       UMBER_REGION_CONTINUING);
  guint32 preheader = w->flow.block;

  if (umber_value_get_op (w->module, umber_region_get_last (w->module, continuing)) != UMBER_OP_REPEAT)
    {
      refuse_unlowered (w);
      return;
    }

  loop.header = spirv_new_id (w);
  loop.merge.label = spirv_new_id (w);
  loop.next.label = spirv_new_id (w);
  branch (w, loop.header);
  start_block (w, loop.header);
  loop.phis = w->buffers[SPIRV_BODY].length;
  write_header_phis (w, &loop, preheader);

  w->flow.unmerged_loop = &loop;
  w->flow.loop_nesting++;
  write_region (w, umber_construct_get_region (w->module, construct, UMBER_REGION_BODY), &loop);
  w->flow.unmerged_loop = NULL;

  loop.is_continuing = TRUE;
  w->flow.continuing_nesting++;
  if (loop.next.label)
    start_block (w, loop.next.label);
  if (loop.next.n_edges > 0)
    {
      receive_parameters (w, &loop.next, continuing);
      write_region (w, continuing, &loop);
    }
  else
    {
      write_back_edge (w, &loop);
    }
  w->flow.continuing_nesting--;
  w->flow.loop_nesting--;

  finish_construct (w, &loop);
}

/* Branches */

static void
write_selection_merge (SpirvWriter *w,
                       Frame       *frame)
{
  UmberFlags flags = umber_value_get_flags (w->module, frame->construct);

  leave_header (w);
  frame->merge.label = spirv_new_id (w);
  spirv_write (w, SPIRV_BODY, SpvOpSelectionMerge, frame->merge.label,
               flags & UMBER_FLAG_DONT_FLATTEN ? SpvSelectionControlDontFlattenMask
               : flags & UMBER_FLAG_FLATTEN    ? SpvSelectionControlFlattenMask
                                               : SpvSelectionControlMaskNone);
}

static void
branch_on_condition (SpirvWriter   *w,
                     Frame         *frame,
                     const guint32  labels[2])
{
  guint32 condition = spirv_value (w, umber_value_get_operand (w->module, frame->construct, 0));

  write_loop_merge (w);
  spirv_write (w, SPIRV_BODY, SpvOpBranchConditional, condition, labels[0], labels[1]);
  w->flow.block = 0;
}

static UmberValue
get_first_of (SpirvWriter *w,
              Frame       *frame,
              guint        region)
{
  return umber_region_get_first (w->module,
                                 umber_construct_get_region (w->module, frame->construct, region));
}

static gboolean
is_exit_from (SpirvWriter *w,
              UmberValue   value,
              Frame       *frame)
{
  return frame && umber_value_get_op (w->module, value) == UMBER_OP_EXIT
         && umber_value_get_operand (w->module, value, 0) == frame->construct;
}

/* Writes an `if` whose region @leaving only exits the loop. It needs no merge block: the other
 * region simply runs on, or is the back edge. */
static void
write_loop_test (SpirvWriter *w,
                 Frame       *frame,
                 guint        leaving)
{
  Frame *loop = frame->loop;
  UmberValue staying = get_first_of (w, frame, 1 - leaving);
  UmberValue next = umber_value_get_next (w->module, frame->construct);
  guint32 labels[2];

  add_edge (w, &loop->merge, get_carried (w, get_first_of (w, frame, leaving)));
  labels[leaving] = loop->merge.label;

  if (!loop->is_continuing)
    {
      labels[1 - leaving] = spirv_new_id (w);
      branch_on_condition (w, frame, labels);
      start_block (w, w->flow.after_test = labels[1 - leaving]);
      write_region (w, umber_value_get_region (w->module, staying), frame);
      finish_construct (w, frame);
    }
  else if (is_exit_from (w, staying, frame) && umber_value_get_op (w->module, next) == UMBER_OP_REPEAT)
    {
      jump_to (w, &frame->merge, staying);
      finish_construct (w, frame);
      write_header_phis (w, loop, 0);
      labels[1 - leaving] = loop->header;
      branch_on_condition (w, frame, labels);
    }
  else
    {
      refuse_unlowered (w);
    }
}

static void
write_if (SpirvWriter *w,
          Frame       *frame)
{
  UmberValue firsts[] = { get_first_of (w, frame, 0), get_first_of (w, frame, 1) };
  Target *direct[2];
  guint32 labels[2];

  for (guint i = 0; i < 2; i++)
    {
      if (is_exit_from (w, firsts[i], frame->loop))
        {
          write_loop_test (w, frame, i);
          return;
        }
    }

  write_selection_merge (w, frame);

  /* A region that only jumps needs no block, but a phi can tell two edges apart only by theirs. */
  for (guint i = 0; i < 2; i++)
    {
      direct[i] = find_target (w, firsts[i], frame);
      if (i == 1 && direct[1] == direct[0])
        direct[1] = NULL;

      labels[i] = direct[i] ? direct[i]->label : spirv_new_id (w);
      if (direct[i])
        add_edge (w, direct[i], get_carried (w, firsts[i]));
    }

  branch_on_condition (w, frame, labels);

  for (guint i = 0; i < 2; i++)
    {
      if (!direct[i])
        {
          start_block (w, labels[i]);
          write_region (w, umber_value_get_region (w->module, firsts[i]), frame);
        }
    }

  finish_construct (w, frame);
}

guint32
spirv_branch_between (SpirvWriter *w,
                      guint32      type,
                      guint32      condition,
                      guint32      a,
                      guint32      b)
{
  guint32 merge = spirv_new_id (w), detour = spirv_new_id (w), header;

  leave_header (w);
  header = w->flow.block;
  spirv_write (w, SPIRV_BODY, SpvOpSelectionMerge, merge, SpvSelectionControlFlattenMask);
  spirv_write (w, SPIRV_BODY, SpvOpBranchConditional, condition, merge, detour);
  start_block (w, detour);
  branch (w, merge);
  start_block (w, merge);

  return spirv_compute (w, SpvOpPhi, type, a, header, b, detour);
}

/* Switches and scopes */

/* Whether a case only exits, and can share the one edge from the header to the merge block. */
static gboolean
try_skipping_case (SpirvWriter *w,
                   Frame       *frame,
                   guint        index)
{
  UmberValue first = get_first_of (w, frame, index);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (w->module, first, &n_operands);
  UmberRegion before;

  if (!is_exit_from (w, first, frame))
    return FALSE;

  before = index > 0 ? umber_construct_get_region (w->module, frame->construct, index - 1) : 0;
  if (before && umber_value_get_op (w->module, umber_region_get_last (w->module, before))
                  == UMBER_OP_FALLTHROUGH)
    return FALSE;

  for (guint i = 1; i < n_operands; i++)
    {
      if (umber_value_get_region (w->module, operands[i]) == umber_value_get_region (w->module, first)
          || (frame->merge.n_edges > 0 && frame->merge.edges[0].values[i - 1] != operands[i]))
        return FALSE;
    }

  if (frame->merge.n_edges == 0)
    add_edge (w, &frame->merge, operands + 1);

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
      start_block (w, blocks[i]);
      receive_parameters (w, &entry, region);
      write_region (w, region, frame);
    }

  finish_construct (w, frame);
}

static void
write_scope (SpirvWriter *w,
             Frame       *frame)
{
  guint32 label = spirv_new_id (w);

  write_selection_merge (w, frame);
  spirv_write (w, SPIRV_BODY, SpvOpSwitch, spirv_u32 (w, 0), label);
  start_block (w, label);
  write_region (w, umber_construct_get_region (w->module, frame->construct, 0), frame);
  finish_construct (w, frame);
}

/* Regions */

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
      stop (w, SpvOpKill);
    }

  return 0;
}

static void
write_selection (SpirvWriter *w,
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

static void
write_region (SpirvWriter *w,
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
          write_selection (w, value, op, frame);
          break;
        case UMBER_OP_LOOP:
          write_loop (w, value);
          break;
        case UMBER_OP_EXIT:
        case UMBER_OP_CONTINUE:
          write_jump (w, value, frame);
          break;
        case UMBER_OP_FALLTHROUGH:
          jump_to (w, &frame->next, value);
          break;
        case UMBER_OP_REPEAT:
          write_back_edge (w, frame);
          break;
        case UMBER_OP_RETURN:
          stop (w, SpvOpReturn);
          break;
        case UMBER_OP_UNREACHABLE:
          stop (w, SpvOpUnreachable);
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

  write_region (w, body, &function);
}
