/* Float arithmetic that is not `precise`, on small integers. Nothing in it rounds, so every legal
 * rewrite gives the same number, though perhaps the other zero. */

#include <math.h>

#include "generator.h"

/* The largest magnitude of a leaf. */
#define LEAF 4

typedef enum
{
  END,
  SAME,
  ELEMENT,
  UNIT,       /* the constant 1 or -1 */
  VECTOR,     /* of the inner length, which is chosen at random */
  LEFT,       /* a matrix with the result's rows, and inner columns */
  RIGHT,      /* a matrix with inner rows, and the result's columns, or lanes */
  SQUARE,
  TRANSPOSED,
} Operand;

enum
{
  SCALARS = 1 << UMBER_KIND_SCALAR,
  VECTORS = 1 << UMBER_KIND_VECTOR,
  MATRICES = 1 << UMBER_KIND_MATRIX,
  BASIC = SCALARS | VECTORS,
};

/* With operands up to x, the result is at most n_terms * x ^ degree. */
static const struct
{
  UmberOp op;
  guint kinds;
  guint n_terms;
  guint degree;
  Operand operands[4];
} forms[] = {
  { UMBER_OP_FNEG, BASIC, 2, 1, { SAME } },
  { UMBER_OP_FABS, BASIC, 2, 1, { SAME } },
  { UMBER_OP_FSIGN, BASIC, 2, 1, { SAME } },
  { UMBER_OP_FSAT, BASIC, 2, 1, { SAME } },
  { UMBER_OP_FLOOR, BASIC, 2, 1, { SAME } },
  { UMBER_OP_FADD, BASIC, 2, 1, { SAME, SAME } },
  { UMBER_OP_FSUB, BASIC, 2, 1, { SAME, SAME } },
  { UMBER_OP_FMUL, BASIC, 1, 2, { SAME, SAME } },
  { UMBER_OP_FDIV, BASIC, 2, 1, { SAME, UNIT } },
  { UMBER_OP_NMIN, BASIC, 2, 1, { SAME, SAME } },
  { UMBER_OP_NMAX, BASIC, 2, 1, { SAME, SAME } },
  { UMBER_OP_STEP, BASIC, 2, 1, { SAME, SAME } },
  { UMBER_OP_FFMA, BASIC, 2, 2, { SAME, SAME, SAME } },
  { UMBER_OP_MIX, BASIC, 3, 2, { SAME, SAME, SAME } },
  { UMBER_OP_REFLECT, BASIC, 9, 3, { SAME, SAME } },
  { UMBER_OP_DOT, SCALARS, 4, 2, { VECTOR, VECTOR } },
  { UMBER_OP_DETERMINANT, SCALARS, 24, 4, { SQUARE } },
  { UMBER_OP_CROSS, VECTORS, 2, 2, { SAME, SAME } },
  { UMBER_OP_VECTOR_TIMES_SCALAR, VECTORS, 1, 2, { SAME, ELEMENT } },
  { UMBER_OP_MATRIX_TIMES_VECTOR, VECTORS, 4, 2, { LEFT, VECTOR } },
  { UMBER_OP_VECTOR_TIMES_MATRIX, VECTORS, 4, 2, { VECTOR, RIGHT } },
  { UMBER_OP_MATRIX_TIMES_SCALAR, MATRICES, 1, 2, { SAME, ELEMENT } },
  { UMBER_OP_MATRIX_TIMES_MATRIX, MATRICES, 4, 2, { LEFT, RIGHT } },
  { UMBER_OP_TRANSPOSE, MATRICES, 2, 1, { TRANSPOSED } },
};

static UmberValue
make_leaf (Generator *g,
           UmberType  type)
{
  const UmberTypeInfo *info = describe (g, type);
  UmberType whole = UMBER_VECTOR (UMBER_BASE_I32, info->length);
  UmberValue parts[4], value;

  if (info->kind == UMBER_KIND_MATRIX || (info->kind == UMBER_KIND_VECTOR && chance (g, 20)))
    {
      for (guint i = 0; i < info->length; i++)
        parts[i] = make_leaf (g, info->element);
      return emit (g, UMBER_OP_CONSTRUCT, type, parts, info->length);
    }
  if (chance (g, 40))
    return integer (g, type, (int) below (g, 4) - 1);

  value = EMIT (g, IAND, make_value (g, whole, 0), integer (g, whole, 2 * LEAF - 1));
  return EMIT_AS (g, SINT_TO_FLOAT, type, EMIT (g, ISUB, value, integer (g, whole, LEAF)));
}

