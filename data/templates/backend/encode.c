/* Writes allocated code as bytes. Each of the ops that Umber has added is one instruction here. */

#include "compiler.h"

typedef struct
{
  Op op;
  UmberOperand operands[4]; /* d, a, b, c */
} Instruction;

typedef struct
{
  guint *block_starts;
  guint first_slots[2]; /* by file, the word of its space at which spills start */
} Layout;

static const Op generic_ops[] = {
#define GENERIC(op) [UMBER_MACHINE_##op - UMBER_MACHINE_MOVE]
  GENERIC (MOVE) = OP_MOV,
  GENERIC (SPILL) = OP_STORE,
  GENERIC (RELOAD) = OP_LOAD,
  GENERIC (MASK_MOVE) = OP_MOV,
  GENERIC (MASK_AND) = OP_AND,
  GENERIC (MASK_AND_NOT) = OP_AND_NOT,
  GENERIC (MASK_OR) = OP_OR,
  GENERIC (MASK_NARROW) = OP_NARROW,
  GENERIC (JUMP) = OP_JUMP_UNLESS,
  GENERIC (BRANCH_IF) = OP_JUMP_IF,
  GENERIC (BRANCH_UNLESS) = OP_JUMP_UNLESS,
#undef GENERIC
};

static const Space spill_spaces[] = { [FILE_SCALAR] = SPACE_WAVE, [FILE_VECTOR] = SPACE_LANE };

/* An operand that is left out is the number 0. */
static Instruction
expand (const Layout                  *layout,
        const UmberMachineInstruction *from)
{
  Instruction to = { from->op < N_OPS ? from->op : generic_ops[from->op - UMBER_MACHINE_MOVE] };

  if (from->op == UMBER_MACHINE_SPILL || from->op == UMBER_MACHINE_RELOAD)
    {
      gboolean spills = from->op == UMBER_MACHINE_SPILL;
      const UmberOperand *slot = spills ? from->defs : from->uses;
      guint offset = 4 * (layout->first_slots[slot->file] + slot->index);

      to.operands[spills ? 3 : 0] = spills ? from->uses[0] : from->defs[0];
      to.operands[1] = umber_operand_constant (spill_spaces[slot->file]);
      to.operands[2] = umber_operand_constant (offset);
      return to;
    }

  if (from->n_defs > 0)
    to.operands[0] = from->defs[0];
  for (guint i = 0; i < from->n_uses; i++)
    to.operands[1 + i] = from->uses[i];
  if (from->target != NULL)
    to.operands[2] = umber_operand_constant (layout->block_starts[from->target->index]);
  return to;
}

static Encoding
encode_instruction (Instruction instruction,
                    Op          combiner)
{
  Encoding encoding = { instruction.op | combiner << 8 };

  for (guint i = 0; i < 4; i++)
    {
      const UmberOperand *operand = &instruction.operands[i];
      Kind kind = operand->kind == UMBER_OPERAND_ACTIVE     ? KIND_ACTIVE
                  : operand->kind != UMBER_OPERAND_REGISTER ? KIND_NUMBER
                  : operand->file == FILE_SCALAR            ? KIND_SCALAR
                                                            : KIND_VECTOR;
      guint32 number = kind == KIND_NUMBER ? operand->bits : operand->index;

      encoding.control |= (guint32) kind << KIND_SHIFT (i);
      if (i == 0)
        encoding.control |= number << 16;
      else
        encoding.sources[i - 1] = number;
    }
  return encoding;
}

static void
append_words (GByteArray    *bytes,
              gconstpointer  words,
              gsize          size)
{
  for (gsize i = 0; i < size / 4; i++)
    {
      guint32 word = GUINT32_TO_LE (((const guint32 *) words)[i]);

      g_byte_array_append (bytes, (guint8 *) &word, sizeof word);
    }
}

GBytes *
encode (Compiler *self)
{
  static const char *const statistics[] = { "scalar-registers", "vector-registers" };
  g_autofree guint *block_starts = g_new (guint, umber_machine_get_n_blocks (self->machine));
  GByteArray *bytes = g_byte_array_new ();
  Layout layout = { block_starts };
  guint n_instructions = 0;

  UMBER_MACHINE_FOREACH_BLOCK (block, self->machine)
    {
      block_starts[block->index] = n_instructions;
      UMBER_MACHINE_FOREACH_INSTRUCTION (instruction, block)
        n_instructions++;
    }
  umber_context_add_statistic (self->context, "instructions", n_instructions);

  for (guint file = 0; file < G_N_ELEMENTS (spill_spaces); file++)
    {
      const UmberMachineUsage *usage = umber_machine_get_usage (self->machine, file);

      layout.first_slots[file] = self->header.n_words[spill_spaces[file]];
      self->header.n_words[spill_spaces[file]] += usage->n_slots;
      umber_context_add_statistic (self->context, statistics[file], usage->n_registers);
      umber_context_add_statistic (self->context, "spills", usage->n_spills);
    }

  append_words (bytes, &self->header, sizeof self->header);
  UMBER_MACHINE_FOREACH_BLOCK (block, self->machine)
    UMBER_MACHINE_FOREACH_INSTRUCTION (instruction, block)
      {
        Encoding encoding = encode_instruction (expand (&layout, instruction),
                                                instruction->fields[FIELD_COMBINER]);

        append_words (bytes, &encoding, sizeof encoding);
      }
  return g_byte_array_free_to_bytes (bytes);
}
