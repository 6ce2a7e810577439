/* The ops that are one instruction. lower-to-target expands any other into these. */

#include "emitter.h"

#define ON(base) (1u << UMBER_BASE_##base)
#define WORDS (ON (I32) | ON (U32))
#define INTEGERS (WORDS | ON (I64) | ON (U64))
#define ALL_INTEGERS (INTEGERS | ON (I8) | ON (U8) | ON (I16) | ON (U16))
#define FLOATS (ON (F32) | ON (F64))
#define ALL_FLOATS (FLOATS | ON (F16))

/* In a mnemonic, T is the result's type, S the source's, and B the result's as mere bits. R is the
 * rounding that forbids fusing, N the one that narrowing needs, and Z flushes denormals. */
typedef struct
{
  UmberOp op;
  guint sources;
  const char *mnemonic;
  guint results; /* of a conversion */
} Row;

static const Row rows[] = {
  { UMBER_OP_SELECT, ALL_INTEGERS | ALL_FLOATS, "selp.B" },
  { UMBER_OP_FLOAT_TO_FLOAT, ALL_FLOATS, "cvtNZ.T.S", ALL_FLOATS },
  { UMBER_OP_FLOAT_TO_SINT, FLOATS, "cvt.rzi.T.S", INTEGERS },
  { UMBER_OP_FLOAT_TO_UINT, FLOATS, "cvt.rzi.T.S", INTEGERS },
  { UMBER_OP_SINT_TO_FLOAT, INTEGERS, "cvt.rn.T.S", FLOATS },
  { UMBER_OP_UINT_TO_FLOAT, INTEGERS, "cvt.rn.T.S", FLOATS },
  { UMBER_OP_SINT_RESIZE, ALL_INTEGERS, "cvt.T.S" },
  { UMBER_OP_UINT_RESIZE, ALL_INTEGERS, "cvt.T.S" },

  { UMBER_OP_NOT, ON (BOOL), "not.pred" },
  { UMBER_OP_AND, ON (BOOL), "and.pred" },
  { UMBER_OP_OR, ON (BOOL), "or.pred" },
  { UMBER_OP_XOR, ON (BOOL), "xor.pred" },

  { UMBER_OP_IADD, INTEGERS, "add.T" },
  { UMBER_OP_ISUB, INTEGERS, "sub.T" },
  { UMBER_OP_IMUL, INTEGERS, "mul.lo.T" },
  { UMBER_OP_SDIV, INTEGERS, "div.T" },
  { UMBER_OP_UDIV, INTEGERS, "div.T" },
  { UMBER_OP_UREM, INTEGERS, "rem.T" }, /* PTX leaves the sign of a signed one open. */
  { UMBER_OP_SABS, INTEGERS, "abs.T" },
  { UMBER_OP_SMIN, INTEGERS, "min.T" },
  { UMBER_OP_SMAX, INTEGERS, "max.T" },
  { UMBER_OP_UMIN, INTEGERS, "min.T" },
  { UMBER_OP_UMAX, INTEGERS, "max.T" },
  { UMBER_OP_IEQ, INTEGERS, "setp.eq.S" },
  { UMBER_OP_INE, INTEGERS, "setp.ne.S" },
  { UMBER_OP_SLT, INTEGERS, "setp.lt.S" },
  { UMBER_OP_SLE, INTEGERS, "setp.le.S" },
  { UMBER_OP_ULT, INTEGERS, "setp.lt.S" },
  { UMBER_OP_ULE, INTEGERS, "setp.le.S" },
  { UMBER_OP_SMUL_HIGH, WORDS, "mul.hi.T" },
  { UMBER_OP_UMUL_HIGH, WORDS, "mul.hi.T" },

  { UMBER_OP_INOT, INTEGERS, "not.B" },
  { UMBER_OP_IAND, INTEGERS, "and.B" },
  { UMBER_OP_IOR, INTEGERS, "or.B" },
  { UMBER_OP_IXOR, INTEGERS, "xor.B" },
  { UMBER_OP_SHL, INTEGERS, "shl.B" },
  { UMBER_OP_SSHR, INTEGERS, "shr.T" },
  { UMBER_OP_USHR, INTEGERS, "shr.T" },
  { UMBER_OP_BIT_COUNT, WORDS, "popc.B" },
  { UMBER_OP_BIT_REVERSE, WORDS, "brev.B" },
  { UMBER_OP_FIND_UMSB, WORDS, "bfind.T" },
  { UMBER_OP_FIND_SMSB, WORDS, "bfind.T" },
  { UMBER_OP_SBIT_EXTRACT, WORDS, "bfe.T" },
  { UMBER_OP_UBIT_EXTRACT, WORDS, "bfe.T" },
  { UMBER_OP_BIT_INSERT, WORDS, "bfi.B" },

  { UMBER_OP_FNEG, ALL_FLOATS, "neg.T" },
  { UMBER_OP_FADD, ALL_FLOATS, "addRZ.T" },
  { UMBER_OP_FSUB, ALL_FLOATS, "subRZ.T" },
  { UMBER_OP_FMUL, ALL_FLOATS, "mulRZ.T" },
  { UMBER_OP_FDIV, FLOATS, "div.rnZ.T" },
  { UMBER_OP_FFMA, ALL_FLOATS, "fma.rnZ.T" },
  { UMBER_OP_FABS, FLOATS, "abs.T" },
  { UMBER_OP_NMIN, FLOATS, "minZ.T" },
  { UMBER_OP_NMAX, FLOATS, "maxZ.T" },
  { UMBER_OP_FSAT, ON (F32), "cvtZ.sat.T.T" },
  { UMBER_OP_FLOOR, FLOATS, "cvt.rmiZ.T.T" },
  { UMBER_OP_CEIL, FLOATS, "cvt.rpiZ.T.T" },
  { UMBER_OP_TRUNC, FLOATS, "cvt.rziZ.T.T" },
  { UMBER_OP_ROUND_EVEN, FLOATS, "cvt.rniZ.T.T" },
  { UMBER_OP_SQRT, FLOATS, "sqrt.rnZ.T" },
  { UMBER_OP_RSQRT, ON (F32), "rsqrt.approxZ.T" },
  { UMBER_OP_FEQ, ALL_FLOATS, "setp.eqZ.S" },
  { UMBER_OP_FNE, ALL_FLOATS, "setp.neuZ.S" },
  { UMBER_OP_FLT, ALL_FLOATS, "setp.ltZ.S" },
  { UMBER_OP_FLE, ALL_FLOATS, "setp.leZ.S" },
  { UMBER_OP_FNE_ORDERED, ALL_FLOATS, "setp.neZ.S" },
  { UMBER_OP_EXP2, ON (F32), "ex2.approxZ.T" },
  { UMBER_OP_LOG2, ON (F32), "lg2.approxZ.T" },
  { UMBER_OP_SIN, ON (F32), "sin.approxZ.T" },
  { UMBER_OP_COS, ON (F32), "cos.approxZ.T" },
};

