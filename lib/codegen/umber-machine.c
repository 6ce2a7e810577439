/* Registers, instructions and blocks. */

#include "umber-machine-private.h"

#define GENERIC(op) [UMBER_MACHINE_##op - UMBER_MACHINE_COPY]

static const UmberMachineOpInfo generic_ops[] = {
  GENERIC (COPY) = { "copy" },
  GENERIC (INPUT) = { "input" },
  GENERIC (UNDEFINED) = { "undefined" },
  GENERIC (MOVE) = { "move", UMBER_MACHINE_IS_CHEAP },
  GENERIC (SPILL) = { "spill" },
  GENERIC (RELOAD) = { "reload" },
  GENERIC (MASK_MOVE) = { "mask_move", UMBER_MACHINE_IS_CHEAP },
  GENERIC (MASK_AND) = { "mask_and", UMBER_MACHINE_IS_CHEAP },
  GENERIC (MASK_AND_NOT) = { "mask_and_not", UMBER_MACHINE_IS_CHEAP },
  GENERIC (MASK_OR) = { "mask_or", UMBER_MACHINE_IS_CHEAP },
  GENERIC (MASK_NARROW) = { "mask_narrow", UMBER_MACHINE_HAS_EFFECTS },
  GENERIC (JUMP) = { "jump" },
  GENERIC (BRANCH_IF) = { "branch_if" },
  GENERIC (BRANCH_UNLESS) = { "branch_unless" },
};

UmberMachine *
umber_machine_new (const UmberMachineTarget *target)
{
  UmberArena *arena;
  UmberMachine *self;

  g_return_val_if_fail (target->n_files <= UMBER_MACHINE_MAX_FILES, NULL);
  g_return_val_if_fail (target->n_ops <= UMBER_MACHINE_COPY, NULL);
  g_return_val_if_fail (target->op_stride >= sizeof (UmberMachineOpInfo), NULL);

  arena = umber_arena_new ();
  self = umber_arena_new0 (arena, UmberMachine, 1);
  self->target = target;
  self->arena = arena;
  self->block_arena = umber_arena_new ();
  self->instruction_arena = umber_arena_new ();
  umber_machine_begin_block (self, umber_machine_new_block (self));
  return self;
}

void
umber_machine_free (UmberMachine *self)
{
  umber_arena_free (self->instruction_arena);
  umber_arena_free (self->block_arena);
  umber_arena_free (self->arena);
}

UmberArena *
umber_machine_get_arena (UmberMachine *self)
{
  return self->arena;
}

const UmberMachineOpInfo *
umber_machine_describe_op (UmberMachine *self,
                           guint         op)
{
  if (op >= UMBER_MACHINE_COPY)
    return &generic_ops[op - UMBER_MACHINE_COPY];
  return (gconstpointer) ((const char *) self->target->ops + op * self->target->op_stride);
}

/* Registers */

UmberOperand
umber_machine_add_register (UmberMachine       *self,
                            guint               file,
                            guint               size,
                            guint               alignment,
                            UmberRegisterFlags  flags)
{
  UmberOperand operand = {
    .kind = UMBER_OPERAND_REGISTER, .file = file, .size = size, .unit = self->n_units
  };

  g_return_val_if_fail (file < self->target->n_files, (UmberOperand) { 0 });
  g_return_val_if_fail (size > 0 && size <= UMBER_MACHINE_MAX_SIZE, (UmberOperand) { 0 });
  g_return_val_if_fail (__builtin_popcount (alignment) == 1 && alignment <= UMBER_MACHINE_MAX_SIZE,
                        (UmberOperand) { 0 });

  for (guint i = 0; i < size; i++)
    umber_arena_append (self->arena, self->owners, self->n_units, self->n_registers);
  umber_arena_append (self->arena, self->registers, self->n_registers,
                      { operand.unit, NOT_PINNED, file, size, alignment, flags });
  return operand;
}

void
umber_machine_pin (UmberMachine *self,
                   UmberOperand  operand,
                   guint         index)
{
  Register *reg;

  g_return_if_fail (operand.kind == UMBER_OPERAND_REGISTER);

  reg = register_of (self, operand.unit);
  g_return_if_fail (operand.unit == reg->first_unit && index % reg->alignment == 0);
  g_return_if_fail (!(reg->flags & UMBER_REGISTER_WHOLE_WAVE));
  reg->pin = index;
}

guint
umber_machine_get_unit_bound (UmberMachine *self)
{
  return self->n_units;
}

/* Instructions */

