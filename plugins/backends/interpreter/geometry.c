/* The ops on whole vectors and matrices, by their textbook formulas. Each step is an op of the table
 * and rounds as that does, and sums start at the first lane. */

#include "steps.h"

#define ADD(a, b) calculate (UMBER_OP_FADD, base, (a), (b))
#define SUBTRACT(a, b) calculate (UMBER_OP_FSUB, base, (a), (b))
#define MULTIPLY(a, b) calculate (UMBER_OP_FMUL, base, (a), (b))
#define DIVIDE(a, b) calculate (UMBER_OP_FDIV, base, (a), (b))
#define ROOT(a) convert (UMBER_OP_SQRT, base, base, (a))

/* The lanes of @a are @step cells apart. */
static Cell
dot (UmberBase   base,
     const Cell *a,
     gsize       step,
     const Cell *b,
     guint       n_lanes)
{
  Cell sum = MULTIPLY (a[0], b[0]);

  for (guint i = 1; i < n_lanes; i++)
    sum = ADD (sum, MULTIPLY (a[i * step], b[i]));
  return sum;
}

static Cell
length (UmberBase   base,
        const Cell *a,
        guint       n_lanes)
{
  return n_lanes == 1 ? convert (UMBER_OP_FABS, base, base, *a) : ROOT (dot (base, a, 1, a, n_lanes));
}

void
run_scale (Lane       *lane,
           const Node *node)
{
  UmberBase base = node->shape->info->base;

  for (guint i = 0; i < node->shape->n_cells; i++)
    result_of (lane, node)[i] = MULTIPLY (operand_of (lane, node, 0)[i], *operand_of (lane, node, 1));
}

void
run_dot (Lane       *lane,
         const Node *node)
{
  *result_of (lane, node) = dot (node->shape->info->base, operand_of (lane, node, 0), 1,
                                 operand_of (lane, node, 1), operand_type (node, 0)->length);
}

void
run_cross (Lane       *lane,
           const Node *node)
{
  UmberBase base = node->shape->info->base;
  const Cell *a = operand_of (lane, node, 0), *b = operand_of (lane, node, 1);

  for (guint i = 0; i < 3; i++)
    result_of (lane, node)[i] = SUBTRACT (MULTIPLY (a[(i + 1) % 3], b[(i + 2) % 3]),
                                          MULTIPLY (a[(i + 2) % 3], b[(i + 1) % 3]));
}

void
run_length (Lane       *lane,
            const Node *node)
{
  *result_of (lane, node) =
    length (node->shape->info->base, operand_of (lane, node, 0), operand_type (node, 0)->length);
}

void
run_distance (Lane       *lane,
              const Node *node)
{
  UmberBase base = node->shape->info->base;
  guint n_lanes = operand_type (node, 0)->length;
  Cell difference[4] = { { 0 } };

  for (guint i = 0; i < n_lanes; i++)
    difference[i] = SUBTRACT (operand_of (lane, node, 0)[i], operand_of (lane, node, 1)[i]);
  *result_of (lane, node) = length (base, difference, n_lanes);
}

void
run_normalize (Lane       *lane,
               const Node *node)
{
  UmberBase base = node->shape->info->base;
  const Cell *a = operand_of (lane, node, 0);
  Cell divisor = length (base, a, node->shape->length);

  for (guint i = 0; i < node->shape->length; i++)
    result_of (lane, node)[i] = DIVIDE (a[i], divisor);
}

void
run_reflect (Lane       *lane,
             const Node *node)
{
  UmberBase base = node->shape->info->base;
  const Cell *incident = operand_of (lane, node, 0), *normal = operand_of (lane, node, 1);
  Cell along = MULTIPLY (number (base, 2), dot (base, normal, 1, incident, node->shape->length));

  for (guint i = 0; i < node->shape->length; i++)
    result_of (lane, node)[i] = SUBTRACT (incident[i], MULTIPLY (along, normal[i]));
}

void
run_refract (Lane       *lane,
             const Node *node)
{
  UmberBase base = node->shape->info->base;
  const Cell *incident = operand_of (lane, node, 0), *normal = operand_of (lane, node, 1);
  Cell eta = *operand_of (lane, node, 2), zero = number (base, 0), one = number (base, 1);
  Cell cosine = dot (base, normal, 1, incident, node->shape->length);
  Cell k = SUBTRACT (one, MULTIPLY (MULTIPLY (eta, eta), SUBTRACT (one, MULTIPLY (cosine, cosine))));
  Cell along = ADD (MULTIPLY (eta, cosine), ROOT (k));
  Cell is_reflected = compare (UMBER_OP_FLT, base, k, zero);

  for (guint i = 0; i < node->shape->length; i++)
    result_of (lane, node)[i] =
      is_reflected.bits ? depend_on (zero, is_reflected)
                        : SUBTRACT (MULTIPLY (eta, incident[i]), MULTIPLY (along, normal[i]));
}

/* A vector on the left is a matrix of one row, and one on the right a matrix of one column. */
void
run_matrix_product (Lane       *lane,
                    const Node *node)
{
  const Shape *left = node->operands[0]->shape;
  gsize n_terms = left->length, n_rows = left->element->n_cells;

  for (gsize i = 0; i < node->shape->n_cells; i++)
    result_of (lane, node)[i] = dot (left->info->base, operand_of (lane, node, 0) + i % n_rows, n_rows,
                                     operand_of (lane, node, 1) + i / n_rows * n_terms, n_terms);
}

void
run_transpose (Lane       *lane,
               const Node *node)
{
  guint n_columns = node->shape->length, n_rows = node->shape->element->length;

  for (guint column = 0; column < n_columns; column++)
    for (guint row = 0; row < n_rows; row++)
      result_of (lane, node)[column * n_rows + row] =
        operand_of (lane, node, 0)[row * n_columns + column];
}

/* The determinant of what is left of a matrix without the columns and the rows that have a bit in
 * @columns and @rows. It expands along the first column that is left. */
static Cell
minor_of (const Lane *lane,
          const Node *node,
          guint       columns,
          guint       rows)
{
  UmberBase base = node->shape->info->base;
  guint size = operand_type (node, 0)->length, column = __builtin_ctz (~columns), n_terms = 0;
  Cell sum = number (base, 1);

  for (guint row = 0; row < size; row++)
    if (!(rows & 1u << row))
      {
        Cell term = MULTIPLY (operand_of (lane, node, 0)[column * size + row],
                              minor_of (lane, node, columns | 1u << column, rows | 1u << row));

        sum = n_terms == 0 ? term : n_terms % 2 ? SUBTRACT (sum, term) : ADD (sum, term);
        n_terms++;
      }
  return sum;
}

void
run_determinant (Lane       *lane,
                 const Node *node)
{
  *result_of (lane, node) = minor_of (lane, node, 0, 0);
}

/* A singular matrix has none. */
void
run_inverse (Lane       *lane,
             const Node *node)
{
  UmberBase base = node->shape->info->base;
  guint size = node->shape->length;
  Cell determinant = minor_of (lane, node, 0, 0);

  if (compare (UMBER_OP_FEQ, base, determinant, number (base, 0)).bits)
    determinant.certainty = UNDEFINED;

  for (guint column = 0; column < size; column++)
    for (guint row = 0; row < size; row++)
      {
        Cell cofactor = minor_of (lane, node, 1u << row, 1u << column);

        if ((column + row) % 2 != 0)
          cofactor = convert (UMBER_OP_FNEG, base, base, cofactor);
        result_of (lane, node)[column * size + row] = DIVIDE (cofactor, determinant);
      }
}
