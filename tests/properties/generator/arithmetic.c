/* Uses every op that has arithmetic in the op table, in every type that it takes. Both are found by
 * asking the table, so a new op needs nothing here. Floats are `precise`. */

#include "generator.h"

#define N_BASES (UMBER_BASE_F64 + 1)

/* An op, and operands that it takes. */
typedef struct
{
  UmberOp op;
  UmberBase result;
  UmberBase operand;
  guint n_alike;       /* the operands that have that base */
  UmberBase rest;      /* of the others, such as an exponent or a count of bits */
  gboolean is_partial; /* some operands give no result */
  guint least;         /* floats just above this do */
} Signature;

static UmberType
get_operand_type (const Signature *it,
                  guint            index,
                  guint            n_lanes)
{
  if (index < it->n_alike)
    return UMBER_VECTOR (it->operand, n_lanes);
  return UMBER_VECTOR (it->rest,
                       umber_op_describe (it->op)->properties & UMBER_PROPERTY_LANEWISE ? n_lanes : 1);
}

static gboolean
fits (UmberModule     *module,
      const Signature *it)
{
  UmberValue operands[UMBER_MAX_ARITHMETIC_OPERANDS];
  UmberType wanted = UMBER_VECTOR (it->result, 2), type = wanted;

  for (guint i = 0; i < UMBER_MAX_ARITHMETIC_OPERANDS; i++)
    operands[i] = umber_constant_undefined (module, get_operand_type (it, i, 2));
  return umber_op_check (module, it->op, &type, 0, operands, umber_op_describe (it->op)->n_operands,
                         NULL) && type == wanted;
}

static gboolean
find_operands (UmberModule *module,
               Signature   *it)
{
  for (it->n_alike = umber_op_describe (it->op)->n_operands; it->n_alike > 0; it->n_alike--)
    for (it->rest = UMBER_BASE_I32; it->rest <= UMBER_BASE_U32; it->rest++)
      if (fits (module, it))
        return TRUE;
  return FALSE;
}

/* Whether there is a result when the first operand is @first, and each of the others @rest. */
static gboolean
is_defined (const Signature *it,
            guint64          first,
            guint64          rest)
{
  UmberBase bases[UMBER_MAX_ARITHMETIC_OPERANDS];
  guint64 operands[UMBER_MAX_ARITHMETIC_OPERANDS], result;

  for (guint i = 0; i < UMBER_MAX_ARITHMETIC_OPERANDS; i++)
    {
      bases[i] = i < it->n_alike ? it->operand : it->rest;
      operands[i] = i == 0 ? first : rest;
    }
  return umber_op_compute (it->op, it->result, bases, operands, &result);
}

static void
find_domain (UmberModule *module,
             Signature   *it)
{
  it->is_partial = !is_defined (it, 0, 0) || !is_defined (it, G_MAXUINT64, G_MAXUINT64);
  if (it->operand >= UMBER_BASE_F16)
    {
      UmberValue half = umber_constant_from_float (module, UMBER_SCALAR (it->operand), 0.5);

      it->least = !is_defined (it, umber_constant_get_bits (module, half), 1);
    }
}

/* The shifts take any count, but one of their operand's type stands for all. */
static GArray *
get_signatures (UmberBase result)
{
  static GArray *known[N_BASES];
  g_autoptr (UmberModule) module = NULL;

  if (known[result] != NULL)
    return known[result];

  module = umber_module_new ();
  known[result] = g_array_new (FALSE, FALSE, sizeof (Signature));
  for (UmberOp op = 1; op < UMBER_OP_FIRST_REGISTERED; op++)
    for (UmberBase base = 0; base < N_BASES && umber_op_has_arithmetic (op); base++)
      {
        Signature it = { op, result, base };

        if (find_operands (module, &it))
          {
            find_domain (module, &it);
            g_array_append_val (known[result], it);
          }
      }
  return known[result];
}

static gboolean
is_favoured (Generator *g,
             UmberBase  base)
{
  for (guint i = 0; i < g->bases->len; i++)
    if (g_array_index (g->bases, UmberBase, i) == base)
      return TRUE;
  return base == UMBER_BASE_BOOL;
}

