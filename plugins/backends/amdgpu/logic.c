/* Comparisons, bools and choices. A bool is a lane mask even where it is uniform: the scalar unit
 * makes one by choosing between all lanes and none, and a branch or a choice on that repeats the
 * test. */

#include "selector.h"

/* By the operands' class: 32-bit integers on each unit, 64-bit ones, then floats by width. */
enum
{
  ON_SCALARS,
  ON_WORDS,
  ON_PAIRS,
  ON_HALVES,
  N_CLASSES = ON_HALVES + 3,
};

static const guint16 comparisons[][N_CLASSES] = {
  [UMBER_OP_IEQ] = { S_CMP_EQ_U32, V_CMP_EQ_U32, V_CMP_EQ_U64 },
  [UMBER_OP_INE] = { S_CMP_LG_U32, V_CMP_NE_U32, V_CMP_NE_U64 },
  [UMBER_OP_SLT] = { S_CMP_LT_I32, V_CMP_LT_I32, V_CMP_LT_I64 },
  [UMBER_OP_SLE] = { S_CMP_LE_I32, V_CMP_LE_I32, V_CMP_LE_I64 },
  [UMBER_OP_ULT] = { S_CMP_LT_U32, V_CMP_LT_U32, V_CMP_LT_U64 },
  [UMBER_OP_ULE] = { S_CMP_LE_U32, V_CMP_LE_U32, V_CMP_LE_U64 },
  [UMBER_OP_FEQ] = { [ON_HALVES] = V_CMP_EQ_F16, V_CMP_EQ_F32, V_CMP_EQ_F64 },
  [UMBER_OP_FNE] = { [ON_HALVES] = V_CMP_NEQ_F16, V_CMP_NEQ_F32, V_CMP_NEQ_F64 },
  [UMBER_OP_FLT] = { [ON_HALVES] = V_CMP_LT_F16, V_CMP_LT_F32, V_CMP_LT_F64 },
  [UMBER_OP_FLE] = { [ON_HALVES] = V_CMP_LE_F16, V_CMP_LE_F32, V_CMP_LE_F64 },
  [UMBER_OP_FNE_ORDERED] = { [ON_HALVES] = V_CMP_LG_F16, V_CMP_LG_F32, V_CMP_LG_F64 },
};

/* An instruction that sets SCC. */
typedef struct
{
  Opcode opcode;
  Operand a, b;
} Test;

static Opcode
find_comparison (UmberOp   op,
                 UmberBase base)
{
  if (op >= G_N_ELEMENTS (comparisons) || base < UMBER_BASE_I32)
    return LABEL;
  return comparisons[op][base >= UMBER_BASE_F16 ? ON_HALVES + base - UMBER_BASE_F16
                         : base >= UMBER_BASE_I64 ? ON_PAIRS : ON_WORDS];
}

gboolean
can_select_logic (UmberOp   op,
                  UmberBase operand)
{
  return op == UMBER_OP_SELECT || (op >= UMBER_OP_NOT && op <= UMBER_OP_XOR) ||
         find_comparison (op, operand) != LABEL;
}

static Operand
choose_by_test (Selector *self,
                Test      test,
                Operand   if_true,
                Operand   if_false)
{
  return emit_with (self, SCALAR_SELECT, (const Operand[]) { test.a, test.b, if_true, if_false },
                    (const guint32[3]) { [FIELD_OPCODE] = test.opcode });
}

Operand
mask_of_test (Selector *self,
              Opcode    test,
              Operand   a,
              Operand   b)
{
  return choose_by_test (self, (Test) { test, a, b }, ALL_LANES, constant (0));
}

/* Of words. */
Operand
compare (Selector *self,
         UmberOp   op,
         Operand   a,
         Operand   b)
{
  if (is_vector (a) || is_vector (b))
    return EMIT (self, comparisons[op][ON_WORDS], a, b);
  return mask_of_test (self, comparisons[op][ON_SCALARS], a, b);
}

Operand
choose (Selector *self,
        Operand   mask,
        Operand   if_true,
        Operand   if_false)
{
  return EMIT (self, V_CNDMASK_B32, if_false, if_true, mask);
}

static Test
test_of_uniform (Selector   *self,
                 UmberValue  value)
{
  const UmberMachineInstruction *producer = note_of (self, value)->producer;

  if (producer != NULL && producer->op == SCALAR_SELECT)
    return (Test) { producer->fields[FIELD_OPCODE], producer->uses[0], producer->uses[1] };
  if (op_of (self, value) == UMBER_OP_NOT)
    return (Test) { S_AND_NOT1_B32, umber_operand_active (), get_source (self, value, 0) };
  return (Test) { S_AND_B32, umber_operand_active (), get_operand (self, value) };
}