Instruction *
umber_machine_emit (UmberMachine       *self,
                    guint               op,
                    const UmberOperand *defs,
                    guint               n_defs,
                    const UmberOperand *uses,
                    guint               n_uses)
{
  Block *block = self->block;
  Instruction *instruction;

  g_return_val_if_fail (op < self->target->n_ops ||
                        op - UMBER_MACHINE_COPY < G_N_ELEMENTS (generic_ops), NULL);
  g_return_val_if_fail (op != UMBER_MACHINE_COPY || n_defs == n_uses, NULL);

  instruction = umber_arena_alloc (self->instruction_arena,
                                   sizeof (Instruction) + (n_defs + n_uses) * sizeof *defs);
  instruction->op = op;
  instruction->n_defs = n_defs;
  instruction->n_uses = n_uses;
  instruction->defs = (UmberOperand *) (instruction + 1);
  instruction->uses = instruction->defs + n_defs;
  for (guint i = 0; defs != NULL && i < n_defs; i++)
    instruction->defs[i] = defs[i];
  for (guint i = 0; uses != NULL && i < n_uses; i++)
    instruction->uses[i] = uses[i];

  instruction->next = self->before;
  instruction->previous = self->before != NULL ? self->before->previous : block->last;
  *(instruction->previous != NULL ? &instruction->previous->next : &block->first) = instruction;
  *(instruction->next != NULL ? &instruction->next->previous : &block->last) = instruction;
  return instruction;
}

void
umber_machine_set_cursor (UmberMachine *self,
                          Block        *block,
                          Instruction  *before)
{
  self->block = block;
  self->before = before;
}

Block *
umber_machine_get_block (UmberMachine *self)
{
  return self->block;
}

void
umber_machine_block_remove (Block       *block,
                            Instruction *instruction)
{
  Instruction *previous = instruction->previous, *next = instruction->next;

  *(previous != NULL ? &previous->next : &block->first) = next;
  *(next != NULL ? &next->previous : &block->last) = previous;
}

/* Blocks */

Block *
umber_machine_get_first_block (UmberMachine *self)
{
  return self->first_block;
}

guint
umber_machine_get_n_blocks (UmberMachine *self)
{
  return self->n_blocks;
}

guint
umber_machine_block_get_successors (const Block *block,
                                    Block       *successors[2])
{
  const Instruction *last = block->last;
  guint count = 0;

  if (block->next != NULL && (last == NULL || last->op != UMBER_MACHINE_JUMP))
    successors[count++] = block->next;
  if (last != NULL && last->target != NULL)
    successors[count++] = last->target;
  return count;
}

Block *
umber_machine_new_block (UmberMachine *self)
{
  return &umber_arena_new0 (self->block_arena, BlockPrivate, 1)->base;
}

void
umber_machine_begin_block (UmberMachine *self,
                           Block        *block)
{
  g_return_if_fail (block->next == NULL && block != self->last_block);

  block->index = self->n_blocks++;
  block->loop_depth = self->loop_depth;
  *(self->last_block != NULL ? &self->last_block->next : &self->first_block) = block;
  self->last_block = block;
  umber_machine_set_cursor (self, block, NULL);
}

void
umber_machine_end_block (UmberMachine   *self,
                         UmberMachineOp  op,
                         UmberOperand    tested,
                         Block          *target)
{
  umber_machine_set_cursor (self, self->last_block, NULL);
  umber_machine_emit (self, op, NULL, 0, &tested, op != UMBER_MACHINE_JUMP)->target = target;
}

void
umber_machine_branch (UmberMachine   *self,
                      UmberMachineOp  op,
                      UmberOperand    tested,
                      Block          *target)
{
  g_return_if_fail (op >= UMBER_MACHINE_JUMP && op <= UMBER_MACHINE_BRANCH_UNLESS);

  umber_machine_end_block (self, op, tested, target);
  umber_machine_begin_block (self, umber_machine_new_block (self));
}

static BlockList
get_successors (Block *block,
                Path   path,
                Block *pair[2])
{
  if (path == PATH_LANE && private_of (block)->has_lane_successors)
    return private_of (block)->lane_successors;
  return (BlockList) { pair, umber_machine_block_get_successors (block, pair) };
}

typedef struct
{
  guint from, to;
} Edge;

/* Counting leaves in `starts` where each block's list ends, and it is filled from there down. */
static Predecessors
sort_edges (UmberMachine *self,
            const Edge   *edges,
            guint         n_edges)
{
  guint *starts = umber_arena_new0 (self->arena, guint, self->n_blocks + 1);
  guint *indices = umber_arena_new0 (self->arena, guint, n_edges);

  for (guint i = 0; i < n_edges; i++)
    starts[edges[i].to]++;
  for (guint i = 0; i < self->n_blocks; i++)
    starts[i + 1] += starts[i];
  for (guint i = 0; i < n_edges; i++)
    indices[--starts[edges[i].to]] = edges[i].from;
  return (Predecessors) { indices, starts };
}

void
umber_machine_find_predecessors (UmberMachine *self)
{
  g_autoptr (UmberArena) arena = umber_arena_new ();
  Edge *edges[N_PATHS] = { NULL };
  guint n_edges[N_PATHS] = { 0 };

  FOREACH_BLOCK (block, self)
    for (Path path = 0; path < N_PATHS; path++)
      {
        Block *pair[2];

        for (BlockList successors = get_successors (block, path, pair); successors.count-- > 0;)
          umber_arena_append (arena, edges[path], n_edges[path],
                              { block->index, successors.items[successors.count]->index });
      }

  for (Path path = 0; path < N_PATHS; path++)
    self->predecessors[path] = sort_edges (self, edges[path], n_edges[path]);
}
