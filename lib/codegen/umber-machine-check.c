/* Checks an allocation without any of the allocator's findings. It runs the code on names: each
 * real register and slot holds the name of a unit, moves carry names about, and every use must find
 * its own. Where paths meet, a name stays only if all of them bring it. */

#include <string.h>

#include "umber-machine-private.h"

/* Other names are FIRST_UNIT plus a unit, or have the high bit and stand for a constant. */
enum
{
  NOT_REACHED,
  GARBAGE,
  FIRST_UNIT,
};

typedef struct
{
  UmberMachine *machine;
  guint first_registers[UMBER_MACHINE_MAX_FILES], first_slots[UMBER_MACHINE_MAX_FILES];
  guint n_locations;
  guint8 *paths;     /* by location */
  guint32 *outcomes; /* by block, then by location */
  guint32 *names;    /* by location, at the instruction in hand */
  gsize clock;       /* counts definitions */
  gsize *written_at; /* by location */
  gsize *defined_at; /* by unit */
  const char *fault; /* the first */
  const Instruction *culprit;
} Checker;

static void
fail (Checker           *self,
      const Instruction *instruction,
      const char        *fault)
{
  if (self->fault != NULL)
    return;
  self->fault = fault;
  self->culprit = instruction;
}

static gboolean
is_stored (const UmberOperand *operand)
{
  return operand->kind == UMBER_OPERAND_REGISTER || operand->kind == UMBER_OPERAND_SLOT;
}

static gboolean
is_transfer (const Instruction *instruction)
{
  return instruction->op >= UMBER_MACHINE_MOVE && instruction->op <= UMBER_MACHINE_RELOAD;
}

static guint
locate (Checker            *self,
        const UmberOperand *operand)
{
  const guint *firsts = operand->kind == UMBER_OPERAND_SLOT ? self->first_slots
                                                            : self->first_registers;

  return firsts[operand->file] + operand->index;
}

static guint32
get_name (const UmberOperand *operand)
{
  if (is_stored (operand))
    return FIRST_UNIT + operand->unit;
  return 1u << 31 | (guint32) ((operand->bits + operand->kind) * 0x9e3779b97f4a7c15 >> 33);
}

/* What holds of an instruction alone */

static gboolean
overlap (const UmberOperand *a,
         const UmberOperand *b)
{
  return is_stored (a) && a->kind == b->kind && a->file == b->file &&
         a->index < b->index + b->size && b->index < a->index + a->size;
}

static const char *
check_operand (Checker            *self,
               const Instruction  *instruction,
               const UmberOperand *operand)
{
  UmberMachine *machine = self->machine;
  const Register *reg = register_of (machine, operand->unit);
  guint offset = operand->unit - reg->first_unit;
  Path path = path_of (machine, reg);

  if (operand->kind == UMBER_OPERAND_SLOT)
    {
      if (operand->index + operand->size > machine->usage[operand->file].n_slots)
        return "has a slot that is not counted";
      return NULL;
    }

  if (operand->index + operand->size > machine->target->files[operand->file].n_registers)
    return "has a register beyond its file";
  if (is_transfer (instruction))
    return NULL;
  if (operand->file != reg->file || offset + operand->size > reg->size)
    return "has an operand that is not part of one register";
  if (reg->pin != NOT_PINNED && operand->index != reg->pin + offset)
    return "has a pinned register elsewhere";
  if ((operand->size > 1 || reg->size == 1) && (operand->index - offset) % reg->alignment != 0)
    return "has a register that is not aligned";

  for (guint8 *each = self->paths + locate (self, operand), i = 0; i < operand->size; i++)
    {
      if (each[i] != N_PATHS && each[i] != path)
        return "shares a register between the whole wave and single lanes";
      each[i] = path;
    }
  return NULL;
}

static const char *
check_form (Checker           *self,
            const Instruction *instruction)
{
  const UmberOperand *defs = instruction->defs, *uses = instruction->uses;
  gboolean is_early = has_flag (self->machine, instruction, UMBER_MACHINE_WRITES_EARLY);
  const char *fault = NULL;

  for (guint i = 0; i < instruction->n_uses && fault == NULL; i++)
    if (is_stored (&uses[i]))
      fault = check_operand (self, instruction, &uses[i]);

  for (guint i = 0; i < instruction->n_defs && fault == NULL; i++)
    {
      if (is_stored (&defs[i]))
        fault = check_operand (self, instruction, &defs[i]);
      for (guint k = 0; k < i; k++)
        if (overlap (&defs[i], &defs[k]))
          fault = "writes one register twice";
      for (guint k = 0; is_early && k < instruction->n_uses; k++)
        if (overlap (&defs[i], &uses[k]) &&
            defs[i].unit - defs[i].index != uses[k].unit - uses[k].index)
          fault = "writes early to a register that it reads";
    }
  return fault;
}

/* Running on names */

/* Copies of a unit are worth nothing once it is defined again. */
static guint32
read_name (const Checker *self,
           guint          location)
{
  guint32 name = self->names[location], unit = name - FIRST_UNIT;

  if (unit < self->machine->n_units && self->written_at[location] < self->defined_at[unit])
    return GARBAGE;
  return name;
}

