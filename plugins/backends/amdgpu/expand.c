/* Turns allocated machine code into real instructions.
 *
 * A sequence has VCC to itself, and the vector registers above the allocator's. Those hold the
 * spilled scalars, one in each lane, and what a reduction writes in lanes that are not active. */

#include "kernel.h"

#define NONE NULL_REGISTER
#define MAX_SCRATCH_OFFSET 0xfff
#define UPPER_ROW 0xffff0000

typedef struct
{
  Kernel *kernel;
  Code spilled_scalars;
  Code temporaries;
  guint32 spilled_vectors;
} Expansion;

/* A code, or the bits of a constant, whose code depends on the instruction that reads it. */
typedef gint64 Source;
#define CONSTANT(bits) (((Source) 1 << 32) + (guint32) (bits))

static Source
source_of (const UmberOperand *operand,
           char                letter)
{
  switch (operand->kind)
    {
    case UMBER_OPERAND_REGISTER:
      return operand->index + (operand->file == VECTOR ? FIRST_VGPR : 0);
    case UMBER_OPERAND_CONSTANT:
      return CONSTANT (letter == 'd' ? operand->bits >> 32 : operand->bits);
    case UMBER_OPERAND_ACTIVE:
      return EXEC;
    default:
      return operand->bits;
    }
}

static void
append (Expansion    *self,
        Instruction   instruction,
        const Source *sources)
{
  const char *letters = info_of (&instruction)->sources;

  for (guint i = 0; i < 3; i++)
    if (i >= strlen (letters))
      instruction.sources[i] = NONE;
    else if (sources[i] < CONSTANT (0))
      instruction.sources[i] = sources[i];
    else if ((instruction.sources[i] = constant_code (letters[i], sources[i])) == LITERAL)
      instruction.literal = sources[i];

  choose_encoding (&instruction);
  g_array_append_val (self->kernel->instructions, instruction);
}

#define APPEND(self, opcode, result, ...) \
  append (self, (Instruction) { opcode, 0, { result, NONE } }, (const Source[3]) { __VA_ARGS__ })

/* Reductions and scans */

/* Combines each lane of the first temporary with the one that @pattern names, if there is one. */
static void
combine_in_rows (Expansion *self,
                 Opcode     opcode,
                 Source     identity,
                 guint32    pattern)
{
  Code sum = self->temporaries, other = sum + 1;
  const Source sources[3] = { sum, sum };

  if (opcodes[opcode].format == FORMAT_VOP2)
    append (self, (Instruction) { opcode, MODIFIER_DPP, { sum, NONE }, .number = pattern }, sources);
  else
    {
      APPEND (self, V_MOV_B32, other, identity);
      append (self, (Instruction) { V_MOV_B32, MODIFIER_DPP, { other, NONE }, .number = pattern },
              sources);
      APPEND (self, opcode, sum, other, sum);
    }
}

static void
shift_by_one_lane (Expansion *self,
                   Source     identity)
{
  Code to = self->temporaries, from = to + 1;

  APPEND (self, V_MOV_B32, to, identity);
  append (self, (Instruction) { V_MOV_B32, MODIFIER_DPP, { to, NONE }, .number = DPP_ROW_SHIFT (1) },
          (const Source[3]) { from });
  APPEND (self, V_READLANE_B32, VCC + 1, from, CONSTANT (15));
  APPEND (self, V_WRITELANE_B32, to, VCC + 1, CONSTANT (16));
}

/* All lanes take part, those that were not active with the identity. Each row of 16 is combined in
 * four steps, and the upper row then takes in the last lane of the lower. */
