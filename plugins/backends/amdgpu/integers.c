/* Integer arithmetic, which either unit can do. */

#include "selector.h"

#define FITS_24_BITS(bound) ((bound) < 1 << 24)

/* Vector shifts take their count first. */
static const struct
{
  guint16 scalar, vector;
  guint16 wide_scalar, wide_vector;
} rules[] = {
  [UMBER_OP_IADD] = { S_ADD_U32, V_ADD_NC_U32 },
  [UMBER_OP_ISUB] = { S_SUB_U32, V_SUB_NC_U32 },
  [UMBER_OP_IMUL] = { S_MUL_I32, V_MUL_LO_U32 },
  [UMBER_OP_SMUL_HIGH] = { S_MUL_HI_I32, V_MUL_HI_I32 },
  [UMBER_OP_UMUL_HIGH] = { S_MUL_HI_U32, V_MUL_HI_U32 },
  [UMBER_OP_SMIN] = { S_MIN_I32, V_MIN_I32 },
  [UMBER_OP_SMAX] = { S_MAX_I32, V_MAX_I32 },
  [UMBER_OP_UMIN] = { S_MIN_U32, V_MIN_U32 },
  [UMBER_OP_UMAX] = { S_MAX_U32, V_MAX_U32 },
  [UMBER_OP_INOT] = { S_NOT_B32, V_NOT_B32 },
  [UMBER_OP_IAND] = { S_AND_B32, V_AND_B32 },
  [UMBER_OP_IOR] = { S_OR_B32, V_OR_B32 },
  [UMBER_OP_IXOR] = { S_XOR_B32, V_XOR_B32 },
  [UMBER_OP_SHL] = { S_LSHL_B32, V_LSHLREV_B32, S_LSHL_B64, V_LSHLREV_B64 },
  [UMBER_OP_SSHR] = { S_ASHR_I32, V_ASHRREV_I32, S_ASHR_I64, V_ASHRREV_I64 },
  [UMBER_OP_USHR] = { S_LSHR_B32, V_LSHRREV_B32, S_LSHR_B64, V_LSHRREV_B64 },
  [UMBER_OP_BIT_COUNT] = { S_BCNT1_I32_B32, V_BCNT_U32_B32 },
  [UMBER_OP_BIT_REVERSE] = { S_BREV_B32, V_BFREV_B32 },
  [UMBER_OP_FIND_LSB] = { S_CTZ_I32_B32, V_CTZ_I32_B32 },
  [UMBER_OP_FIND_UMSB] = { S_CLZ_I32_U32, V_CLZ_I32_U32 },
  [UMBER_OP_FIND_SMSB] = { S_CLS_I32, V_CLS_I32 },
};

/* One instruction for an op and the one that made an operand of it. */
static const struct
{
  UmberOp outer;
  Opcode inner, fused;
} fusions[] = {
  { UMBER_OP_IADD, V_MUL_U32_U24, V_MAD_U32_U24 }, { UMBER_OP_IADD, V_LSHLREV_B32, V_LSHL_ADD_U32 },
  { UMBER_OP_IADD, V_ADD_NC_U32, V_ADD3_U32 },     { UMBER_OP_IADD, V_XOR_B32, V_XAD_U32 },
  { UMBER_OP_IOR, V_LSHLREV_B32, V_LSHL_OR_B32 },  { UMBER_OP_IOR, V_AND_B32, V_AND_OR_B32 },
  { UMBER_OP_IOR, V_OR_B32, V_OR3_B32 },           { UMBER_OP_IXOR, V_XOR_B32, V_XOR3_B32 },
  { UMBER_OP_SMIN, V_MIN_I32, V_MIN3_I32 },        { UMBER_OP_SMAX, V_MAX_I32, V_MAX3_I32 },
  { UMBER_OP_UMIN, V_MIN_U32, V_MIN3_U32 },        { UMBER_OP_UMAX, V_MAX_U32, V_MAX3_U32 },
  { UMBER_OP_SMIN, V_MAX_I32, V_MAXMIN_I32 },      { UMBER_OP_UMIN, V_MAX_U32, V_MAXMIN_U32 },
  { UMBER_OP_SHL, V_ADD_NC_U32, V_ADD_LSHL_U32 },
};

static gboolean
is_shift (UmberOp op)
{
  return op >= UMBER_OP_SHL && op <= UMBER_OP_USHR;
}

static gboolean
is_power_of_two (guint64 number)
{
  return number != 0 && (number & (number - 1)) == 0;
}

gboolean
can_select_integer (UmberOp   op,
                    UmberBase base)
{
  if (base == UMBER_BASE_I64 || base == UMBER_BASE_U64)
    return op == UMBER_OP_IADD || op == UMBER_OP_ISUB || is_shift (op);
  return (base == UMBER_BASE_I32 || base == UMBER_BASE_U32) &&
         (op == UMBER_OP_SBIT_EXTRACT || op == UMBER_OP_UBIT_EXTRACT ||
          (op < G_N_ELEMENTS (rules) && rules[op].scalar != LABEL));
}

