/* Starts loads together, so that a wave waits for several at once. A load moves up, with the
 * arithmetic for its address, to before the first instruction that would wait for an earlier
 * one. */

#include "kernel.h"

/* Both limits keep the registers in use from growing far. */
#define MAX_DISTANCE 64
#define MAX_LOADING_VGPRS 12

typedef struct
{
  UmberMachine *machine;
  UmberMachineBlock *block;

  /* By unit. Each holds the number of the group, or of the attempt, in which it was true. */
  guint *is_loading, *is_needed;
  guint group, attempt;

  guint n_loading_vgprs;
  UmberMachineInstruction *stall; /* the first that reads one of the group's loads */
  guint distance;                 /* from there */
} Schedule;

static void
mark (guint              *marks,
      guint               number,
      const UmberOperand *operands,
      guint               n_operands)
{
  for (const UmberOperand *operand = operands; operand < operands + n_operands; operand++)
    for (guint i = 0; operand->kind == UMBER_OPERAND_REGISTER && i < operand->size; i++)
      marks[operand->unit + i] = number;
}

static gboolean
is_any_marked (const guint        *marks,
               guint               number,
               const UmberOperand *operands,
               guint               n_operands)
{
  for (const UmberOperand *operand = operands; operand < operands + n_operands; operand++)
    for (guint i = 0; operand->kind == UMBER_OPERAND_REGISTER && i < operand->size; i++)
      if (marks[operand->unit + i] == number)
        return TRUE;
  return FALSE;
}

static gboolean
is_load (const UmberMachineInstruction *instruction)
{
  return instruction->op < N_OPCODES && is_memory_access (&opcodes[instruction->op]) &&
         !(opcodes[instruction->op].traits & WRITES) && instruction->fields[FIELD_MODIFIERS] == 0;
}

/* Among these, each register is written once, and neither memory nor the active mask changes. */
static gboolean
is_movable (const UmberMachineInstruction *instruction)
{
  if (instruction->op >= N_OPCODES)
    return instruction->op == UMBER_MACHINE_COPY && instruction->fields[FIELD_NUMBER] == OWN_COPY;
  if (opcodes[instruction->op].traits & WRITES)
    return FALSE;
  return is_load (instruction) ||
         (opcodes[instruction->op].format < FORMAT_SOPK && instruction->n_defs > 0 &&
          instruction->defs[0].kind == UMBER_OPERAND_REGISTER);
}

static void
start_group (Schedule *self)
{
  self->group++;
  self->n_loading_vgprs = 0;
  self->stall = NULL;
  self->distance = 0;
}

static void
move_before_stall (Schedule                *self,
                   UmberMachineInstruction *instruction)
{
  UmberMachineInstruction *moved;

  umber_machine_set_cursor (self->machine, self->block, self->stall);
  moved = umber_machine_emit (self->machine, instruction->op, instruction->defs, instruction->n_defs,
                              instruction->uses, instruction->n_uses);
  memcpy (moved->fields, instruction->fields, sizeof moved->fields);
  umber_machine_block_remove (self->block, instruction);
}

/* It fails if the address comes from one of the group's loads. */
static gboolean
hoist (Schedule                *self,
       UmberMachineInstruction *load)
{
  UmberMachineInstruction *chain[MAX_DISTANCE + 1];
  guint length = 0;

  self->attempt++;
  for (UmberMachineInstruction *it = load; it != self->stall->previous; it = it->previous)
    if (it == load || is_any_marked (self->is_needed, self->attempt, it->defs, it->n_defs))
      {
        if (is_any_marked (self->is_loading, self->group, it->uses, it->n_uses))
          return FALSE;
        mark (self->is_needed, self->attempt, it->uses, it->n_uses);
        chain[length++] = it;
      }

  while (length > 0)
    move_before_stall (self, chain[--length]);
  return TRUE;
}

static void
visit (Schedule                *self,
       UmberMachineInstruction *instruction)
{
  guint n_vgprs;

  if (self->stall == NULL &&
      is_any_marked (self->is_loading, self->group, instruction->uses, instruction->n_uses))
    self->stall = instruction;
  self->distance += self->stall != NULL;

  if (!is_movable (instruction) || self->distance > MAX_DISTANCE)
    start_group (self);
  if (!is_load (instruction))
    return;

  n_vgprs = instruction->defs[0].file == VECTOR ? instruction->defs[0].size : 0;
  if (self->stall != NULL &&
      (self->n_loading_vgprs + n_vgprs > MAX_LOADING_VGPRS || !hoist (self, instruction)))
    start_group (self);

  self->n_loading_vgprs += n_vgprs;
  mark (self->is_loading, self->group, instruction->defs, 1);
}

void
schedule_loads (UmberMachine *machine)
{
  g_autofree guint *is_loading = g_new0 (guint, umber_machine_get_unit_bound (machine));
  g_autofree guint *is_needed = g_new0 (guint, umber_machine_get_unit_bound (machine));
  Schedule self = { machine, NULL, is_loading, is_needed };

  umber_machine_remove_dead_code (machine);
  UMBER_MACHINE_FOREACH_BLOCK (block, machine)
    {
      self.block = block;
      start_group (&self);
      UMBER_MACHINE_FOREACH_INSTRUCTION (instruction, block)
        visit (&self, instruction);
    }
}
