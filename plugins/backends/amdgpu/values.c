/* The words of the IR's values, and what is known of them. */

#include "selector.h"

#define MAX_DEPTH 6

Value *
note_of (Selector   *self,
         UmberValue  value)
{
  Value *note = &self->notes->values[value];

  if (note->round != self->notes->round)
    *note = (Value) { .round = self->notes->round };
  return note;
}

static Operand *
allocate_words (Selector   *self,
                UmberValue  value)
{
  Value *note = note_of (self, value);

  note->words = umber_arena_new0 (self->arena, Operand, count_words (type_of (self, value)));
  return note->words;
}

/* An undefined value is zero. */
const Operand *
get_words (Selector   *self,
           UmberValue  value)
{
  const UmberTypeInfo *type;
  Operand *words = note_of (self, value)->words;

  if (words != NULL)
    return words;

  type = type_of (self, value);
  words = allocate_words (self, value);
  for (guint lane = 0, n_words = 0; lane < type->length; lane++)
    {
      gboolean is_whole = type->length == 1 || op_of (self, value) != UMBER_OP_CONSTANT;
      UmberValue scalar = is_whole ? value : operand_of (self, value, lane);
      guint64 bits = op_of (self, scalar) == UMBER_OP_CONSTANT
                       ? umber_constant_get_bits (self->module, scalar) : 0;

      words[n_words++] = constant (type->base == UMBER_BASE_BOOL ? -bits : bits);
      if (type->bits == 64)
        words[n_words++] = constant (bits >> 32);
    }
  return words;
}

Operand
get_operand (Selector   *self,
             UmberValue  value)
{
  return join (self, get_words (self, value), count_words (type_of (self, value)));
}

Operand
get_source (Selector   *self,
            UmberValue  value,
            guint       index)
{
  return get_operand (self, operand_of (self, value, index));
}

gboolean
get_constant (Selector   *self,
              UmberValue  value,
              guint32    *bits)
{
  if (op_of (self, value) != UMBER_OP_CONSTANT)
    return FALSE;
  *bits = umber_constant_get_bits (self->module, value);
  return TRUE;
}

void
set_words (Selector      *self,
           UmberValue     value,
           const Operand *words)
{
  memcpy (allocate_words (self, value), words, count_words (type_of (self, value)) * sizeof *words);
}

void
set_result (Selector   *self,
            UmberValue  value,
            Operand     result)
{
  const UmberMachineInstruction *latest = self->latest;
  Operand *words = allocate_words (self, value);

  words[0] = result;
  for (guint i = 0; result.size > 1 && i < result.size; i++)
    words[i] = word_of (result, i);

  if (latest != NULL && latest->n_defs > 0 && result.kind == UMBER_OPERAND_REGISTER &&
      latest->defs[0].kind == UMBER_OPERAND_REGISTER && latest->defs[0].unit == result.unit)
    {
      note_of (self, value)->producer = latest;
      note_of (self, value)->block = umber_machine_get_block (self->machine);
    }
}

const UmberMachineInstruction *
get_sole_producer (Selector   *self,
                   UmberValue  value)
{
  const Value *known = note_of (self, value);

  if (known->n_uses != 1 && known->n_uses != known->n_sum_uses)
    return NULL;
  if (is_word_cast (self, value))
    return get_sole_producer (self, operand_of (self, value, 0));
  return known->block == umber_machine_get_block (self->machine) ? known->producer : NULL;
}

/* What is known of the bits of a word */

static guint32
bound_of_builtin (Selector   *self,
                  UmberValue  load)
{
  UmberValue variable = operand_of (self, load, 0);
  guint32 builtin;

  if (op_of (self, load) != UMBER_OP_LOAD_AT_OFFSET ||
      !umber_value_get_attribute (self->module, variable, UMBER_ATTRIBUTE_BUILTIN, &builtin))
    return G_MAXUINT32;

  switch (builtin)
    {
    case UMBER_BUILTIN_LOCAL_INVOCATION_ID:
    case UMBER_BUILTIN_LOCAL_INVOCATION_INDEX:
    case UMBER_BUILTIN_SUBGROUP_INVOCATION_ID:
    case UMBER_BUILTIN_SUBGROUP_ID:
      return count_invocations (self->kernel) - 1;
    case UMBER_BUILTIN_GLOBAL_INVOCATION_ID:
    case UMBER_BUILTIN_WORKGROUP_ID:
      return G_MAXINT32;
    default:
      return G_MAXUINT32;
    }
}

static guint64
bound_at_depth (Selector   *self,
                UmberValue  value,
                guint       depth)
{
  UmberOp op = op_of (self, value);
  guint32 number = 0;
  guint64 a, b;

  if (type_of (self, value)->bits != 32 || depth == MAX_DEPTH)
    return G_MAXUINT32;

  switch (op)
    {
    case UMBER_OP_CONSTANT:
      return type_of (self, value)->length == 1 && get_constant (self, value, &number) ? number
                                                                                       : G_MAXUINT32;
    case UMBER_OP_LOAD_AT_OFFSET:
      return bound_of_builtin (self, value);
    case UMBER_OP_EXTRACT:
    case UMBER_OP_BITCAST:
      return bound_at_depth (self, operand_of (self, value, 0), depth + 1);
    case UMBER_OP_USHR:
      get_constant (self, operand_of (self, value, 1), &number);
      return bound_at_depth (self, operand_of (self, value, 0), depth + 1) >> number % 32;
    case UMBER_OP_IAND:
    case UMBER_OP_UMIN:
    case UMBER_OP_IADD:
    case UMBER_OP_IMUL:
    case UMBER_OP_SHL:
      a = bound_at_depth (self, operand_of (self, value, 0), depth + 1);
      b = bound_at_depth (self, operand_of (self, value, 1), depth + 1);
      a = op == UMBER_OP_IADD ? a + b : op == UMBER_OP_IMUL ? a * b
          : op == UMBER_OP_SHL ? a << MIN (b, 32) : MIN (a, b);
      return MIN (a, G_MAXUINT32);
    default:
      return G_MAXUINT32;
    }
}

guint32
get_bound (Selector   *self,
           UmberValue  value)
{
  return bound_at_depth (self, value, 0);
}

static guint
zeros_at_depth (Selector   *self,
                UmberValue  value,
                guint       depth)
{
  UmberOp op = op_of (self, value);
  guint32 number = 0;
  guint a, b;

  if (get_constant (self, value, &number))
    return number != 0 ? __builtin_ctz (number) : 32;
  if (depth == MAX_DEPTH)
    return 0;
  if (is_word_cast (self, value))
    return zeros_at_depth (self, operand_of (self, value, 0), depth + 1);
  if (op != UMBER_OP_IADD && op != UMBER_OP_IMUL && op != UMBER_OP_SHL && op != UMBER_OP_IAND)
    return 0;

  a = zeros_at_depth (self, operand_of (self, value, 0), depth + 1);
  if (op == UMBER_OP_SHL)
    return get_constant (self, operand_of (self, value, 1), &number) ? MIN (a + number % 32, 32) : a;

  b = zeros_at_depth (self, operand_of (self, value, 1), depth + 1);
  return op == UMBER_OP_IADD ? MIN (a, b) : op == UMBER_OP_IAND ? MAX (a, b) : MIN (a + b, 32);
}

guint
count_low_zeros (Selector   *self,
                 UmberValue  value)
{
  return zeros_at_depth (self, value, 0);
}