static void
combine_lanes (Expansion    *self,
               Opcode        opcode,
               UmberScan     scan,
               Code          result,
               const Source *sources)
{
  Code sum = self->temporaries, other = sum + 1;
  Source identity = sources[1];

  self->kernel->n_vgprs = other + 1 - FIRST_VGPR;
  APPEND (self, S_OR_SAVEEXEC_B32, VCC, CONSTANT (-1));
  APPEND (self, V_CNDMASK_B32, scan == UMBER_SCAN_EXCLUSIVE ? other : sum, identity, sources[0],
          VCC);
  if (scan == UMBER_SCAN_EXCLUSIVE)
    shift_by_one_lane (self, identity);

  for (guint distance = 1; distance < 16; distance *= 2)
    combine_in_rows (self, opcode, identity,
                     scan == UMBER_SCAN_REDUCE ? DPP_ROW_XOR (distance) : DPP_ROW_SHIFT (distance));

  APPEND (self, V_PERMLANEX16_B32, other, sum, CONSTANT (-1), CONSTANT (-1));
  if (scan != UMBER_SCAN_REDUCE)
    APPEND (self, S_MOV_B32, EXEC, CONSTANT (UPPER_ROW));
  APPEND (self, opcode, sum, other, sum);
  APPEND (self, S_MOV_B32, EXEC, VCC);
  APPEND (self, scan == UMBER_SCAN_REDUCE ? V_READFIRSTLANE_B32 : V_MOV_B32, result, sum);
}

/* Spills */

static void
move_through_slot (Expansion          *self,
                   gboolean            is_spill,
                   const UmberOperand *slot,
                   Code                code)
{
  Code holder = self->spilled_scalars + slot->index / WAVE_SIZE;
  Source lane = CONSTANT (slot->index % WAVE_SIZE);
  guint32 offset = self->spilled_vectors + 4 * slot->index;
  Code base = offset > MAX_SCRATCH_OFFSET ? VCC : NONE;

  if (code < FIRST_VGPR)
    {
      APPEND (self, is_spill ? V_WRITELANE_B32 : V_READLANE_B32, is_spill ? holder : code,
              is_spill ? code : holder, lane);
      return;
    }

  if (base != NONE)
    APPEND (self, S_MOV_B32, base, CONSTANT (offset & ~MAX_SCRATCH_OFFSET));
  append (self,
          (Instruction) { is_spill ? SCRATCH_STORE_B32 : SCRATCH_LOAD_B32, 0,
                          { is_spill ? NONE : code, NONE }, .number = offset & MAX_SCRATCH_OFFSET },
          (const Source[3]) { NONE, is_spill ? code : NONE, base });
}

/* Instructions */

static guint
label_of (const UmberMachineBlock *block)
{
  return TABLES_LABEL + 1 + block->index;
}

static void
expand_generic (Expansion                     *self,
                const UmberMachineInstruction *instruction,
                Code                           result,
                const Source                  *sources)
{
  static const Opcode masks[] = {
    S_MOV_B32, S_AND_B32, S_AND_NOT1_B32, S_OR_B32, S_AND_SAVEEXEC_B32,
  };
  static const Opcode branches[][2] = {
    { S_BRANCH, S_BRANCH },
    { S_CBRANCH_SCC1, S_CBRANCH_EXECNZ },
    { S_CBRANCH_SCC0, S_CBRANCH_EXECZ },
  };
  gboolean is_from_vector = sources[0] >= FIRST_VGPR && sources[0] < CONSTANT (0);
  guint op = instruction->op;

  if (op == UMBER_MACHINE_MOVE)
    APPEND (self,
            result >= FIRST_VGPR ? V_MOV_B32 : is_from_vector ? V_READFIRSTLANE_B32 : S_MOV_B32,
            result, sources[0]);
  else if (op == UMBER_MACHINE_SPILL)
    move_through_slot (self, TRUE, &instruction->defs[0], sources[0]);
  else if (op == UMBER_MACHINE_RELOAD)
    move_through_slot (self, FALSE, &instruction->uses[0], result);
  else if (op < UMBER_MACHINE_JUMP)
    APPEND (self, masks[op - UMBER_MACHINE_MASK_MOVE], result, sources[0], sources[1]);
  else
    append_control (self->kernel->instructions,
                    branches[op - UMBER_MACHINE_JUMP][sources[0] == EXEC],
                    label_of (instruction->target));
}

