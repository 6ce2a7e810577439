/* Walks along the branches of a function, and makes ifs and loops of them. */

#include "flow.h"

static void
enter (SpvReader    *r,
       SpvConstruct *construct,
       guint         index)
{
  umber_builder_enter (r->builder,
                       umber_construct_get_region (r->module, construct->exits.construct, index));
}

/* Returns the block to read next in this region, or NULL if the branch was a jump. */
static SpvBlock *
branch (SpvReader *r,
        SpvBlock  *from,
        SpvBlock  *to)
{
  if (to->target)
    {
      spv_jump (r, from, to->target);
      return NULL;
    }

  if (to->is_read)
    spv_fail (r, "control flow is not structured: no construct merges or loops at block %u", to->id);

  spv_bind_phis_from (r, to, from);
  return to;
}

void
spv_follow (SpvReader *r,
            SpvBlock  *from,
            SpvBlock  *to)
{
  spv_begin (r, from->end);
  spv_walk (r, branch (r, from, to));
}

/* Selections */

/* How far a branch to @block leaves. A back edge and a fallthrough end their own region. */
static guint
get_reach (const SpvBlock *block)
{
  const SpvTarget *target = block->target;

  if (!target || target->op == UMBER_OP_REPEAT || target->op == UMBER_OP_FALLTHROUGH)
    return 0;

  return 2 * (UMBER_MAX_NESTING - target->depth) + (target->op == UMBER_OP_EXIT);
}

/* A branch without a merge block leaves a construct on one side. The other side runs on. */
static SpvBlock *
read_early_exit (SpvReader  *r,
                 SpvBlock   *block,
                 UmberValue  condition,
                 SpvBlock   *sides[2])
{
  guint leaving = get_reach (sides[1]) > get_reach (sides[0]);
  SpvConstruct *test;

  if (get_reach (sides[leaving]) == 0)
    spv_fail (r, "control flow is not structured: it has no merge block, and leaves no construct");

  test = spv_open_construct (r, UMBER_OP_IF, 0, &condition, 1, NULL);
  enter (r, test, leaving);
  spv_jump (r, block, sides[leaving]->target);
  enter (r, test, 1 - leaving);
  spv_jump (r, block, &test->exits);
  spv_close_construct (r, test);
  return branch (r, block, sides[1 - leaving]);
}

/* Has the block's terminator at hand again afterwards. */
static SpvBlock *
get_selection_merge (SpvReader       *r,
                     SpvBlock        *block,
                     UmberValueFlags *flags)
{
  SpvBlock *merge;

  if (!block->merge || (r->words[block->merge] & SpvOpCodeMask) != SpvOpSelectionMerge)
    return NULL;

  spv_seek (r, block->merge);
  merge = spv_get_block (r, spv_word (r, 0));
  *flags = spv_word (r, 1) & SpvSelectionControlDontFlattenMask ? UMBER_FLAG_DONT_FLATTEN
           : spv_word (r, 1) & SpvSelectionControlFlattenMask   ? UMBER_FLAG_FLATTEN
                                                                : 0;
  spv_seek (r, block->end);
  return merge;
}

static SpvBlock *
read_conditional (SpvReader *r,
                  SpvBlock  *block)
{
  UmberValueFlags flags = 0;
  SpvBlock *merge = get_selection_merge (r, block, &flags);
  UmberValue condition = spv_operand (r, 0);
  SpvBlock *sides[2];
  SpvConstruct *selection;
  guint n_sides;

  sides[0] = spv_get_block (r, spv_word (r, 1));
  sides[1] = spv_get_block (r, spv_word (r, 2));
  n_sides = sides[0] == sides[1] ? 1 : 2;
  if (!merge)
    return n_sides == 1 ? branch (r, block, sides[0]) : read_early_exit (r, block, condition, sides);

  selection = n_sides == 1 ? spv_open_construct (r, UMBER_OP_SCOPE, 0, NULL, 0, merge)
                           : spv_open_construct (r, UMBER_OP_IF, flags, &condition, 1, merge);
  for (guint i = 0; i < n_sides; i++)
    {
      enter (r, selection, i);
      spv_follow (r, block, sides[i]);
    }

  return spv_close_construct (r, selection);
}

/* Blocks */

static void
read_launch (SpvReader *r)
{
  UmberValue operands[4] = { 0 };

  for (guint i = 0; i < 3; i++)
    operands[i] = spv_with_sign (r, spv_operand (r, i), FALSE);
  if (r->in.n_operands > 3)
    operands[3] = spv_operand (r, 3);

  spv_build_with (r, UMBER_OP_LAUNCH_MESHES, UMBER_NONE, 0, operands, 4);
}

