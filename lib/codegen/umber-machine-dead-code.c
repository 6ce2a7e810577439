/* Marks the units that something with an effect depends on, and sweeps away the rest. Copies are
 * first taken apart into single units, so that each half of one can go alone. */

#include "umber-machine-private.h"

typedef struct
{
  Instruction *instruction;
  guint pair; /* of a copy */
  guint next; /* of the same unit, or 0 */
} Definition;

typedef struct
{
  UmberMachine *machine;
  UmberArena *arena;
  Definition *definitions; /* from 1 on */
  guint n_definitions;
  guint *first_definitions; /* by unit */
  guint8 *is_needed;        /* by unit */
  guint *stack;
  guint height;
} Marker;

static UmberOperand
get_unit (UmberOperand source,
          guint        i,
          guint        size)
{
  if (source.kind == UMBER_OPERAND_REGISTER)
    source = umber_operand_slice (source, i, 1);
  else if (source.kind == UMBER_OPERAND_CONSTANT && size > 1)
    source = umber_operand_constant (i < 2 ? (guint32) (source.bits >> 32 * i) : 0);
  source.modifiers = 0;
  return source;
}

/* What is copied from nothing becomes undefined, after the rest has been read. */
static void
split_copy (UmberMachine *self,
            Block        *block,
            Instruction  *copy)
{
  UmberOperand *defs = copy->defs, *uses = copy->uses;
  guint n_pairs = copy->n_defs, n_units = 0;

  for (guint i = 0; i < n_pairs; i++)
    n_units += defs[i].size;
  if (n_units != n_pairs)
    {
      copy->defs = umber_arena_new0 (self->arena, UmberOperand, n_units);
      copy->uses = umber_arena_new0 (self->arena, UmberOperand, n_units);
    }

  n_units = 0;
  for (guint i = 0; i < n_pairs; i++)
    {
      UmberOperand def = defs[i], use = uses[i];

      if (use.kind == UMBER_OPERAND_NONE)
        {
          umber_machine_set_cursor (self, block, copy->next);
          umber_machine_emit (self, UMBER_MACHINE_UNDEFINED, &def, 1, NULL, 0);
          continue;
        }
      for (guint k = 0; k < def.size; k++)
        {
          copy->defs[n_units] = get_unit (def, k, def.size);
          copy->uses[n_units++] = get_unit (use, k, def.size);
        }
    }

  copy->op = UMBER_MACHINE_COPY;
  copy->n_defs = copy->n_uses = n_units;
}

/* The slots of a vector need not follow one another. */
static void
split_undefined (UmberMachine *self,
                 Instruction  *undefined)
{
  UmberOperand *units = NULL;
  guint n_units = 0;

  for (const UmberOperand *def = undefined->defs; def < undefined->defs + undefined->n_defs; def++)
    for (guint i = 0; i < def->size; i++)
      umber_arena_append (self->arena, units, n_units, get_unit (*def, i, def->size));
  undefined->defs = units;
  undefined->n_defs = n_units;
}

static void
mark_operands (Marker       *self,
               UmberOperand *operands,
               guint         count)
{
  FOREACH_REGISTER (operand, operands, count)
    FOREACH_UNIT (unit, operand)
      if (!self->is_needed[unit])
        {
          self->is_needed[unit] = TRUE;
          self->stack[self->height++] = unit;
        }
}

static gboolean
always_stays (UmberMachine      *machine,
              const Instruction *instruction)
{
  gboolean defines = FALSE;

  if (instruction->op == UMBER_MACHINE_COPY)
    return FALSE;

  for (guint i = 0; i < instruction->n_defs; i++)
    if (instruction->defs[i].kind == UMBER_OPERAND_REGISTER)
      defines = TRUE;
    else if (instruction->defs[i].kind != UMBER_OPERAND_NONE)
      return TRUE;
  return !defines || has_flag (machine, instruction, UMBER_MACHINE_HAS_EFFECTS);
}

static void
note_definitions (Marker      *self,
                  Instruction *instruction)
{
  FOREACH_DEF (def, instruction)
    FOREACH_UNIT (unit, def)
      {
        Definition definition = { instruction, def - instruction->defs,
                                  self->first_definitions[unit] };

        self->first_definitions[unit] = self->n_definitions;
        umber_arena_append (self->arena, self->definitions, self->n_definitions, definition);
      }
}

static void
mark (Marker *self)
{
  while (self->height > 0)
    for (guint i = self->first_definitions[self->stack[--self->height]]; i != 0;)
      {
        const Definition *definition = &self->definitions[i];
        Instruction *instruction = definition->instruction;

        if (instruction->op == UMBER_MACHINE_COPY)
          mark_operands (self, &instruction->uses[definition->pair], 1);
        else
          mark_operands (self, instruction->uses, instruction->n_uses);
        i = definition->next;
      }
}

/* Drops the idle pairs of a copy too. */
static gboolean
is_needed (Marker      *self,
           Instruction *instruction)
{
  guint n_kept = 0;

  if (instruction->op != UMBER_MACHINE_COPY)
    {
      FOREACH_DEF (def, instruction)
        FOREACH_UNIT (unit, def)
          if (self->is_needed[unit])
            return TRUE;
      return always_stays (self->machine, instruction);
    }

  for (guint i = 0; i < instruction->n_defs; i++)
    if (self->is_needed[instruction->defs[i].unit])
      {
        instruction->defs[n_kept] = instruction->defs[i];
        instruction->uses[n_kept++] = instruction->uses[i];
      }
  instruction->n_defs = instruction->n_uses = n_kept;
  return n_kept > 0;
}

void
umber_machine_remove_dead_code (UmberMachine *self)
{
  g_autofree guint *first_definitions = g_new0 (guint, self->n_units);
  g_autofree guint8 *needed = g_malloc0 (self->n_units);
  g_autofree guint *stack = g_new (guint, self->n_units);
  g_autoptr (UmberArena) arena = umber_arena_new ();
  Marker marker = { self, arena, NULL, 0, first_definitions, needed, stack };

  g_return_if_fail (!self->is_allocated);

  umber_arena_append (arena, marker.definitions, marker.n_definitions, { 0 });
  FOREACH_INSTRUCTION (instruction, block, self)
    {
      if (instruction->op == UMBER_MACHINE_COPY || instruction->op == UMBER_MACHINE_MOVE)
        split_copy (self, block, instruction);
      else if (instruction->op == UMBER_MACHINE_UNDEFINED)
        split_undefined (self, instruction);

      if (always_stays (self, instruction))
        mark_operands (&marker, instruction->uses, instruction->n_uses);
      else
        note_definitions (&marker, instruction);
    }
  mark (&marker);

  FOREACH_INSTRUCTION (instruction, block, self)
    if (!is_needed (&marker, instruction))
      umber_machine_block_remove (block, instruction);
  umber_machine_set_cursor (self, self->last_block, NULL);
}