/* Rules are mostly about an op on its like, and about the simplest ops. */
static Signature
choose_signature (Generator *g,
                  UmberBase  base)
{
  GArray *signatures = get_signatures (base);
  gboolean wants_simple = chance (g, 50);

  for (;;)
    {
      Signature it = PICK (g, signatures, Signature);
      gboolean is_simple = (it.op >= UMBER_OP_NOT && it.op <= UMBER_OP_IMUL) ||
                           (it.op >= UMBER_OP_IEQ && it.op <= UMBER_OP_IXOR) ||
                           (it.op >= UMBER_OP_FNEG && it.op <= UMBER_OP_FMUL);

      if ((it.operand == base || is_favoured (g, it.operand)) && (is_simple || !wants_simple))
        return it;
    }
}

static UmberValue
precise (Generator *g,
         UmberValue value)
{
  return flagged (g, value, UMBER_FLAG_PRECISE);
}

/* Operand @index of a partial op. Floats lie between @index and the next integer. The first integer
 * is any, and the others are small and not zero. */
static UmberValue
make_safe_operand (Generator *g,
                   UmberType  type,
                   guint      index,
                   guint      depth)
{
  const UmberTypeInfo *info = describe (g, type);
  UmberValue value;

  if (info->traits & UMBER_TRAIT_FLOAT)
    {
      value = precise (g, EMIT (g, FABS, make_value (g, type, depth)));
      return precise (g, EMIT (g, NCLAMP, value,
                               umber_constant_from_float (g->module, type, index + 0.125),
                               umber_constant_from_float (g->module, type, index + 0.875)));
    }

  if (index == 0)
    return make_value (g, type, depth);
  if (chance (g, 50))
    return integer (g, type, 1 + below (g, 4));
  value = EMIT (g, IAND, make_value (g, type, depth), integer (g, type, 3));
  return EMIT (g, IADD, value, integer (g, type, 1));
}

/* Rules look for a value that occurs twice, as in (a + b) - b. */
static UmberValue
make_related_operand (Generator *g,
                      UmberValue earlier,
                      guint      depth)
{
  guint n_parts;
  const UmberValue *parts = umber_value_get_operands (g->module, earlier, &n_parts);
  UmberValue part = n_parts > 0 ? parts[below (g, n_parts)] : UMBER_NONE;
  UmberType type = type_of (g, earlier);

  if (umber_op_has_arithmetic (umber_value_get_op (g->module, earlier)) &&
      type_of (g, part) == type && chance (g, 25))
    return part;
  if (chance (g, 8))
    return earlier;
  return chance (g, 30) ? make_constant (g, type) : make_value (g, type, depth);
}

/* A device may give either zero for the lesser or the greater of the two. */
static gboolean
may_give_either_zero (UmberOp op)
{
  return op >= UMBER_OP_NMIN && op <= UMBER_OP_FSAT;
}

UmberValue
make_arithmetic (Generator *g,
                 UmberType  type,
                 guint      depth)
{
  const UmberTypeInfo *info = describe (g, type);
  UmberValue operands[UMBER_MAX_ARITHMETIC_OPERANDS] = { 0 }, value;
  Signature it;
  guint n_operands;

  if (info->kind > UMBER_KIND_VECTOR)
    return UMBER_NONE;

  it = choose_signature (g, info->base);
  n_operands = umber_op_describe (it.op)->n_operands;
  for (guint i = 0; i < n_operands; i++)
    {
      UmberType operand = get_operand_type (&it, i, info->length);

      if (it.is_partial || i >= it.n_alike)
        operands[i] = make_safe_operand (g, operand, it.least + i, depth);
      else
        operands[i] = i > 0 ? make_related_operand (g, operands[i - 1], depth)
                            : make_value (g, operand, depth);
    }

  value = emit (g, it.op, type, operands, n_operands);
  if (info->traits & UMBER_TRAIT_FLOAT)
    precise (g, value);
  if (may_give_either_zero (it.op))
    value = precise (g, EMIT (g, FADD, value, integer (g, type, 0)));
  return value;
}

/* All NaNs count as one. */
UmberValue
make_float_bits (Generator *g,
                 UmberValue number)
{
  UmberType type = type_of (g, number);
  guint bits = describe (g, type)->bits;
  UmberBase base = bits == 16 ? UMBER_BASE_U16 : bits == 32 ? UMBER_BASE_U32 : UMBER_BASE_U64;

  number = EMIT (g, SELECT, EMIT (g, IS_NAN, number), integer (g, type, 77), number);
  return EMIT_AS (g, BITCAST, UMBER_SCALAR (base), number);
}