/* Returns the block to read next in this region, if any. */
static SpvBlock *
read_terminator (SpvReader *r,
                 SpvBlock  *block)
{
  UmberValueFlags flags = 0;
  SpvBlock *merge;

  switch (r->in.op)
    {
    case SpvOpBranch:
      return branch (r, block, spv_get_block (r, spv_word (r, 0)));

    case SpvOpBranchConditional:
      return read_conditional (r, block);

    case SpvOpSwitch:
      merge = get_selection_merge (r, block, &flags);
      if (!merge)
        spv_fail (r, "control flow is not structured: it has no merge block");
      return spv_read_switch (r, block, merge, flags);

    case SpvOpReturn:
    case SpvOpReturnValue:
      spv_build (r, RETURN, r->in.op == SpvOpReturnValue ? spv_operand (r, 0) : UMBER_NONE);
      return NULL;

    case SpvOpKill:
    case SpvOpTerminateInvocation:
      umber_build (r->builder, UMBER_OP_DISCARD, UMBER_NONE, UMBER_FLAG_STOP, NULL, 0);
      break;

    case SpvOpIgnoreIntersectionKHR:
      umber_build_ignore_hit (r->builder);
      break;

    case SpvOpTerminateRayKHR:
      umber_build_accept_hit (r->builder);
      break;

    case SpvOpEmitMeshTasksEXT:
      read_launch (r);
      break;

    default:
      break;
    }

  umber_build_unreachable (r->builder);
  return NULL;
}

static SpvBlock *
read_block (SpvReader *r,
            SpvBlock  *block)
{
  guint32 at = spv_seek (r, block->at);

  while (at = spv_begin (r, at), r->in.at != block->end)
    if (r->in.op != SpvOpPhi && r->in.at != block->merge)
      spv_read_instruction (r);

  return read_terminator (r, block);
}

/* Loops */

/* A loop that is its own continue target has nothing to do there, nor has one that never goes on. */
static void
repeat_at_once (SpvReader    *r,
                SpvConstruct *loop,
                SpvBlock     *header)
{
  UmberRegion continuing = umber_builder_get_region (r->builder);
  UmberValue *operands = umber_arena_new0 (r->arena, UmberValue, header->phis.length);

  spv_fill_jumps (r, &loop->continues, header);
  for (guint k = 0; k < header->phis.length; k++)
    {
      spv_begin (r, header->phis.items[k]);
      operands[k] = umber_region_add_parameter (r->module, continuing, r->in.type->bare);
    }

  umber_build_repeat (r->builder, loop->exits.construct, operands, header->phis.length);
}

static SpvBlock *
read_loop (SpvReader *r,
           SpvBlock  *header)
{
  const UmberValue *initial = spv_get_phis (r, header);
  SpvTarget *repeats = umber_arena_new0 (r->arena, SpvTarget, 1);
  SpvConstruct *loop;
  SpvBlock *merge, *next;
  UmberValue construct;

  spv_begin (r, header->merge);
  merge = spv_get_block (r, spv_word (r, 0));
  next = spv_get_block (r, spv_word (r, 1));
  if (merge == header || merge == next || next->target || header->target)
    spv_fail (r, "control flow is not structured: a block of the loop serves another purpose too");

  loop = spv_open_construct (r, UMBER_OP_LOOP,
                             spv_word (r, 2) & SpvLoopControlDontUnrollMask ? UMBER_FLAG_DONT_UNROLL
                             : spv_word (r, 2) & SpvLoopControlUnrollMask   ? UMBER_FLAG_UNROLL
                                                                            : 0,
                             initial, header->phis.length, merge);
  construct = loop->exits.construct;

  enter (r, loop, UMBER_REGION_BODY);
  spv_bind_phis (r, header, construct, umber_builder_get_region (r->builder));
  spv_open_target (r, &loop->continues, UMBER_OP_CONTINUE, construct, next);
  spv_walk (r, read_block (r, header));
  spv_close_target (&loop->continues);

  enter (r, loop, UMBER_REGION_CONTINUING);
  if (next == header || loop->continues.n_edges == 0)
    {
      repeat_at_once (r, loop, header);
    }
  else
    {
      spv_fill_jumps (r, &loop->continues, next);
      spv_bind_phis (r, next, construct, umber_builder_get_region (r->builder));
      spv_open_target (r, repeats, UMBER_OP_REPEAT, construct, header);
      spv_walk (r, next);
      spv_close_target (repeats);
      spv_fill_jumps (r, repeats, header);
    }

  return spv_close_construct (r, loop);
}

void
spv_walk (SpvReader *r,
          SpvBlock  *block)
{
  while (block)
    {
      if (block->is_read)
        {
          spv_seek (r, block->at);
          spv_fail (r, "control flow is not structured: two constructs lead to this block");
        }

      block->is_read = TRUE;
      if (block->merge && (r->words[block->merge] & SpvOpCodeMask) == SpvOpLoopMerge)
        block = read_loop (r, block);
      else
        block = read_block (r, block);
    }
}