static UmberType
get_operand_type (Generator *g,
                  Operand    operand,
                  UmberType  type,
                  guint      inner)
{
  const UmberTypeInfo *info = describe (g, type);
  guint rows = info->kind == UMBER_KIND_MATRIX ? describe (g, info->element)->length : info->length;

  switch (operand)
    {
    case ELEMENT:
      return UMBER_SCALAR (info->base);
    case VECTOR:
      return UMBER_VECTOR (info->base, inner);
    case LEFT:
      return umber_matrix_type (info->base, inner, rows);
    case RIGHT:
      return umber_matrix_type (info->base, info->length, inner);
    case SQUARE:
      return umber_matrix_type (info->base, inner, inner);
    case TRANSPOSED:
      return umber_matrix_type (info->base, rows, info->length);
    default:
      return type;
    }
}

/* A value whose magnitude, and that of each step toward it, is at most @limit. */
static UmberValue
make_exact (Generator *g,
            UmberType  type,
            double     limit,
            guint      depth)
{
  const UmberTypeInfo *info = describe (g, type);
  guint inner = 2 + below (g, 3), row, n = 0;
  UmberValue operands[3];

  do
    row = below (g, G_N_ELEMENTS (forms));
  while (!(forms[row].kinds & 1u << info->kind) ||
         (forms[row].op == UMBER_OP_CROSS && info->length != 3));

  limit = pow (limit / forms[row].n_terms, 1.0 / forms[row].degree);
  if (depth == 0 || limit < LEAF || chance (g, 15))
    return make_leaf (g, type);

  for (; forms[row].operands[n] != END; n++)
    if (forms[row].operands[n] == UNIT)
      operands[n] = integer (g, type, chance (g, 50) ? 1 : -1);
    else
      operands[n] =
        make_exact (g, get_operand_type (g, forms[row].operands[n], type, inner), limit, depth - 1);
  return emit (g, forms[row].op, UMBER_NONE, operands, n);
}

/* A column of the inverse of a triangular matrix whose determinant is one. */
static UmberValue
make_inverted (Generator *g,
               UmberType  column)
{
  const UmberTypeInfo *info = describe (g, column);
  UmberValue columns[4], lanes[4], matrix;

  for (guint i = 0; i < info->length; i++)
    {
      for (guint k = 0; k < info->length; k++)
        lanes[k] = k < i ? make_leaf (g, info->element) : integer (g, info->element, k == i);
      columns[i] = emit (g, UMBER_OP_CONSTRUCT, column, lanes, info->length);
    }

  matrix = emit (g, UMBER_OP_CONSTRUCT, umber_matrix_type (info->base, info->length, info->length),
                 columns, info->length);
  return EMIT (g, EXTRACT, EMIT (g, INVERSE, matrix), u32 (g, below (g, info->length)));
}

/* These do round. So the result is scaled, and moved to where a last bit will not carry it past an
 * integer. */
static UmberValue
make_with_root (Generator *g,
                UmberType  type)
{
  UmberValue a = make_leaf (g, type), b = make_leaf (g, type), value;

  switch (below (g, 4))
    {
    case 0:
      value = EMIT (g, LENGTH, a);
      break;
    case 1:
      value = EMIT (g, DISTANCE, a, b);
      break;
    case 2:
      value = EMIT (g, NORMALIZE, EMIT (g, FADD, a, umber_constant_from_float (g->module, type, 0.5)));
      break;
    default:
      value = EMIT (g, REFRACT, a, b, make_leaf (g, describe (g, type)->element));
    }

  type = type_of (g, value);
  value = EMIT (g, FMUL, value, integer (g, type, 8));
  return EMIT (g, FADD, value, umber_constant_from_float (g->module, type, 0.37));
}

UmberValue
make_rounded_float (Generator *g)
{
  UmberBase base = ONE_OF (g, UMBER_BASE_F32, UMBER_BASE_F32, UMBER_BASE_F16, UMBER_BASE_F64);
  UmberType type = UMBER_VECTOR (base, 1 + below (g, 4));
  UmberValue value;

  if (base != UMBER_BASE_F16 && chance (g, 15))
    value = make_with_root (g, type);
  else if (describe (g, type)->length > 1 && chance (g, 5))
    value = make_inverted (g, type);
  else if (type == UMBER_VECTOR (UMBER_BASE_F32, 2) && chance (g, 30))
    value = EMIT (g, UNPACK_HALF, EMIT (g, PACK_HALF, make_leaf (g, type)));
  else
    value = make_exact (g, type, base == UMBER_BASE_F16 ? 1 << 11 : 1 << 24, 3);

  type = UMBER_VECTOR (UMBER_BASE_I32, umber_value_describe_type (g->module, value)->length);
  return EMIT_AS (g, FLOAT_TO_SINT, type, value);
}