static void
expand_sequence (Expansion                     *self,
                 const UmberMachineInstruction *sequence,
                 Instruction                    instruction,
                 const Source                  *sources)
{
  Opcode inner = sequence->fields[FIELD_OPCODE];
  Code result = instruction.results[0];
  gboolean adds = sequence->op == SCALAR_ADD_64;

  switch (sequence->op)
    {
    case SCALAR_SELECT:
      APPEND (self, inner, NONE, sources[0], sources[1]);
      APPEND (self, S_CSELECT_B32, result, sources[2], sources[3]);
      break;

    case SCALAR_ADD_64:
    case SCALAR_SUB_64:
      APPEND (self, adds ? S_ADD_U32 : S_SUB_U32, result, sources[0], sources[1]);
      APPEND (self, adds ? S_ADDC_U32 : S_SUBB_U32, instruction.results[1], sources[2], sources[3]);
      break;

    case DIVIDE_FMAS_F32:
    case DIVIDE_FMAS_F64:
      APPEND (self, S_MOV_B32, VCC, sources[3]);
      APPEND (self, sequence->op == DIVIDE_FMAS_F32 ? V_DIV_FMAS_F32 : V_DIV_FMAS_F64, result,
              sources[0], sources[1], sources[2]);
      break;

    case TABLES_ADDRESS:
      APPEND (self, S_GETPC_B64, result, NONE);
      append (self, (Instruction) { S_ADD_U32, MODIFIER_RELATIVE, { result, NONE },
                                    .number = TABLES_LABEL },
              (const Source[3]) { result, LITERAL });
      APPEND (self, S_ADDC_U32, result + 1, result + 1, CONSTANT (0));
      break;

    default:
      combine_lanes (self, inner, instruction.number, result, sources);
    }
}

static void
expand_instruction (Expansion                     *self,
                    const UmberMachineInstruction *given)
{
  gboolean is_generic = given->op >= N_OPCODES;
  Instruction instruction = {
    given->op, given->fields[FIELD_MODIFIERS], { NONE, NONE }, .number = given->fields[FIELD_NUMBER],
  };
  Source sources[4] = { 0 };

  for (guint i = 0; i < given->n_defs; i++)
    instruction.results[i] = source_of (&given->defs[i], 'b');
  for (guint i = 0; i < given->n_uses; i++)
    {
      sources[i] = source_of (&given->uses[i], is_generic ? 'b' : opcodes[given->op].sources[i]);
      instruction.modifiers |= given->uses[i].modifiers << i;
    }

  if (is_generic)
    expand_generic (self, given, instruction.results[0], sources);
  else if (opcodes[given->op].format == FORMAT_SEQUENCE)
    expand_sequence (self, given, instruction, sources);
  else
    append (self, instruction, sources);
}

void
expand_machine (Kernel       *kernel,
                UmberMachine *machine)
{
  const UmberMachineUsage *scalars = umber_machine_get_usage (machine, SCALAR);
  const UmberMachineUsage *vectors = umber_machine_get_usage (machine, VECTOR);
  g_autofree guint8 *is_target = g_malloc0 (umber_machine_get_n_blocks (machine));
  Expansion self = { kernel, FIRST_VGPR + MAX (vectors->n_registers, 1), 0, kernel->private_memory };

  self.temporaries = self.spilled_scalars + round_up (scalars->n_slots, WAVE_SIZE) / WAVE_SIZE;
  kernel->n_vgprs = self.temporaries - FIRST_VGPR;
  kernel->n_sgprs = MAX (scalars->n_registers, N_ENTRY_SGPRS);
  kernel->n_scalar_spills = scalars->n_spills;
  kernel->n_vector_spills = vectors->n_spills;
  kernel->private_memory += 4 * vectors->n_slots;
  kernel->n_labels = TABLES_LABEL + 1 + umber_machine_get_n_blocks (machine);

  UMBER_MACHINE_FOREACH_BLOCK (block, machine)
    if (block->last != NULL && block->last->target != NULL)
      is_target[block->last->target->index] = TRUE;

  UMBER_MACHINE_FOREACH_BLOCK (block, machine)
    {
      if (is_target[block->index])
        append_control (kernel->instructions, LABEL, label_of (block));
      UMBER_MACHINE_FOREACH_INSTRUCTION (instruction, block)
        expand_instruction (&self, instruction);
    }
}
