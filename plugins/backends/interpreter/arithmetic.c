/* Scalar arithmetic. The op table has the numbers, and this file adds how certain they are. */

#include "steps.h"

static gboolean
is_float (UmberBase base)
{
  return base >= UMBER_BASE_F16 && base <= UMBER_BASE_F64;
}

/* Whether one operand settles the result, whatever the other is. Passes turn branches and selects
 * into `and` and `or` on the strength of that. */
static gboolean
settles (UmberOp op,
         Cell    operand)
{
  return operand.certainty == DEFINED &&
         ((op == UMBER_OP_AND && operand.bits == 0) || (op == UMBER_OP_OR && operand.bits != 0));
}

static Cell
compute (UmberOp          op,
         UmberBase        base,
         const UmberBase *bases,
         const Cell      *operands,
         guint            n_operands)
{
  guint64 bits[UMBER_MAX_ARITHMETIC_OPERANDS] = { 0 }, is_nan = 0;
  Cell result = { 0 };

  for (guint i = 0; i < n_operands; i++)
    {
      if (settles (op, operands[i]))
        return operands[i];
      bits[i] = operands[i].bits;
      result = depend_on (result, operands[i]);
    }

  if (!umber_op_compute (op, base, bases, bits, &result.bits))
    {
      /* Like most devices, give a NaN for want of a number: it is zero by zero. */
      if (is_float (base))
        umber_op_compute (UMBER_OP_FDIV, base, (UmberBase[]) { base, base }, (guint64[]) { 0, 0 },
                          &result.bits);
      result.certainty = UNDEFINED;
    }

  if (is_float (base) && result.certainty == DEFINED &&
      umber_op_compute (UMBER_OP_IS_NAN, UMBER_BASE_BOOL, &base, &result.bits, &is_nan) && is_nan)
    result.certainty = SOME_NAN;
  return result;
}

Cell
calculate (UmberOp   op,
           UmberBase base,
           Cell      a,
           Cell      b)
{
  return compute (op, base, (UmberBase[]) { base, base }, (Cell[]) { a, b }, 2);
}

Cell
compare (UmberOp   op,
         UmberBase base,
         Cell      a,
         Cell      b)
{
  return compute (op, UMBER_BASE_BOOL, (UmberBase[]) { base, base }, (Cell[]) { a, b }, 2);
}

Cell
convert (UmberOp   op,
         UmberBase to,
         UmberBase from,
         Cell      a)
{
  return compute (op, to, &from, &a, 1);
}

Cell
number (UmberBase base,
        int       value)
{
  return convert (is_float (base) ? UMBER_OP_SINT_TO_FLOAT : UMBER_OP_SINT_RESIZE, base,
                  UMBER_BASE_I32, (Cell) { (guint32) value });
}

Cell
combine (UmberCombiner        combiner,
         const UmberTypeInfo *type,
         Cell                 a,
         Cell                 b)
{
  static const struct { UmberOp of_signed, of_unsigned, of_float; } ops[] = {
    [UMBER_COMBINER_ADD] = { UMBER_OP_IADD, UMBER_OP_IADD, UMBER_OP_FADD },
    [UMBER_COMBINER_MIN] = { UMBER_OP_SMIN, UMBER_OP_UMIN, UMBER_OP_NMIN },
    [UMBER_COMBINER_MAX] = { UMBER_OP_SMAX, UMBER_OP_UMAX, UMBER_OP_NMAX },
    [UMBER_COMBINER_AND] = { UMBER_OP_IAND, UMBER_OP_IAND },
    [UMBER_COMBINER_OR] = { UMBER_OP_IOR, UMBER_OP_IOR },
    [UMBER_COMBINER_XOR] = { UMBER_OP_IXOR, UMBER_OP_IXOR },
    [UMBER_COMBINER_MUL] = { UMBER_OP_IMUL, UMBER_OP_IMUL, UMBER_OP_FMUL },
  };

  return calculate (type->traits & UMBER_TRAIT_FLOAT    ? ops[combiner].of_float
                    : type->traits & UMBER_TRAIT_SIGNED ? ops[combiner].of_signed
                                                        : ops[combiner].of_unsigned,
                    type->base, a, b);
}

/* A scalar among vectors counts for every lane. */
void
run_lanewise (Lane       *lane,
              const Node *node)
{
  UmberBase bases[UMBER_MAX_ARITHMETIC_OPERANDS] = { 0 };
  Cell operands[UMBER_MAX_ARITHMETIC_OPERANDS];

  for (guint k = 0; k < node->shape->length; k++)
    {
      for (guint i = 0; i < node->n_operands; i++)
        {
          const Shape *shape = node->operands[i]->shape;

          bases[i] = shape->info->base;
          operands[i] = operand_of (lane, node, i)[k % shape->length];
        }
      result_of (lane, node)[k] =
        compute (node->op, node->shape->info->base, bases, operands, node->n_operands);
    }
}

void
run_any_or_all (Lane       *lane,
                const Node *node)
{
  UmberOp op = node->op == UMBER_OP_ANY ? UMBER_OP_OR : UMBER_OP_AND;
  const Cell *lanes = operand_of (lane, node, 0);
  Cell result = lanes[0];

  for (guint i = 1; i < operand_type (node, 0)->length; i++)
    result = calculate (op, UMBER_BASE_BOOL, result, lanes[i]);
  *result_of (lane, node) = result;
}
