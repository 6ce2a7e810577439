/* Selection gives each construct all that it could need. Once copies have been coalesced many
 * blocks are empty, and this takes away the branches and the changes of mask around them. It works
 * backward, so that whatever follows a block is already as short as it gets. */

#include "umber-machine-private.h"

/* More than this is worth a branch. */
#define MAX_CHEAP_INSTRUCTIONS 4

typedef struct
{
  Block *block;
  Block *heir;     /* where it went, if it was empty */
  guint n_entries; /* branches to it */
} BlockState;

typedef struct
{
  UmberMachine *machine;
  BlockState *blocks;
  Block **targets; /* room for those of all branches */
  guint *n_uses;   /* by unit */
} Tidier;

static guint *
entries_of (Tidier      *self,
            const Block *block)
{
  return &self->blocks[block->index].n_entries;
}

static Block *
follow_heirs (Tidier *self,
              Block  *block)
{
  while (self->blocks[block->index].heir != NULL)
    block = self->blocks[block->index].heir;
  return block;
}

static void
aim (Tidier      *self,
     Instruction *branch,
     Block       *target)
{
  --*entries_of (self, follow_heirs (self, branch->target));
  branch->target = follow_heirs (self, target);
  ++*entries_of (self, branch->target);
}

static void
remove_branch (Tidier *self,
               Block  *block)
{
  --*entries_of (self, follow_heirs (self, block->last->target));
  umber_machine_block_remove (block, block->last);
}

static gboolean
is_branch (const Instruction *instruction)
{
  return instruction != NULL && instruction->target != NULL;
}

static gboolean
only_jumps (const Block *block)
{
  return block->first != NULL && block->first->op == UMBER_MACHINE_JUMP;
}

static gboolean
has_active (const UmberOperand *operands,
            guint               count)
{
  for (guint i = 0; i < count; i++)
    if (operands[i].kind == UMBER_OPERAND_ACTIVE)
      return TRUE;
  return FALSE;
}

static gboolean
is_mask_op (const Instruction *instruction)
{
  return instruction->op >= UMBER_MACHINE_MASK_MOVE && instruction->op <= UMBER_MACHINE_MASK_OR;
}

static gboolean
is_cheap (Tidier *self,
          Block  *block)
{
  const UmberMachineFile *files = self->machine->target->files;
  guint count = 0;

  FOREACH_IN_BLOCK (instruction, block)
    {
      if (++count > MAX_CHEAP_INSTRUCTIONS ||
          !has_flag (self->machine, instruction, UMBER_MACHINE_IS_CHEAP) ||
          has_active (instruction->defs, instruction->n_defs))
        return FALSE;

      /* It would have no lane to read from. */
      if (instruction->op == UMBER_MACHINE_MOVE && !files[instruction->defs[0].file].is_per_lane &&
          instruction->uses[0].kind == UMBER_OPERAND_REGISTER &&
          files[instruction->uses[0].file].is_per_lane)
        return FALSE;
    }
  return !private_of (block)->needs_lanes;
}

/* Each of these returns whether it has changed anything. */

static gboolean
tidy_branch (Tidier *self,
             Block  *block)
{
  Instruction *branch = block->last;
  Block *next = block->next;
  gboolean is_next_private = *entries_of (self, next) == 0 && next->next != NULL;

  aim (self, branch, branch->target);
  if (branch->target->index > block->index && only_jumps (branch->target))
    aim (self, branch, branch->target->first->target);

  if (branch->target == next ||
      (branch->op == UMBER_MACHINE_BRANCH_UNLESS && has_active (branch->uses, 1) &&
       branch->target == next->next && is_cheap (self, next)))
    remove_branch (self, block);
  else if (is_next_private && branch->op == UMBER_MACHINE_JUMP)
    {
      if (is_branch (next->last))
        remove_branch (self, next);
      block->next = next->next;
    }
  else if (is_next_private && branch->target == next->next && only_jumps (next))
    {
      branch->op = branch->op == UMBER_MACHINE_BRANCH_IF ? UMBER_MACHINE_BRANCH_UNLESS
                                                         : UMBER_MACHINE_BRANCH_IF;
      aim (self, branch, next->first->target);
      remove_branch (self, next);
      block->next = next->next;
    }
  else
    return FALSE;
  return TRUE;
}

