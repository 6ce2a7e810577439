/* A spilled web lives in slots for all its life. An instruction finds it in spare registers, which
 * are reloaded just before and spilled just after. */

#include "umber-machine-private.h"

/* Copies need one to hold a cycle open, and one to go from slot to slot. */
#define MIN_SPARES 2

static gboolean
works_on_slots (const Instruction *instruction)
{
  return instruction->op == UMBER_MACHINE_COPY || instruction->op == UMBER_MACHINE_UNDEFINED;
}

/* The first spare from @next up at which @operand is aligned as in its register. */
static guint
align_spare (UmberMachine       *self,
             const UmberOperand *operand,
             guint               next)
{
  const Register *reg = register_of (self, operand->unit);

  if (operand->size == 1 && reg->size > 1)
    return next;
  return next + ((operand->unit - reg->first_unit - next) & (reg->alignment - 1));
}

static gboolean
may_be_spilled (UmberMachine       *self,
                const UmberOperand *operand,
                guint               file)
{
  const Register *reg = register_of (self, operand->unit);

  return reg->file == file && may_spill (reg);
}

/* To leave an operand out never moves a later one up, so this bounds any choice of them. */
guint
umber_machine_count_spares (UmberMachine *self,
                            guint         file)
{
  guint most = MIN_SPARES;

  FOREACH_INSTRUCTION (instruction, block, self)
    {
      guint next = 0;

      if (works_on_slots (instruction))
        continue;

      FOREACH_USE (use, instruction)
        if (may_be_spilled (self, use, file))
          next = align_spare (self, use, next) + use->size;
      FOREACH_DEF (def, instruction)
        if (may_be_spilled (self, def, file))
          next = align_spare (self, def, next) + def->size;
      most = MAX (most, next);
    }
  return most;
}

/* Slots */

typedef struct
{
  guint position;
  gboolean is_start; /* at one position, the ends come first */
  const Web *web;
  guint *slots; /* by row */
} Change;

static int
compare_changes (gconstpointer a,
                 gconstpointer b)
{
  const Change *x = a, *y = b;

  if (x->position != y->position)
    return x->position < y->position ? -1 : 1;
  if (x->is_start != y->is_start)
    return x->is_start - y->is_start;
  return x->web < y->web ? -1 : x->web > y->web;
}

void
umber_machine_assign_slots (UmberMachine *self,
                            WebList       webs,
                            guint         file,
                            Assignment   *assignment)
{
  g_autoptr (GArray) changes = g_array_new (FALSE, FALSE, sizeof (Change));
  g_autofree guint *free_slots = g_new (guint, self->n_units);
  guint n_free = 0;

  for (const Web *web = webs.items; web < webs.items + webs.count; web++)
    if (web->file == file && web->is_spilled)
      {
        guint *slots = umber_arena_new0 (self->arena, guint, web->size);
        Change both[] = {
          { web->span.start, TRUE, web, slots },
          { web->span.end, FALSE, web, slots },
        };

        g_array_append_vals (changes, both, 2);
      }
  g_array_sort (changes, compare_changes);

  for (guint i = 0; i < changes->len; i++)
    {
      const Change *change = &g_array_index (changes, Change, i);
      const Web *web = change->web;

      for (guint row = 0; row < web->size; row++)
        if (!change->is_start)
          free_slots[n_free++] = change->slots[row];
        else
          change->slots[row] = n_free > 0 ? free_slots[--n_free] : self->usage[file].n_slots++;

      for (guint k = 0; change->is_start && k < web->n_units; k++)
        assignment->homes[web->units[k]] = (Home) { change->slots[web->rows[k]], TRUE };
    }
}

/* Rewriting */

static void
transfer (UmberMachine       *self,
          const Assignment   *assignment,
          UmberMachineOp      op,
          const UmberOperand *operand)
{
  for (guint i = 0; i < operand->size; i++)
    {
      UmberOperand reg = umber_operand_slice (*operand, i, 1), slot;

      reg.modifiers = 0;
      slot = reg;
      slot.kind = UMBER_OPERAND_SLOT;
      slot.index = assignment->homes[reg.unit].index;
      if (op == UMBER_MACHINE_SPILL)
        umber_machine_emit (self, op, &slot, 1, &reg, 1);
      else
        umber_machine_emit (self, op, &reg, 1, &slot, 1);
    }
}

/* An operand that is also among the first @n_uses shares their spares, and so works in place.
 * Returns whether it needed any of its own. */
static gboolean
take_spares (UmberMachine      *self,
             const Assignment  *assignment,
             const Instruction *instruction,
             guint              n_uses,
             UmberOperand      *operand,
             guint             *next_spares)
{
  guint spare = align_spare (self, operand, next_spares[operand->file]);

  FOREACH_REGISTER (use, instruction->uses, n_uses)
    if (use->unit == operand->unit && use->size == operand->size)
      {
        operand->index = use->index;
        return FALSE;
      }

  operand->index = assignment->first_spares[operand->file] + spare;
  next_spares[operand->file] = spare + operand->size;
  return TRUE;
}

static void
rewrite_to_homes (const Assignment *assignment,
                  UmberOperand     *operands,
                  guint             count)
{
  FOREACH_REGISTER (operand, operands, count)
    {
      operand->index = assignment->homes[operand->unit].index;
      if (assignment->homes[operand->unit].is_slot)
        operand->kind = UMBER_OPERAND_SLOT;
    }
}

static void
rewrite_instruction (UmberMachine     *self,
                     const Assignment *assignment,
                     Block            *block,
                     Instruction      *instruction)
{
  guint next_spares[UMBER_MACHINE_MAX_FILES] = { 0 };

  umber_machine_set_cursor (self, block, instruction);
  FOREACH_USE (use, instruction)
    {
      use->index = assignment->homes[use->unit].index;
      if (assignment->homes[use->unit].is_slot &&
          take_spares (self, assignment, instruction, use - instruction->uses, use, next_spares))
        transfer (self, assignment, UMBER_MACHINE_RELOAD, use);
    }

  umber_machine_set_cursor (self, block, instruction->next);
  FOREACH_DEF (def, instruction)
    {
      def->index = assignment->homes[def->unit].index;
      if (!assignment->homes[def->unit].is_slot)
        continue;
      take_spares (self, assignment, instruction, instruction->n_uses, def, next_spares);
      transfer (self, assignment, UMBER_MACHINE_SPILL, def);
    }
}

void
umber_machine_rewrite (UmberMachine     *self,
                       const Assignment *assignment)
{
  FOREACH_BLOCK (block, self)
    for (Instruction *instruction = block->first, *next; instruction != NULL; instruction = next)
      {
        next = step_from (instruction);
        if (works_on_slots (instruction))
          {
            rewrite_to_homes (assignment, instruction->defs, instruction->n_defs);
            rewrite_to_homes (assignment, instruction->uses, instruction->n_uses);
          }
        else
          rewrite_instruction (self, assignment, block, instruction);
      }
}