static int
compare_row (const void *op,
             const void *row)
{
  return (int) *(const UmberOp *) op - (int) ((const Row *) row)->op;
}

/* The rows are in the order of their ops. */
static const Row *
find_row (UmberOp op)
{
  return bsearch (&op, rows, G_N_ELEMENTS (rows), sizeof (Row), compare_row);
}

static gboolean
is_scalar_among (UmberType type,
                 guint     bases)
{
  for (; bases != 0; bases &= bases - 1)
    if (type == UMBER_SCALAR (__builtin_ctz (bases)))
      return TRUE;
  return FALSE;
}

gboolean
has_arithmetic (UmberOp   op,
                UmberType result,
                UmberType operand)
{
  const UmberType pair = UMBER_VECTOR (UMBER_BASE_U32, 2);
  const Row *row = find_row (op);

  if (op == UMBER_OP_BITCAST)
    return (is_scalar_among (result, ALL_INTEGERS | ALL_FLOATS) || result == pair) &&
           (is_scalar_among (operand, ALL_INTEGERS | ALL_FLOATS) || operand == pair);
  return row != NULL && is_scalar_among (operand, row->sources) &&
         (row->results == 0 || is_scalar_among (result, row->results));
}

static void
spell_mnemonic (Emitter    *e,
                GString    *line,
                const char *mnemonic,
                UmberValue  value)
{
  gboolean is_precise = (umber_value_get_flags (e->module, value) & UMBER_FLAG_PRECISE) != 0;
  UmberType result, source;

  umber_value_get_signature (e->module, value, &result, &source);
  for (const char *next = mnemonic; *next != '\0'; next++)
    if (*next == 'T' || *next == 'S')
      g_string_append (line, name_type (e, *next == 'T' ? result : source));
    else if (*next == 'B')
      g_string_append (line, name_bits (e, result));
    else if (*next == 'R' || *next == 'N')
      g_string_append (line, (*next == 'R' ? is_precise : result < source) ? ".rn" : "");
    else if (*next == 'Z')
      g_string_append (line,
                       e->flushes && (result == UMBER_F32 || source == UMBER_F32) ? ".ftz" : "");
    else
      g_string_append_c (line, *next);
}