/* Words */

Operand
compute (Selector *self,
         UmberOp   op,
         Operand   a,
         Operand   b)
{
  gboolean keeps_zero = op == UMBER_OP_IADD || op == UMBER_OP_IOR;

  if ((keeps_zero || is_shift (op)) && is_number (b, 0))
    return a;
  if (keeps_zero && is_number (a, 0))
    return b;

  if (!is_vector (a) && !is_vector (b))
    return EMIT (self, rules[op].scalar, a, b);
  return is_shift (op) ? EMIT (self, rules[op].vector, b, a) : EMIT (self, rules[op].vector, a, b);
}

Operand
extract_bits (Selector *self,
              Operand   word,
              guint     offset,
              guint     count,
              gboolean  is_signed)
{
  if (offset + count >= 32)
    return compute (self, is_signed ? UMBER_OP_SSHR : UMBER_OP_USHR, word, constant (offset));
  if (offset == 0 && !is_signed)
    return compute (self, UMBER_OP_IAND, word, constant ((1u << count) - 1));
  if (is_vector (word))
    return EMIT (self, is_signed ? V_BFE_I32 : V_BFE_U32, word, constant (offset), constant (count));
  return EMIT (self, is_signed ? S_BFE_I32 : S_BFE_U32, word, constant (count << 16 | offset));
}

Operand
multiply (Selector *self,
          Operand   word,
          guint32   bound,
          guint32   factor)
{
  if (is_constant (word))
    return constant (word.bits * factor);
  if (is_power_of_two (factor))
    return compute (self, UMBER_OP_SHL, word, constant (__builtin_ctz (factor)));
  if (is_vector (word) && FITS_24_BITS (bound) && FITS_24_BITS (factor))
    return EMIT (self, V_MUL_U32_U24, constant (factor), word);
  if (is_vector (word) && is_power_of_two (factor - 1))
    return EMIT (self, V_LSHL_ADD_U32, word, constant (__builtin_ctz (factor - 1)), word);
  return compute (self, UMBER_OP_IMUL, word, constant (factor));
}

/* @factor fits 24 bits, and so does @small unless it is scalar and the factor no power of two. */
Operand
multiply_add (Selector *self,
              Operand   small,
              guint32   factor,
              Operand   addend)
{
  if (is_vector (small))
    return EMIT (self, V_MAD_U32_U24, small, constant (factor), addend);
  if (is_vector (addend) && !is_constant (small) && is_power_of_two (factor))
    return EMIT (self, V_LSHL_ADD_U32, small, constant (__builtin_ctz (factor)), addend);
  return compute (self, UMBER_OP_IADD, multiply (self, small, G_MAXUINT32, factor), addend);
}

static void
add_wide (Selector      *self,
          UmberOp        op,
          const Operand *a,
          const Operand *b,
          Operand        sum[2])
{
  gboolean adds = op == UMBER_OP_IADD;

  if (is_vector (a[0]) || is_vector (a[1]) || is_vector (b[0]) || is_vector (b[1]))
    {
      Operand low = EMIT (self, adds ? V_ADD_CO_U32 : V_SUB_CO_U32, a[0], b[0]);
      Operand carry = self->latest->defs[1];

      sum[1] = EMIT (self, adds ? V_ADD_CO_CI_U32 : V_SUB_CO_CI_U32, a[1], b[1], carry);
      sum[0] = low;
    }
  else
    {
      sum[0] = EMIT (self, adds ? SCALAR_ADD_64 : SCALAR_SUB_64, a[0], b[0], a[1], b[1]);
      sum[1] = self->latest->defs[1];
    }
}

/* Values */

/* The hardware takes a count modulo the width, as HLSL does. */
static Operand
get_shift_count (Selector   *self,
                 UmberValue  shift)
{
  UmberValue count = operand_of (self, shift, 1);
  guint32 mask;

  while (is_word_cast (self, count))
    count = operand_of (self, count, 0);
  if (op_of (self, count) == UMBER_OP_IAND &&
      get_constant (self, operand_of (self, count, 1), &mask) &&
      mask == type_of (self, shift)->bits - 1)
    count = operand_of (self, count, 0);
  return get_words (self, count)[0];
}

static gboolean
fuse (Selector   *self,
      UmberOp     op,
      UmberValue  inner,
      Operand     other,
      Operand    *result)
{
  const UmberMachineInstruction *producer = get_sole_producer (self, inner);

  for (guint i = 0; producer != NULL && i < G_N_ELEMENTS (fusions); i++)
    if (fusions[i].outer == op && fusions[i].inner == producer->op)
      {
        guint first = producer->op == V_LSHLREV_B32;

        *result = EMIT (self, fusions[i].fused, producer->uses[first], producer->uses[!first], other);
        return TRUE;
      }
  return FALSE;
}