static void
write_name (Checker *self,
            guint    location,
            guint32  name)
{
  self->names[location] = name;
  self->written_at[location] = self->clock;
}

static void
expect (Checker            *self,
        const Instruction  *instruction,
        const UmberOperand *where,
        const UmberOperand *what)
{
  for (guint i = 0; i < where->size; i++)
    {
      guint32 name = read_name (self, locate (self, where) + i);

      if (name != NOT_REACHED && name != get_name (what) + i)
        fail (self, instruction, "does not find what it uses");
    }
}

static void
run_instruction (Checker           *self,
                 const Instruction *instruction)
{
  const UmberOperand *defs = instruction->defs, *uses = instruction->uses;

  if (is_transfer (instruction))
    {
      write_name (self, locate (self, defs),
                  is_stored (uses) ? read_name (self, locate (self, uses)) : get_name (uses));
      return;
    }

  /* A copy comes after its moves, which must have put each source in its destination. */
  for (guint i = 0; i < instruction->n_uses; i++)
    if (instruction->op == UMBER_MACHINE_COPY)
      expect (self, instruction, &defs[i], &uses[i]);
    else if (is_stored (&uses[i]))
      expect (self, instruction, &uses[i], &uses[i]);

  for (const UmberOperand *def = defs; def < defs + instruction->n_defs; def++)
    for (guint i = 0; is_stored (def) && i < def->size; i++)
      {
        self->defined_at[def->unit + i] = ++self->clock;
        write_name (self, locate (self, def) + i, get_name (def) + i);
      }
}

static guint32 *
outcome_of (Checker *self,
            guint    block)
{
  return self->outcomes + (gsize) block * self->n_locations;
}

/* Returns whether its outcome has changed. */
static gboolean
run_block (Checker *self,
           Block   *block)
{
  guint32 *outcome = outcome_of (self, block->index);
  gsize size = self->n_locations * sizeof (guint32);

  for (guint i = 0; i < self->n_locations; i++)
    {
      guint32 name = block->index == 0 ? GARBAGE : NOT_REACHED;

      FOREACH_PREDECESSOR (before, &self->machine->predecessors[self->paths[i]], block->index)
        {
          guint32 other = outcome_of (self, *before)[i];

          if (other != NOT_REACHED)
            name = name == NOT_REACHED || name == other ? other : GARBAGE;
        }
      write_name (self, i, name);
    }

  FOREACH_IN_BLOCK (instruction, block)
    run_instruction (self, instruction);

  for (guint i = 0; i < self->n_locations; i++)
    self->names[i] = read_name (self, i);
  if (memcmp (outcome, self->names, size) == 0)
    return FALSE;
  memcpy (outcome, self->names, size);
  return TRUE;
}

static void
number_locations (Checker *self)
{
  UmberMachine *machine = self->machine;

  for (guint file = 0; file < machine->target->n_files; file++)
    {
      self->first_registers[file] = self->n_locations;
      self->first_slots[file] = self->n_locations + machine->target->files[file].n_registers;
      self->n_locations = self->first_slots[file] + machine->usage[file].n_slots;
    }
  self->paths = umber_arena_alloc (machine->arena, self->n_locations);
  self->names = umber_arena_new0 (machine->arena, guint32, self->n_locations);
  self->written_at = umber_arena_new0 (machine->arena, gsize, self->n_locations);
  self->defined_at = umber_arena_new0 (machine->arena, gsize, machine->n_units);
  memset (self->paths, N_PATHS, self->n_locations);
}

/* For the locations that no instruction of the target's names. */
static void
settle_paths (Checker *self)
{
  const UmberMachineTarget *target = self->machine->target;

  for (guint file = 0; file < target->n_files; file++)
    for (guint i = self->first_registers[file];
         i < self->first_slots[file] + self->machine->usage[file].n_slots; i++)
      if (self->paths[i] == N_PATHS)
        self->paths[i] = target->files[file].is_per_lane ? PATH_LANE : PATH_WAVE;
}

gboolean
umber_machine_check (UmberMachine  *self,
                     GError       **error)
{
  Checker checker = { self };
  g_autofree guint32 *outcomes = NULL;
  gboolean has_changed;

  number_locations (&checker);
  FOREACH_INSTRUCTION (instruction, block, self)
    fail (&checker, instruction, check_form (&checker, instruction));
  settle_paths (&checker);

  /* Names only get lost as the rounds go on, so a fault in any round is one in the last. */
  checker.outcomes = outcomes = g_new0 (guint32, (gsize) self->n_blocks * checker.n_locations);
  do
    {
      has_changed = FALSE;
      for (Block *block = self->first_block; block != NULL && checker.fault == NULL;
           block = block->next)
        has_changed |= run_block (&checker, block);
    }
  while (has_changed);

  if (checker.fault != NULL)
    {
      g_autofree char *text = umber_machine_instruction_to_string (self, checker.culprit);

      g_set_error (error, UMBER_ERROR, UMBER_ERROR_FAILED, "after register allocation, '%s' %s",
                   text, checker.fault);
    }
  return checker.fault == NULL;
}