/* Which of the op's operands is the instruction's source @index. */
static guint
reorder (UmberOp op,
         guint   index)
{
  if (op == UMBER_OP_SELECT)
    return (index + 1) % 3;
  return op == UMBER_OP_BIT_INSERT && index < 2 ? 1 - index : index;
}

/* ptxas refuses a constant place or length of a bit field beyond a byte, where the IR only leaves
 * the result undefined. */
static Operand
spell_source (Emitter    *e,
              const Row  *row,
              UmberValue  value,
              guint       index)
{
  UmberValue source = umber_value_get_operand (e->module, value, index);

  if (row->op >= UMBER_OP_SBIT_EXTRACT && row->op <= UMBER_OP_BIT_INSERT &&
      index + 2 >= umber_op_describe (row->op)->n_operands &&
      umber_value_get_op (e->module, source) == UMBER_OP_CONSTANT &&
      umber_constant_get_bits (e->module, source) > G_MAXUINT8)
    return "255";
  return operand_of (e, value, index);
}

static void
emit_row (Emitter    *e,
          const Row  *row,
          UmberValue  value)
{
  g_autoptr (GString) line = g_string_sized_new (64);

  spell_mnemonic (e, line, row->mnemonic, value);
  g_string_append (g_string_append_c (line, ' '), define (e, value));
  for (guint i = 0; i < umber_op_describe (row->op)->n_operands; i++)
    g_string_append (g_string_append (line, ", "),
                     spell_source (e, row, value, reorder (row->op, i)));
  emit (e, "%s", line->str);
}

static Operand
spell_whole (Emitter    *e,
             UmberValue  value)
{
  if (info_of (e, value)->length == 1)
    return lane_of (e, value, 0);
  return umber_arena_printf (e->arena, "{%s, %s}", lane_of (e, value, 0), lane_of (e, value, 1));
}

static void
emit_bitcast (Emitter    *e,
              UmberValue  value)
{
  const UmberTypeInfo *info = info_of (e, value);
  Operand source = spell_whole (e, umber_value_get_operand (e->module, value, 0));

  define (e, value);
  emit (e, "mov.%s %s, %s", info->length == 2 ? "b64" : name_bits (e, info->element),
        spell_whole (e, value), source);
}

/* A vector is only a list of operands. */
static void
emit_construct (Emitter    *e,
                UmberValue  value)
{
  guint n_parts, n_lanes = 0;
  const UmberValue *parts = umber_value_get_operands (e->module, value, &n_parts);

  for (guint i = 0; i < n_parts; i++)
    for (guint lane = 0; lane < info_of (e, parts[i])->length; lane++)
      note_of (e, value)->lanes[n_lanes++] = lane_of (e, parts[i], lane);
}

gboolean
emit_arithmetic (Emitter    *e,
                 UmberValue  value)
{
  UmberOp op = umber_value_get_op (e->module, value);
  UmberValue first = umber_value_get_operand (e->module, value, 0);
  const Row *row = find_row (op);

  if (info_of (e, value)->kind > UMBER_KIND_VECTOR)
    return FALSE;

  if (row != NULL)
    emit_row (e, row, value);
  else if (op == UMBER_OP_BITCAST)
    emit_bitcast (e, value);
  else if (op == UMBER_OP_CONSTRUCT)
    emit_construct (e, value);
  else if (op == UMBER_OP_EXTRACT && info_of (e, first)->kind == UMBER_KIND_VECTOR)
    note_of (e, value)->lanes[0] =
      lane_of (e, first, umber_value_get_immediate (e->module, value, 1));
  else
    return FALSE;
  return TRUE;
}
