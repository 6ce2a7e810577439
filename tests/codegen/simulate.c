/* Runs allocated code as a wave would. Whatever the library calls undefined is noise here. */

#include "codegen.h"

#define MAX_STEPS 100000

typedef guint32 Word[N_LANES];

typedef struct
{
  Word *registers[2], *slots[2]; /* a scalar is in every lane */
  Word special;
  guint32 active;
  guint32 noise;
  Outcome outcome;
} Wave;

static guint32
make_noise (Wave *self)
{
  return self->noise = self->noise * 1664525 + 1013904223;
}

static guint32 *
locate (Wave               *self,
        const UmberOperand *operand,
        guint               part)
{
  Word **files = operand->kind == UMBER_OPERAND_SLOT ? self->slots : self->registers;

  if (operand->kind == UMBER_OPERAND_SPECIAL)
    return self->special;
  return files[operand->file][operand->index + part];
}

static guint32
read_word (Wave               *self,
           const UmberOperand *operand,
           guint               part,
           guint               lane)
{
  if (operand->kind == UMBER_OPERAND_CONSTANT)
    return operand->bits;
  return locate (self, operand, part)[lane];
}

static gboolean
is_vector (const UmberOperand *operand)
{
  return operand->kind != UMBER_OPERAND_SPECIAL && operand->file == VECTORS;
}

static void
write_word (Wave               *self,
            const UmberOperand *operand,
            guint               part,
            const Word          word)
{
  guint first = self->active != 0 ? g_bit_nth_lsf (self->active, -1) : 0;

  FOREACH_LANE (lane, is_vector (operand) ? self->active : G_MAXUINT32)
    locate (self, operand, part)[lane] = word[is_vector (operand) ? lane : first];
}

/* A mask in two registers has half of the lanes in each. */
static guint32
read_mask (Wave               *self,
           const UmberOperand *operand)
{
  guint32 mask = 0, width = N_LANES / operand->size;

  if (operand->kind == UMBER_OPERAND_ACTIVE)
    return self->active;
  for (guint i = 0; i < operand->size; i++)
    mask |= (read_word (self, operand, i, 0) & ((1u << width) - 1)) << i * width;
  return mask;
}

static void
write_mask (Wave               *self,
            const UmberOperand *operand,
            guint32             mask)
{
  if (operand->kind == UMBER_OPERAND_ACTIVE)
    self->active = mask & ALL_LANES;
  else
    for (guint i = 0; i < operand->size; i++)
      FOREACH_LANE (lane, G_MAXUINT32)
        locate (self, operand, i)[lane] = mask >> i * N_LANES / operand->size;
}

static guint32
compute (Wave                          *self,
         const UmberMachineInstruction *instruction,
         guint                          part,
         guint                          lane)
{
  const UmberOperand *uses = instruction->uses;
  guint32 a, b, total = 0;

  if (instruction->op == OP_FROM_MASK)
    return read_mask (self, uses) >> lane & 1;
  if (instruction->op == OP_BALLOT)
    return read_mask (self, uses) & self->active;

  a = read_word (self, uses, part, lane);
  b = read_word (self, &uses[instruction->n_uses - 1], part, lane);
  switch (instruction->op)
    {
    case OP_ADD:
      return a + b;
    case OP_MULTIPLY:
      return read_word (self, instruction->defs, part, lane) * b;
    case OP_XOR:
      return a ^ b;
    case OP_AND:
      return a & b;
    case OP_LESS:
    case OP_LESS_MASK:
      return a < b;
    case OP_EQUAL:
    case OP_EQUAL_MASK:
      return a == b;
    case OP_SUM:
      FOREACH_LANE (each, self->active)
        total += read_word (self, uses, 0, each);
      return total;
    default:
      return a;
    }
}

static void
run_arithmetic (Wave                          *self,
                const UmberMachineInstruction *instruction)
{
  const UmberOperand *def = instruction->defs;
  Word words[4];

  if (instruction->op == OP_SUM)
    FOREACH_LANE (lane, G_MAXUINT32)
      locate (self, &def[1], 0)[lane] = make_noise (self);
  if (instruction->op == OP_ADD)
    for (guint i = 0; i < def->size; i++)
      write_word (self, def, i, (Word) { 0 });

  for (guint i = 0; i < def->size; i++)
    FOREACH_LANE (lane, G_MAXUINT32)
      words[i][lane] = compute (self, instruction, i, lane);
  for (guint i = 0; i < def->size; i++)
    write_word (self, def, i, words[i]);
}