Operand
test_value (gpointer    selector,
            UmberValue  value,
            UmberValue  label,
            gboolean    per_lane)
{
  Selector *self = selector;
  Operand word = get_operand (self, value), nothing = NO_OPERAND;
  Test test;

  if (per_lane && label == UMBER_NONE)
    return word;
  if (per_lane)
    return compare (self, UMBER_OP_IEQ, word, get_operand (self, label));

  if (label == UMBER_NONE)
    test = test_of_uniform (self, value);
  else if (is_constant (word))
    test = (Test) { S_CMP_EQ_U32, gather (self, SCALAR, &word, 1), get_operand (self, label) };
  else
    test = (Test) { S_CMP_EQ_U32, in_scalar (self, word), get_operand (self, label) };

  emit_exactly (self, test.opcode, &nothing, (const Operand[]) { test.a, test.b });
  return umber_operand_special (SCC);
}

static Operand
select_connective (Selector   *self,
                   UmberValue  value,
                   UmberOp     op)
{
  UmberValue a = operand_of (self, value, 0), b = operand_of (self, value, 1);

  if (op != UMBER_OP_XOR && op_of (self, a) == UMBER_OP_NOT)
    {
      b = a;
      a = operand_of (self, value, 1);
    }
  if (op != UMBER_OP_XOR && op_of (self, b) == UMBER_OP_NOT)
    return EMIT (self, op == UMBER_OP_AND ? S_AND_NOT1_B32 : S_OR_NOT1_B32, get_operand (self, a),
                 get_source (self, b, 0));

  return EMIT (self, op == UMBER_OP_AND ? S_AND_B32 : op == UMBER_OP_OR ? S_OR_B32 : S_XOR_B32,
               get_operand (self, a), get_operand (self, b));
}

static Operand
merge_masks (Selector *self,
             Operand   mask,
             Operand   if_true,
             Operand   if_false)
{
  Operand taken = EMIT (self, S_AND_B32, if_true, mask);

  return EMIT (self, S_OR_B32, taken, EMIT (self, S_AND_NOT1_B32, if_false, mask));
}

static void
select_choice (Selector   *self,
               UmberValue  value)
{
  const UmberValue *operands = umber_value_get_operands (self->module, value, NULL);
  const UmberTypeInfo *type = type_of (self, value);
  const Operand *if_true = get_words (self, operands[1]), *if_false = get_words (self, operands[2]);
  Operand mask = get_operand (self, operands[0]), words[2];

  for (guint i = 0; i < count_words (type); i++)
    if (!varies (self, operands[0]) && !is_vector (if_true[i]) && !is_vector (if_false[i]))
      words[i] = choose_by_test (self, test_of_uniform (self, operands[0]), if_true[i], if_false[i]);
    else if (type->base == UMBER_BASE_BOOL)
      words[i] = merge_masks (self, mask, if_true[i], if_false[i]);
    else if (type->base == UMBER_BASE_F32)
      words[i] = choose (self, mask, get_float (self, operands[1]), get_float (self, operands[2]));
    else
      words[i] = choose (self, mask, if_true[i], if_false[i]);
  set_words (self, value, words);
}

static Operand
select_comparison (Selector   *self,
                   UmberValue  value,
                   UmberOp     op)
{
  const UmberTypeInfo *type = type_of (self, operand_of (self, value, 0));
  Operand a = get_float (self, operand_of (self, value, 0));
  Operand b = get_float (self, operand_of (self, value, 1));

  if (type->bits == 32 && type->traits & UMBER_TRAIT_INTEGER)
    return compare (self, op, a, b);
  return EMIT (self, find_comparison (op, type->base), a, b);
}

void
select_logic (Selector   *self,
              UmberValue  value)
{
  UmberOp op = op_of (self, value);

  if (op == UMBER_OP_SELECT)
    select_choice (self, value);
  else if (op == UMBER_OP_NOT)
    set_result (self, value, EMIT (self, S_NOT_B32, get_source (self, value, 0)));
  else if (op <= UMBER_OP_XOR)
    set_result (self, value, select_connective (self, value, op));
  else
    set_result (self, value, select_comparison (self, value, op));
}
