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

/* The determinant of a set of columns and a set of rows, expanded along the first column. The builder
 * shares the minors that come up twice. */
static UmberValue
build_minor (Rewriter    *self,
             const Parts *matrix,
             guint        columns,
             guint        rows)
{
  UmberValue column = matrix->items[__builtin_ctz (columns)], sum = UMBER_NONE;
  guint other_columns = columns & (columns - 1), n_terms = 0;

  for (guint row = 0; row < matrix->length; row++)
    if (rows & 1u << row)
      {
        UmberValue term = umber_build_extract (self->builder, column, row);

        if (other_columns != 0)
          term = rewriter_binary (self, UMBER_OP_FMUL, term,
                                  build_minor (self, matrix, other_columns, rows ^ 1u << row));
        sum = rewriter_accumulate (self, n_terms++ % 2 ? UMBER_OP_FSUB : UMBER_OP_FADD, sum, term);
      }
  return sum;
}

static UmberValue
build_determinant (Rewriter    *self,
                   const Parts *matrix)
{
  guint all = (1u << matrix->length) - 1;

  return build_minor (self, matrix, all, all);
}

/* The transposed cofactors, over the determinant. */
static Parts
invert (Rewriter    *self,
        const Parts *matrix)
{
  UmberType column = umber_value_get_type (self->module, matrix->items[0]);
  UmberValue one = umber_constant_from_float (self->module, describe (self, column)->element, 1);
  UmberValue scale = rewriter_binary (self, UMBER_OP_FDIV, one, build_determinant (self, matrix));
  guint all = (1u << matrix->length) - 1;
  Parts inverse = *matrix, cofactors = *matrix;

  for (guint i = 0; i < matrix->length; i++)
    {
      for (guint k = 0; k < matrix->length; k++)
        {
          UmberValue minor = build_minor (self, matrix, all ^ 1u << k, all ^ 1u << i);

          cofactors.items[k] = (i + k) % 2 ? rewriter_unary (self, UMBER_OP_FNEG, minor) : minor;
        }
      inverse.items[i] = rewriter_binary (self, UMBER_OP_VECTOR_TIMES_SCALAR,
                                          parts_join (self, column, &cofactors), scale);
    }
  return inverse;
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

    case UMBER_OP_DETERMINANT:
      return (Parts) { { build_determinant (self, &a) }, 1 };

    default:
      return invert (self, &a);
    }
}
