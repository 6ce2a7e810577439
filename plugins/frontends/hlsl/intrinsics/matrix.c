/* Linear algebra. A row of an HLSL matrix is a column of its IR value, which is therefore its
 * transpose: so the operands of each product change places. */

#include "table.h"

/* An operand of mul(), as a matrix: a vector is a row on the left, and a column on the right. */
typedef struct
{
  UmberValue value;
  const HlslType *type;
  guint rows;
  guint columns;
} Factor;

static Factor
get_factor (const HlslCall *call,
            guint           side)
{
  const HlslType *type = call->operands[side]->type;
  gboolean is_column = side == 1 && type->kind != HLSL_TYPE_MATRIX;

  return (Factor) { call->arguments[side], type, is_column ? type->columns : type->rows,
                    is_column ? 1 : type->columns };
}

static UmberValue
get_cell (HlslCall     *call,
          const Factor *factor,
          guint         row,
          guint         column)
{
  return lower_component (call->l, factor->value, factor->type, row * factor->columns + column);
}

static UmberValue
multiply_by_cells (HlslCall     *call,
                   const Factor *a,
                   const Factor *b)
{
  UmberValue cells[16] = { 0 };

  for (guint row = 0; row < a->rows; row++)
    for (guint column = 0; column < b->columns; column++)
      for (guint k = 0; k < a->columns; k++)
        {
          UmberValue *sum = &cells[row * b->columns + column];
          UmberValue left = get_cell (call, a, row, k);
          UmberValue product = lower_operator (call->l, HLSL_TOKEN_STAR, left,
                                               get_cell (call, b, k, column));

          *sum = k == 0 ? product : lower_operator (call->l, HLSL_TOKEN_PLUS, *sum, product);
        }
  return lower_from_components (call->l, call->node->type, cells);
}

static UmberValue
lower_mul (HlslCall *call)
{
  Factor a = get_factor (call, 0), b = get_factor (call, 1);

  if (a.rows == 1 && b.columns == 1)
    return lower_dot_product (call->l, a.value, b.value);
  if (!hlsl_is_float (a.type->scalar) || a.columns == 1)
    return multiply_by_cells (call, &a, &b);

  if (a.rows == 1)
    return umber_build_matrix_times_vector (call->b, b.value, a.value);
  if (b.columns == 1)
    return umber_build_vector_times_matrix (call->b, b.value, a.value);
  return umber_build_matrix_times_matrix (call->b, b.value, a.value);
}

static UmberValue
lower_transpose (HlslCall *call)
{
  return lower_transposed (call->l, call->arguments[0], call->operands[0]->type);
}

static UmberValue
lower_determinant (HlslCall *call)
{
  return hlsl_is_grid (call->operands[0]->type)
           ? umber_build_determinant (call->b, call->arguments[0])
           : call->arguments[0];
}

const HlslIntrinsic hlsl_matrix_intrinsics[] = {
  { "mul", lower_mul, .flags = PURE, .rule = HLSL_RULE_MUL },
  { "transpose", lower_transpose, .flags = PURE, .rule = HLSL_RULE_TRANSPOSE },
  { "determinant", lower_determinant, .flags = PURE, .rule = HLSL_RULE_DETERMINANT },
  { NULL },
};
