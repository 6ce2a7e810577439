/* Expressions that give values. An operator on a matrix works on one row at a time. */

#include "lowerer.h"

typedef struct
{
  guint16 for_float, for_signed, for_unsigned, for_bool;
  gboolean swaps;
} Operator;

#define OPS(f, s, u, b) UMBER_OP_##f, UMBER_OP_##s, UMBER_OP_##u, UMBER_OP_##b

static const Operator operators[HLSL_N_TOKEN_KINDS] = {
  [HLSL_TOKEN_PLUS] = { OPS (FADD, IADD, IADD, NONE) },
  [HLSL_TOKEN_MINUS] = { OPS (FSUB, ISUB, ISUB, NONE) },
  [HLSL_TOKEN_STAR] = { OPS (FMUL, IMUL, IMUL, NONE) },
  [HLSL_TOKEN_SLASH] = { OPS (FDIV, SDIV, UDIV, NONE) },
  [HLSL_TOKEN_PERCENT] = { OPS (FREM, SREM, UREM, NONE) },
  [HLSL_TOKEN_AND] = { OPS (NONE, IAND, IAND, NONE) },
  [HLSL_TOKEN_OR] = { OPS (NONE, IOR, IOR, NONE) },
  [HLSL_TOKEN_XOR] = { OPS (NONE, IXOR, IXOR, NONE) },
  [HLSL_TOKEN_SHIFT_LEFT] = { OPS (NONE, SHL, SHL, NONE) },
  [HLSL_TOKEN_SHIFT_RIGHT] = { OPS (NONE, SSHR, USHR, NONE) },
  [HLSL_TOKEN_AND_AND] = { OPS (NONE, NONE, NONE, AND) },
  [HLSL_TOKEN_OR_OR] = { OPS (NONE, NONE, NONE, OR) },
  [HLSL_TOKEN_EQUAL] = { OPS (FEQ, IEQ, IEQ, XOR) },
  [HLSL_TOKEN_NOT_EQUAL] = { OPS (FNE, INE, INE, XOR) },
  [HLSL_TOKEN_LESS] = { OPS (FLT, SLT, ULT, NONE) },
  [HLSL_TOKEN_LESS_EQUAL] = { OPS (FLE, SLE, ULE, NONE) },
  [HLSL_TOKEN_GREATER] = { OPS (FLT, SLT, ULT, NONE), .swaps = TRUE },
  [HLSL_TOKEN_GREATER_EQUAL] = { OPS (FLE, SLE, ULE, NONE), .swaps = TRUE },
};

/* A division by zero is undefined. Between constants it gives 0, as it does with DXC. */
static UmberValue
divide_constants (Lowerer    *l,
                  UmberOp     op,
                  UmberValue  a,
                  UmberValue  b)
{
  UmberType type = umber_value_get_type (l->module, b);
  UmberValue is_zero = umber_build_ieq (l->b, b, umber_constant_zero (l->module, type));
  UmberValue operands[2];

  operands[0] = umber_build_select (l->b, is_zero, b, a);
  operands[1] = umber_build_select (l->b, is_zero, umber_constant_from_int (l->module, type, 1), b);
  return umber_build (l->b, op, UMBER_NONE, 0, operands, 2);
}

UmberValue
lower_operator (Lowerer       *l,
                HlslTokenKind  op,
                UmberValue     a,
                UmberValue     b)
{
  const Operator *row = &operators[op];
  const UmberTypeInfo *info = umber_value_describe_type (l->module, a);
  UmberOp chosen = info->traits & UMBER_TRAIT_FLOAT      ? row->for_float
                   : info->traits & UMBER_TRAIT_SIGNED   ? row->for_signed
                   : info->traits & UMBER_TRAIT_UNSIGNED ? row->for_unsigned
                                                         : row->for_bool;
  UmberValue result;

  /* HLSL uses only the low bits of a count. */
  if (op == HLSL_TOKEN_SHIFT_LEFT || op == HLSL_TOKEN_SHIFT_RIGHT)
    b = umber_build_iand (l->b, b, umber_constant_from_int (l->module, info->bare, info->bits - 1));

  if (chosen >= UMBER_OP_SDIV && chosen <= UMBER_OP_UREM && lower_is_constant (l, a) &&
      lower_is_constant (l, b))
    return divide_constants (l, chosen, a, b);

  result = umber_build (l->b, chosen, UMBER_NONE, 0,
                        (UmberValue[]) { row->swaps ? b : a, row->swaps ? a : b }, 2);
  return op == HLSL_TOKEN_EQUAL && chosen == UMBER_OP_XOR ? umber_build_not (l->b, result) : result;
}

