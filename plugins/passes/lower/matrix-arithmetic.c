/* The ops on matrices, in terms of their columns. */

#include "arithmetic.h"

Parts
parts_transpose (Rewriter    *self,
                 const Parts *matrix)
{
  const UmberTypeInfo *column = describe_value (self, matrix->items[0]);
  Parts rows = { .length = column->length };

  for (guint row = 0; row < rows.length; row++)
    {
      Parts lanes = { .length = matrix->length };

      for (guint i = 0; i < lanes.length; i++)
        lanes.items[i] = umber_build_extract (self->builder, matrix->items[i], row);
      rows.items[row] = parts_join (self, UMBER_VECTOR (column->base, lanes.length), &lanes);
    }
  return rows;
}

static UmberValue
transform (Rewriter    *self,
           const Parts *matrix,
           UmberValue   vector)
{
  UmberValue sum = UMBER_NONE;

  for (guint i = 0; i < matrix->length; i++)
    {
      UmberValue lane = umber_build_extract (self->builder, vector, i);
      UmberValue term = rewriter_binary (self, UMBER_OP_VECTOR_TIMES_SCALAR, matrix->items[i], lane);

      sum = rewriter_accumulate (self, UMBER_OP_FADD, sum, term);
    }
  return sum;
}

/* The determinant of the columns from @column on, in the set of @rows, expanded along the first of
 * those. The builder shares the minors that come up twice. */
static UmberValue
build_minor (Rewriter    *self,
             const Parts *matrix,
             guint        column,
             guint        rows)
{
  UmberValue sum = UMBER_NONE;
  guint n_terms = 0;

  for (guint row = 0; row < matrix->length; row++)
    if (rows & 1u << row)
      {
        UmberValue term = umber_build_extract (self->builder, matrix->items[column], row);

        if (column + 1 < matrix->length)
          term = rewriter_binary (self, UMBER_OP_FMUL, term,
                                  build_minor (self, matrix, column + 1, rows & ~(1u << row)));
        sum = rewriter_accumulate (self, n_terms++ % 2 ? UMBER_OP_FSUB : UMBER_OP_FADD, sum, term);
      }
  return sum;
}

Parts
matrix_op_expand (Rewriter         *self,
                  UmberOp           op,
                  const UmberValue *operands)
{
  Parts a = parts_of_value (self, operands[op == UMBER_OP_VECTOR_TIMES_MATRIX]), b;

  switch (op)
    {
    case UMBER_OP_MATRIX_TIMES_SCALAR:
      for (guint i = 0; i < a.length; i++)
        a.items[i] = rewriter_binary (self, UMBER_OP_VECTOR_TIMES_SCALAR, a.items[i], operands[1]);
      return a;

    case UMBER_OP_VECTOR_TIMES_MATRIX:
      for (guint i = 0; i < a.length; i++)
        a.items[i] = rewriter_binary (self, UMBER_OP_DOT, operands[0], a.items[i]);
      return a;

    case UMBER_OP_MATRIX_TIMES_VECTOR:
      return (Parts) { { transform (self, &a, operands[1]) }, 1 };

    case UMBER_OP_MATRIX_TIMES_MATRIX:
      b = parts_of_value (self, operands[1]);
      for (guint i = 0; i < b.length; i++)
        b.items[i] = transform (self, &a, b.items[i]);
      return b;

    case UMBER_OP_TRANSPOSE:
      return parts_transpose (self, &a);

    default:
      return (Parts) { { build_minor (self, &a, 0, (1u << a.length) - 1) }, 1 };
    }
}