/* An active mask that the next block starts by replacing. */
static gboolean
drop_idle_mask (Block *block)
{
  Instruction *last = block->last, *next = block->next->first;

  if (last == NULL || next == NULL || !(is_mask_op (next) || next->op == UMBER_MACHINE_UNDEFINED) ||
      !has_active (next->defs, next->n_defs) || has_active (next->uses, next->n_uses))
    return FALSE;

  if (last->op == UMBER_MACHINE_MASK_NARROW)
    {
      last->op = UMBER_MACHINE_MASK_MOVE;
      last->uses[0] = umber_operand_active ();
    }
  else if (is_mask_op (last) && has_active (last->defs, 1))
    umber_machine_block_remove (block, last);
  else
    return FALSE;
  return TRUE;
}

static gboolean
absorb_next (Tidier *self,
             Block  *block)
{
  Block *next = block->next;
  Instruction *last = block->last, *first = next->first;

  if (*entries_of (self, next) > 0 || last == NULL || first == NULL)
    return FALSE;

  last->next = first;
  first->previous = last;
  block->last = next->last;
  block->next = next->next;
  private_of (block)->needs_lanes |= private_of (next)->needs_lanes;

  /* A mask that is worked out only to become the active one. */
  if (first->op == UMBER_MACHINE_MASK_MOVE && has_active (first->defs, 1) && is_mask_op (last) &&
      first->uses[0].kind == UMBER_OPERAND_REGISTER &&
      last->defs[0].kind == UMBER_OPERAND_REGISTER &&
      first->uses[0].unit == last->defs[0].unit && self->n_uses[first->uses[0].unit] == 1)
    {
      last->defs[0] = first->defs[0];
      umber_machine_block_remove (block, first);
    }
  return TRUE;
}

static gboolean
tidy_block (Tidier *self,
            Block  *block)
{
  Block *next = block->next;

  if (next == NULL)
    return FALSE;

  if (next->first == NULL && next->next != NULL)
    {
      self->blocks[next->index].heir = next->next;
      *entries_of (self, next->next) += *entries_of (self, next);
      block->next = next->next;
      return TRUE;
    }
  if (is_branch (block->last))
    return tidy_branch (self, block);
  return drop_idle_mask (block) || absorb_next (self, block);
}

/* Returns how many there are. */
static guint
number_blocks (Tidier *self)
{
  guint count = 0, n_targets = 0;

  FOREACH_BLOCK (block, self->machine)
    if (is_branch (block->last))
      self->targets[n_targets++] = block->last->target = follow_heirs (self, block->last->target);

  FOREACH_BLOCK (block, self->machine)
    {
      self->blocks[count] = (BlockState) { block };
      self->machine->last_block = block;
      block->index = count++;
    }

  for (guint i = 0; i < n_targets; i++)
    ++*entries_of (self, self->targets[i]);
  return self->machine->n_blocks = count;
}

static gboolean
is_marker (const Instruction *instruction)
{
  return instruction->op >= UMBER_MACHINE_COPY && instruction->op <= UMBER_MACHINE_UNDEFINED;
}

void
umber_machine_tidy (UmberMachine *self)
{
  g_autofree BlockState *blocks = g_new0 (BlockState, self->n_blocks);
  g_autofree Block **targets = g_new (Block *, self->n_blocks);
  g_autofree guint *n_uses = g_new0 (guint, self->n_units);
  Tidier tidier = { self, blocks, targets, n_uses };

  FOREACH_INSTRUCTION (instruction, block, self)
    {
      FOREACH_USE (use, instruction)
        FOREACH_UNIT (unit, use)
          n_uses[unit]++;
      if (is_marker (instruction) && !has_active (instruction->defs, instruction->n_defs))
        umber_machine_block_remove (block, instruction);
    }

  /* The second round finds the blocks that the first has left without a way in. */
  for (guint round = 0; round < 2; round++)
    for (guint i = number_blocks (&tidier); i-- > 0;)
      while (tidy_block (&tidier, blocks[i].block))
        ;
  number_blocks (&tidier);

  FOREACH_INSTRUCTION (instruction, block, self)
    if (is_marker (instruction))
      umber_machine_block_remove (block, instruction);
  umber_machine_set_cursor (self, self->last_block, NULL);
}