static void
run_instruction (Wave                          *self,
                 const UmberMachineInstruction *instruction)
{
  const UmberOperand *def = instruction->defs, *uses = instruction->uses;
  guint32 mask;

  switch (instruction->op)
    {
    case UMBER_MACHINE_COPY:
    case UMBER_MACHINE_INPUT:
    case UMBER_MACHINE_UNDEFINED:
      break;
    case UMBER_MACHINE_MASK_MOVE:
      write_mask (self, def, read_mask (self, uses));
      break;
    case UMBER_MACHINE_MASK_AND:
      write_mask (self, def, read_mask (self, uses) & read_mask (self, uses + 1));
      break;
    case UMBER_MACHINE_MASK_AND_NOT:
      write_mask (self, def, read_mask (self, uses) & ~read_mask (self, uses + 1));
      break;
    case UMBER_MACHINE_MASK_OR:
      write_mask (self, def, read_mask (self, uses) | read_mask (self, uses + 1));
      break;
    case UMBER_MACHINE_MASK_NARROW:
      mask = read_mask (self, uses);
      write_mask (self, def, self->active);
      self->active &= mask;
      break;
    case OP_LESS_MASK:
    case OP_EQUAL_MASK:
      mask = make_noise (self) >> 16 & ~self->active;
      FOREACH_LANE (lane, self->active)
        mask |= compute (self, instruction, 0, lane) << lane;
      write_mask (self, def, mask);
      break;
    case OP_PRINT:
      FOREACH_LANE (lane, self->active)
        for (guint i = 0; i < uses->size; i++)
          outcome_add (&self->outcome, lane, read_word (self, uses, i, lane));
      break;
    default:
      run_arithmetic (self, instruction);
    }
}

static gboolean
is_taken (Wave                          *self,
          const UmberMachineInstruction *branch)
{
  const UmberOperand *tested = branch->uses;

  if (branch->op == UMBER_MACHINE_JUMP)
    return TRUE;
  return (tested->kind == UMBER_OPERAND_ACTIVE ? self->active : read_word (self, tested, 0, 0)) != 0
           ? branch->op == UMBER_MACHINE_BRANCH_IF
           : branch->op == UMBER_MACHINE_BRANCH_UNLESS;
}

static gboolean
run (Wave         *self,
     UmberMachine *machine)
{
  UmberMachineBlock *next;
  guint n_steps = 0;

  for (UmberMachineBlock *block = umber_machine_get_first_block (machine); block; block = next)
    {
      next = block->next;
      UMBER_MACHINE_FOREACH_INSTRUCTION (instruction, block)
        {
          if (n_steps++ == MAX_STEPS ||
              (self->active == 0 && (instruction->op == OP_SUM || instruction->op == OP_PRINT)))
            return FALSE;

          if (instruction->target == NULL)
            run_instruction (self, instruction);
          else if (is_taken (self, instruction))
            next = instruction->target;
        }
    }
  return TRUE;
}

static Word *
make_words (Wave       *self,
            UmberArena *arena,
            guint       count)
{
  Word *words = umber_arena_new0 (arena, Word, count);

  for (guint i = 0; i < count; i++)
    {
      make_noise (self);
      FOREACH_LANE (lane, G_MAXUINT32)
        words[i][lane] = self->noise;
    }
  return words;
}

gboolean
simulate (const Target *target,
          UmberMachine *machine,
          Outcome      *outcome)
{
  g_autoptr (UmberArena) arena = umber_arena_new ();
  Wave wave = { .active = target->lanes };
  gboolean has_ended;

  for (guint file = 0; file < 2; file++)
    {
      wave.registers[file] = make_words (&wave, arena, target->files[file].n_registers);
      wave.slots[file] = make_words (&wave, arena,
                                     umber_machine_get_usage (machine, file)->n_slots);
    }
  FOREACH_LANE (lane, wave.active)
    wave.registers[VECTORS][LANE_REGISTER][lane] = lane;

  has_ended = run (&wave, machine);
  *outcome = wave.outcome;
  return has_ended;
}