UmberValue
lower_dot_product (Lowerer    *l,
                   UmberValue  a,
                   UmberValue  b)
{
  const UmberTypeInfo *info = umber_value_describe_type (l->module, a);
  UmberValue products, sum;

  if (info->length > 1 && info->traits & UMBER_TRAIT_FLOAT)
    return umber_build_dot (l->b, a, b);

  products = lower_operator (l, HLSL_TOKEN_STAR, a, b);
  sum = lower_lane (l, products, 0);
  for (guint i = 1; i < info->length; i++)
    sum = umber_build_iadd (l->b, sum, umber_build_extract (l->b, products, i));
  return sum;
}

static UmberValue
apply (Lowerer        *l,
       HlslTokenKind   op,
       const HlslType *type,
       UmberValue      a,
       UmberValue      b)
{
  UmberValue rows[4] = { 0 };

  for (guint i = 0; i < lower_n_rows (type); i++)
    {
      UmberValue left = lower_row (l, a, type, i);

      rows[i] = lower_operator (l, op, left, lower_row (l, b, type, i));
    }
  return lower_from_rows (l, rows, lower_n_rows (type));
}

static gboolean
is_splat_factor (const HlslExpr *product,
                 guint           side)
{
  const HlslExpr *factor = product->operands[side];

  return product->op == HLSL_TOKEN_STAR && hlsl_is_float (factor->type->scalar) &&
         factor->type->components > 1 && factor->kind == HLSL_EXPR_CONVERT &&
         factor->operands[0]->type->components == 1;
}

static UmberValue
lower_binary (Lowerer        *l,
              const HlslExpr *expression)
{
  const HlslType *type = expression->operands[0]->type;
  int scalar_side = is_splat_factor (expression, 1) ? 1 : is_splat_factor (expression, 0) ? 0 : -1;
  UmberValue values[2];

  for (int side = 0; side < 2; side++)
    values[side] = lower_expression (l, side == scalar_side ? expression->operands[side]->operands[0]
                                                            : expression->operands[side]);
  lower_at (l, expression->span);
  if (scalar_side < 0)
    return apply (l, expression->op, type, values[0], values[1]);

  values[scalar_side] = umber_build_convert (l->b, values[scalar_side],
                                             hlsl_scalar_base (type->scalar));
  return umber_build (l->b,
                      hlsl_is_grid (type) ? UMBER_OP_MATRIX_TIMES_SCALAR
                                          : UMBER_OP_VECTOR_TIMES_SCALAR,
                      UMBER_NONE, 0, (UmberValue[]) { values[!scalar_side], values[scalar_side] },
                      2);
}

static UmberValue
lower_unary (Lowerer        *l,
             const HlslExpr *expression)
{
  const HlslType *type = expression->type;
  UmberValue value = lower_expression (l, expression->operands[0]);
  UmberOp op = expression->op == HLSL_TOKEN_NOT     ? UMBER_OP_NOT
               : expression->op == HLSL_TOKEN_TILDE ? UMBER_OP_INOT
               : hlsl_is_float (type->scalar)       ? UMBER_OP_FNEG
                                                    : UMBER_OP_INEG;
  UmberValue rows[4] = { 0 };

  if (expression->op == HLSL_TOKEN_PLUS)
    return value;

  for (guint i = 0; i < lower_n_rows (type); i++)
    rows[i] = umber_build (l->b, op, UMBER_NONE, 0, (UmberValue[]) { lower_row (l, value, type, i) },
                           1);
  return lower_from_rows (l, rows, lower_n_rows (type));
}

static UmberValue
lower_select (Lowerer        *l,
              const HlslExpr *expression)
{
  const HlslType *shape = expression->operands[0]->type;
  UmberValue values[3], rows[4] = { 0 };

  for (guint i = 0; i < 3; i++)
    values[i] = lower_expression (l, expression->operands[i]);
  lower_at (l, expression->span);
  if (expression->type->kind == HLSL_TYPE_VOID ||
      !lower_fits (l, values[2], umber_value_get_type (l->module, values[1])))
    return values[1];

  for (guint row = 0; row < lower_n_rows (shape); row++)
    {
      UmberValue operands[3];

      for (guint i = 0; i < 3; i++)
        operands[i] = lower_row (l, values[i], shape, row);
      rows[row] = umber_build_select (l->b, operands[0], operands[1], operands[2]);
    }
  return lower_from_rows (l, rows, lower_n_rows (shape));
}