static Operand
select_shift (Selector   *self,
              UmberOp     op,
              UmberValue  shifted,
              Operand     count)
{
  Operand word = get_operand (self, shifted), result;

  if (word.size == 2)
    return is_vector (word) || is_vector (count) ? EMIT (self, rules[op].wide_vector, count, word)
                                                 : EMIT (self, rules[op].wide_scalar, word, count);
  return fuse (self, op, shifted, count, &result) ? result : compute (self, op, word, count);
}

static Operand
select_product (Selector   *self,
                UmberValue  left,
                UmberValue  right)
{
  Operand a = get_operand (self, left), b = get_operand (self, right);

  if (is_constant (a) && !is_constant (b))
    return select_product (self, right, left);
  if (is_constant (b) && is_power_of_two (b.bits))
    return select_shift (self, UMBER_OP_SHL, left, constant (__builtin_ctz (b.bits)));
  if (is_constant (b))
    return multiply (self, a, get_bound (self, left), b.bits);
  if ((is_vector (a) || is_vector (b)) && FITS_24_BITS (get_bound (self, left)) &&
      FITS_24_BITS (get_bound (self, right)))
    return EMIT (self, V_MUL_U32_U24, a, b);
  return compute (self, UMBER_OP_IMUL, a, b);
}

/* The hardware takes a count modulo 32, so the whole word is a case of its own. */
static Operand
select_field (Selector   *self,
              UmberValue  value,
              gboolean    is_signed)
{
  Operand word = get_source (self, value, 0), offset = get_source (self, value, 1);
  Operand count = get_source (self, value, 2), field;

  if (is_constant (offset) && is_constant (count) && count.bits > 0 &&
      offset.bits + count.bits <= 32)
    return extract_bits (self, word, offset.bits, count.bits, is_signed);

  field = EMIT (self, is_signed ? V_BFE_I32 : V_BFE_U32, word, offset, count);
  if (get_bound (self, operand_of (self, value, 2)) < 32)
    return field;
  return choose (self, compare (self, UMBER_OP_ULT, count, constant (32)), field, word);
}

/* The hardware counts from the top, and gives -1 as the IR does. */
static Operand
select_highest_bit (Selector *self,
                    UmberOp   op,
                    Operand   word)
{
  Operand from_top = compute (self, op, word, constant (0));
  Operand none = compute (self, UMBER_OP_SSHR, from_top, constant (31));

  return compute (self, UMBER_OP_IOR, compute (self, UMBER_OP_IXOR, from_top, constant (31)), none);
}

static Operand
select_binary (Selector   *self,
               UmberOp     op,
               UmberValue  left,
               UmberValue  right)
{
  const UmberMachineInstruction *producer = get_sole_producer (self, left);
  Operand a = get_operand (self, left), b = get_operand (self, right), result;

  if (op == UMBER_OP_IAND && producer != NULL && producer->op == V_LSHRREV_B32 && is_constant (b) &&
      is_power_of_two ((guint32) (b.bits + 1)))
    return EMIT (self, V_BFE_U32, producer->uses[1], producer->uses[0],
                 constant (__builtin_popcount (b.bits)));

  if (fuse (self, op, left, b, &result) || fuse (self, op, right, a, &result))
    return result;
  return compute (self, op, a, b);
}

static Operand
select_word (Selector   *self,
             UmberValue  value,
             UmberOp     op)
{
  UmberValue first = operand_of (self, value, 0);

  switch (op)
    {
    case UMBER_OP_SHL:
    case UMBER_OP_SSHR:
    case UMBER_OP_USHR:
      return select_shift (self, op, first, get_shift_count (self, value));
    case UMBER_OP_IMUL:
      return select_product (self, first, operand_of (self, value, 1));
    case UMBER_OP_SBIT_EXTRACT:
    case UMBER_OP_UBIT_EXTRACT:
      return select_field (self, value, op == UMBER_OP_SBIT_EXTRACT);
    case UMBER_OP_FIND_UMSB:
    case UMBER_OP_FIND_SMSB:
      return select_highest_bit (self, op, get_operand (self, first));
    default:
      if (umber_op_describe (op)->n_operands == 1)
        return compute (self, op, get_operand (self, first), constant (0));
      return select_binary (self, op, first, operand_of (self, value, 1));
    }
}

void
select_integer (Selector   *self,
                UmberValue  value)
{
  UmberOp op = op_of (self, value);
  Operand sum[2];

  if (type_of (self, value)->bits == 32 || is_shift (op))
    {
      set_result (self, value, select_word (self, value, op));
      return;
    }

  add_wide (self, op, get_words (self, operand_of (self, value, 0)),
            get_words (self, operand_of (self, value, 1)), sum);
  set_words (self, value, sum);
}
