/* The ops on matrices in terms of vectors, and those across a vector's lanes in terms of scalars.
 * Each sum starts at its first term and rounds at every step. */

#pragma once

#include "rewriter.h"

/* The columns of a matrix or the lanes of a vector. A scalar is its own only lane. */
typedef struct
{
  UmberValue items[4];
  guint length;
} Parts;

Parts parts_of_value (Rewriter *self, UmberValue value);
UmberValue parts_join (Rewriter *self, UmberType type, const Parts *parts);

/* @matrix and the result are columns. */
Parts parts_transpose (Rewriter *self, const Parts *matrix);

static inline gboolean
is_matrix_op (UmberOp op)
{
  return op >= UMBER_OP_MATRIX_TIMES_SCALAR && op <= UMBER_OP_INVERSE;
}

static inline gboolean
is_vector_op (UmberOp op)
{
  return (op >= UMBER_OP_SHUFFLE && op <= UMBER_OP_INSERT_LANE) || op == UMBER_OP_ANY ||
         op == UMBER_OP_ALL || (op >= UMBER_OP_VECTOR_TIMES_SCALAR && op <= UMBER_OP_REFRACT);
}

/* The parts of what such an op gives; or all of it as one part. A matrix among the operands may be
 * an array of its columns. */
Parts matrix_op_expand (Rewriter *self, UmberOp op, const UmberValue *operands);
Parts vector_op_expand (Rewriter *self, UmberOp op, const UmberValue *operands, guint n_operands);