static UmberValue
lower_conditional (Lowerer        *l,
                   const HlslExpr *expression)
{
  UmberValue condition = lower_expression (l, expression->operands[0]);
  UmberValue branch, first, second;

  if (lower_is_constant (l, condition))
    return lower_expression (
      l, expression->operands[umber_constant_get_bits (l->module, condition) ? 1 : 2]);

  lower_at (l, expression->span);
  branch = lower_begin_if (l, condition, 0);
  first = lower_expression (l, expression->operands[1]);
  lower_else (l, branch, first);
  second = lower_expression (l, expression->operands[2]);
  return lower_end_if (l, branch,
                       lower_fits (l, second, umber_value_get_type (l->module, first)) ? second
                                                                                       : first);
}

static void
set_precise (Lowerer  *l,
             gboolean  is_precise)
{
  l->is_precise = is_precise;
  umber_builder_set_precise (l->b, is_precise);
}

/* As in DXC, the right side comes first. */
UmberValue
lower_assignment (Lowerer        *l,
                  const HlslExpr *expression,
                  Place          *target)
{
  const HlslType *type = expression->type, *working = expression->operands[1]->type;
  gboolean turns_precise = expression->is_precise && !l->is_precise;
  UmberValue value, old = UMBER_NONE;

  if (turns_precise)
    set_precise (l, TRUE);

  value = lower_expression (l, expression->operands[1]);
  *target = lower_place (l, expression->operands[0]);
  lower_at (l, expression->span);
  if (expression->kind == HLSL_EXPR_UPDATE)
    {
      old = lower_load (l, target);
      value = apply (l, expression->op, working, lower_convert (l, old, type, working), value);
      value = lower_convert (l, value, working, type);
    }
  value = lower_store (l, target, value);

  if (turns_precise)
    set_precise (l, FALSE);
  return expression->is_postfix ? old : value;
}

static UmberValue
lower_composite (Lowerer        *l,
                 const HlslExpr *expression)
{
  Piece *pieces = umber_arena_new0 (l->unit->arena, Piece, expression->n_operands);

  for (guint i = 0; i < expression->n_operands; i++)
    pieces[i] = (Piece) { lower_expression (l, expression->operands[i]),
                         expression->operands[i]->type };
  lower_at (l, expression->span);
  return lower_compose (l, expression->type, pieces, expression->n_operands,
                        expression->kind == HLSL_EXPR_FILL);
}

static UmberValue
lower_read (Lowerer        *l,
            const HlslExpr *expression)
{
  Place place = lower_place (l, expression);

  lower_at (l, expression->span);
  return lower_load (l, &place);
}

static UmberValue
lower_precisely (Lowerer        *l,
                 const HlslExpr *expression)
{
  UmberValue value;

  set_precise (l, TRUE);
  value = lower_expression (l, expression);
  set_precise (l, FALSE);
  return value;
}

UmberValue
lower_expression (Lowerer        *l,
                  const HlslExpr *expression)
{
  const HlslType *type = expression->type;

  if (G_UNLIKELY (expression->is_precise) && !l->is_precise)
    return lower_precisely (l, expression);

  switch (expression->kind)
    {
    case HLSL_EXPR_LITERAL:
      if (hlsl_is_float (type->scalar))
        return umber_constant_from_float (l->module, lower_type (l, type), expression->number);
      return umber_constant_from_int (l->module, lower_type (l, type), expression->integer);
    case HLSL_EXPR_STRING:
      return umber_constant_string (l->module, expression->text);
    case HLSL_EXPR_CONVERT:
      return lower_convert (l, lower_expression (l, expression->operands[0]),
                            expression->operands[0]->type, type);
    case HLSL_EXPR_COMPOSE:
    case HLSL_EXPR_FILL:
      return lower_composite (l, expression);
    case HLSL_EXPR_UNARY:
      return lower_unary (l, expression);
    case HLSL_EXPR_BINARY:
      return lower_binary (l, expression);
    case HLSL_EXPR_SELECT:
      return lower_select (l, expression);
    case HLSL_EXPR_CONDITIONAL:
      return lower_conditional (l, expression);
    case HLSL_EXPR_ASSIGN:
    case HLSL_EXPR_UPDATE:
      return lower_assignment (l, expression, &(Place) { 0 });
    case HLSL_EXPR_CALL:
      return lower_call (l, expression);
    case HLSL_EXPR_INTRINSIC:
      return lower_intrinsic (l, expression);
    case HLSL_EXPR_COMMA:
      lower_expression (l, expression->operands[0]);
      return expression->n_operands > 1 ? lower_expression (l, expression->operands[1]) : UMBER_NONE;
    case HLSL_EXPR_SLICE:
      hlsl_error (l->unit, expression->span, "this needs two indices to name a texel");
      return UMBER_NONE;
    default:
      return lower_read (l, expression);
    }
}
