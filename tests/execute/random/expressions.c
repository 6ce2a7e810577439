/* Expressions of a given type. A maker gives NULL where it cannot serve, and another is tried. */

#include "generator.h"

#include <string.h>

static Node *
make_implicit (Generator  *g,
               const Type *type,
               Node       *operand)
{
  return operand->type == type ? operand : NEW (g, CONVERT, type, NULL, POSTFIX, operand);
}

Node *
make_number (Generator  *g,
             const Type *type,
             Number      number)
{
  return make_implicit (g, type, literal_new (g->tree, SCALAR_OF (type), number, TRUE));
}

static Node *
operate (Generator       *g,
         const Operation *operation,
         const Type      *common,
         Node *const     *operands)
{
  const Type *type = operation->result == SAME ? common : with_scalar (common, operation->result);
  Node *node = node_new (g->tree, NODE_OPERATION, type, operation->format, operation->precedence,
                         operands, strlen (operation->operands));

  node->operation = operation;
  return node;
}

Node *
apply (Generator  *g,
       const char *format,
       Node       *a,
       Node       *b)
{
  return operate (g, operation_find (format), a->type, (Node *[3]) { a, b });
}

/* Conversions */

/* An expression of type @from, which mostly keeps its meaning as a @to. */
static Node *
make_convertible (Generator  *g,
                  const Type *from,
                  Scalar      to,
                  int         depth)
{
  Node *node = make_expression (g, from, depth);

  if (IS_IN (SCALAR_OF (from), INTEGERS) && IS_IN (to, FLOATS))
    return apply (g, chance (g, 50) ? "$ % #" : "$ & #", node, make_number (g, from, 7));
  if (IS_IN (SCALAR_OF (from), FLOATS) && IS_IN (to, UNSIGNED))
    return apply (g, "abs(@)", node, NULL);
  return node;
}

/* Has the shape of @type and one of @scalars, or with @may_splat perhaps one lane. */
static Node *
make_operand (Generator  *g,
              const Type *type,
              guint       scalars,
              gboolean    may_splat,
              int         depth)
{
  Scalar scalar = SCALAR_OF (type), other = chance (g, 20) ? any_scalar (g, scalars) : scalar;
  const Type *from;

  if ((may_splat || type->shape == SHAPE_SCALAR) && chance (g, 20))
    return make_number (g, type, any_number (g, scalar));
  from = may_splat && chance (g, 15) ? scalar_type (other) : with_scalar (type, other);
  return make_implicit (g, type, make_convertible (g, from, scalar, depth));
}

Node *
make_converted (Generator  *g,
                const Type *type,
                int         depth)
{
  if (!IS_NUMERIC (type))
    return make_expression (g, type, depth);
  if (type->shape <= SHAPE_VECTOR && type->size < 4 && chance (g, 4))
    return make_implicit (g, type,
                          make_expression (g, numeric_type (SCALAR_OF (type), 0, 4), depth));
  return make_operand (g, type, SCALARS, TRUE, depth);
}

Node *
make_condition (Generator *g,
                int        depth)
{
  /* The lowest bits of an integer are true about as often as false, and the id parts the lanes. */
  if (chance (g, 35))
    {
      const Type *type = scalar_type (chance (g, 60) ? UINT : any_scalar (g, INTEGERS));
      Node *bits = make_expression (g, type, depth - 1);

      if (g->id != NULL && SCALAR_OF (type) == UINT)
        bits = apply (g, "$ + #", bits, name_variable (g, g->id));
      return make_implicit (g, scalar_type (BOOL),
                            apply (g, "$ & #", bits, make_number (g, type, 1 + below (g, 3))));
    }
  return make_expression (g, scalar_type (BOOL), MAX (depth, 1));
}

static Node *
make_cast (Generator  *g,
           const Type *type,
           int         depth)
{
  const char *name = spell_type (g, type);
  const Type *from = any_type (g);
  gboolean is_flat = !IS_NUMERIC (from) || !IS_NUMERIC (type);
  const Variable *variable;
  Node *operand;

  /* A struct or an array casts to what has no more scalars, in their order. */
  if (is_flat && from->size >= type->size && from != type && chance (g, 35))
    return NEW (g, CONVERT, type, TEXT (g, "(%s)$", name), PREFIX,
                make_expression (g, from, depth - 1));

  /* At the bottom of an expression, only a variable's own type keeps it from being a constant. */
  variable = depth <= 1 ? choose_variable (g, NULL, FALSE) : NULL;
  from = scalar_type (variable != NULL ? variable->type->scalars[below (g, variable->type->size)]
                                       : any_scalar (g, SCALARS));
  if (IS_NUMERIC (type) && chance (g, 75))
    from = with_scalar (type, SCALAR_OF (from));
  operand = make_convertible (g, from, IS_NUMERIC (type) ? SCALAR_OF (type) : FLOAT, depth - 1);
  return from->size == type->size && IS_NUMERIC (type) && chance (g, 50)
           ? NEW (g, CONVERT, type, TEXT (g, "%s(@)", name), POSTFIX, operand)
           : NEW (g, CONVERT, type, TEXT (g, "(%s)$", name), PREFIX, operand);
}

static Node *
construct (Generator   *g,
           const Type  *type,
           Node *const *operands,
           guint        n_operands)
{
  return node_new (g->tree, NODE_CONVERT, type,
                   TEXT (g, "%s(%s)", spell_type (g, type), spell_list (g, n_operands, ", ")),
                   POSTFIX, operands, n_operands);
}

static Node *
make_constructor (Generator  *g,
                  const Type *type,
                  int         depth)
{
  Node *operands[MAX_SCALARS];
  guint n = 0;

  if (!IS_NUMERIC (type) || type->size == 1)
    return NULL;

  for (guint left = type->size; left > 0; left -= operands[n++]->type->size)
    {
      guint size = 1 + below (g, MIN (left, 3));

      operands[n] = make_operand (g, numeric_type (SCALAR_OF (type), 0, size > 1 ? size : 0),
                                  SCALARS, FALSE, depth - 1 - (type->size > 4));
    }
  return construct (g, type, operands, n);
}

Node *
make_initializer (Generator  *g,
                  const Type *type,
                  int         depth)
{
  Node *operands[MAX_PARTS], *node;

  if (type->n_parts == 0 || chance (g, IS_NUMERIC (type) ? 90 : 35))
    return make_converted (g, type, depth);

  for (guint i = 0; i < type->n_parts; i++)
    operands[i] = IS_NUMERIC (type->parts[i])
                    ? make_operand (g, type->parts[i], SCALARS, FALSE, depth - 2)
                    : make_initializer (g, type->parts[i], depth - 1);
  node = node_new (g->tree, NODE_CONVERT, type,
                   TEXT (g, "{ %s }", spell_list (g, type->n_parts, ", ")), POSTFIX, operands,
                   type->n_parts);
  node->is_implicit = TRUE;
  return node;
}

/* Leaves */

static Node *
make_constant (Generator  *g,
               const Type *type,
               int         depth)
{
  Node *lanes[MAX_SCALARS] = { NULL };

  if (!IS_NUMERIC (type))
    return NEW (g, CONVERT, type, TEXT (g, "(%s)$", spell_type (g, type)), PREFIX,
                literal_new (g->tree, INT, below (g, 4), TRUE));

  for (guint i = 0; i < type->size; i++)
    lanes[i] = literal_new (g->tree, SCALAR_OF (type), any_number (g, SCALAR_OF (type)),
                            type->columns > 0);
  return type->shape == SHAPE_SCALAR ? lanes[0] : construct (g, type, lanes, type->size);
}

static Node *
make_read (Generator  *g,
           const Type *type,
           int         depth)
{
  Variable *variable = choose_variable (g, type, FALSE);

  return variable != NULL ? make_place (g, variable, type, FALSE, depth) : NULL;
}

Node *
make_index (Generator *g,
            guint      limit,
            int        depth)
{
  const Type *type = scalar_type (limit & (limit - 1) ? UINT : any_scalar (g, WORDS));
  Node *index;

  for (guint i = g->n_variables; i-- > 0;)
    if (g->variables[i].limit > 0 && g->variables[i].limit <= limit && chance (g, 75))
      return name_variable (g, &g->variables[i]);

  index = make_expression (g, type, depth - 1);
  if (SCALAR_OF (type) == INT)
    return apply (g, "$ & #", index, make_number (g, type, limit - 1));
  if (chance (g, 15))
    return apply (g, "min(@, @)", index, make_number (g, type, limit - 1));
  return apply (g, "$ % #", index, make_number (g, type, limit));
}

/* Operations */

static Node *
make_divisor (Generator  *g,
              const Type *type,
              int         depth)
{
  if (IS_IN (SCALAR_OF (type), FLOATS))
    return make_number (g, type, FLOAT_ONE / 2 << below (g, 4));
  if (chance (g, 50))
    return make_number (g, type, ONE_OF (g, int, 1, 2, 3, 4, 5, 7, 8, 16, 100));
  return apply (g, "$ | #", make_expression (g, type, depth), make_number (g, type, 1));
}

/* Those that are converted to @scalar when they meet it. Unlike in C, an unsigned one makes even a
 * wider one unsigned. */
guint
get_lesser_scalars (Scalar scalar)
{
  return ((2u << scalar) - 1) & (IS_IN (scalar, SIGNED) ? ~UNSIGNED : SCALARS);
}

Node *
make_argument (Generator  *g,
               char        letter,
               const Type *type,
               int         depth)
{
  gboolean was_pure = g->is_pure;
  Node *node;

  if (letter == 'v')
    return make_operand (g, type, get_lesser_scalars (SCALAR_OF (type)), TRUE, depth);
  if (letter == 'd')
    return make_divisor (g, type, depth);

  g->is_pure |= letter == 'm';
  node = make_expression (g, letter == 'c' ? with_scalar (type, BOOL) : type, depth);
  g->is_pure = was_pure;
  return node;
}

/* The operators, and most of all the first three, are likelier than the intrinsics. */
static Node *
make_operation (Generator  *g,
                const Type *type,
                int         depth)
{
  const Operation *operation;
  const char *letters;
  Node *operands[3] = { NULL };
  const Type *common;
  guint n, exact;

  if (!IS_NUMERIC (type))
    return NULL;

  do
    operation =
      &operations[below (g, ONE_OF (g, guint, 3, N_OPERATORS, n_operations, n_operations))];
  while (operation->result == SAME ? !IS_IN (SCALAR_OF (type), operation->accepted)
                                   : operation->result != SCALAR_OF (type));

  common = operation->result == SAME ? type
                                     : with_scalar (type, any_scalar (g, operation->accepted));
  letters = operation->operands;
  n = strlen (letters);
  /* One operand settles the type. */
  exact = letters[0] == 'x' || letters[0] == 'm' ? n : n - 1 - below (g, 2);
  for (guint i = 0; i < n; i++)
    operands[i] = make_argument (g, i == exact ? 'x' : letters[i], common, depth - 1);

  /* Operands meet from the left, and a bool and a bare number would meet in 32 bits. */
  if (n == 3 && exact == 2 && letters[0] == 'v' && scalar_infos[SCALAR_OF (common)].bits == 16 &&
      operands[0]->is_implicit && operands[1]->is_implicit)
    return operate (g, operation, common, (Node *[]) { operands[2], operands[1], operands[0] });
  return operate (g, operation, common, operands);
}

static Node *
make_transpose (Generator  *g,
                const Type *type,
                int         depth)
{
  Node *node;

  if (type->shape != SHAPE_MATRIX)
    return NULL;

  node = NEW (g, PICK, type, "transpose(@)", POSTFIX,
              make_expression (g, numeric_type (SCALAR_OF (type), type->columns, type->rows),
                               depth - 1));
  for (guint i = 0; i < type->size; i++)
    node->lanes[i] = i % type->columns * type->rows + i / type->columns;
  return node;
}

static Node *
make_product (Generator  *g,
              const Type *type,
              int         depth)
{
  Scalar scalar = SCALAR_OF (type);
  guint n_terms = 2 + below (g, 2);
  const char *format = type->size == 1 && chance (g, 70) ? "dot(@, @)" : "mul(@, @)";
  const Type *left = numeric_type (scalar, type->rows, n_terms);
  const Type *right = type->columns > 0 ? numeric_type (scalar, n_terms, type->columns) : left;
  Node *first;

  if (!IS_NUMERIC (type) || scalar == BOOL || type->size > 6 ||
      type->rows == 1 || type->columns == 1)
    return NULL;

  if (type->shape == SHAPE_VECTOR && chance (g, 50))
    {
      right = left;
      left = numeric_type (scalar, type->columns, n_terms);
    }
  first = make_expression (g, left, depth - 2);
  return NEW (g, PRODUCT, type, format, POSTFIX, first, make_expression (g, right, depth - 2));
}

static Node *
make_vote (Generator  *g,
           const Type *type,
           int         depth)
{
  gboolean is_any = chance (g, 50);
  Scalar scalar = chance (g, 70) ? BOOL : any_scalar (g, SCALARS);
  guint n_lanes = 2 + below (g, 2);
  Node *node;

  if (type != scalar_type (BOOL))
    return NULL;

  node = NEW (g, VOTE, type, is_any ? "any(@)" : "all(@)", POSTFIX,
              make_expression (g, numeric_type (scalar, 0, n_lanes), depth - 1));
  node->number = is_any;
  return node;
}

/* A part of what is no variable. */
static Node *
make_selection (Generator  *g,
                const Type *type,
                int         depth)
{
  const Type *whole = any_type (g);

  if (whole == type || !type_contains (whole, type, FALSE))
    return NULL;
  return narrow (g, make_expression (g, whole, depth - 1), type, FALSE, depth - 1);
}

Node *
make_expression (Generator  *g,
                 const Type *type,
                 int         depth)
{
  static const struct { Maker *make; guint percent; } makers[] = {
    { make_operation, 36 },  { make_read, 12 },   { make_any_call, 12 }, { make_cast, 6 },
    { make_constructor, 6 }, { make_choice, 4 },  { make_lazy, 8 },      { make_assignment, 4 },
    { make_selection, 4 },   { make_product, 2 }, { make_transpose, 2 }, { make_vote, 3 },
    { make_comma, 1 },
  };
  Node *node = NULL;

  while (depth > 0 && node == NULL)
    {
      guint i = 0;

      for (guint roll = below (g, 100); roll >= makers[i].percent; i++)
        roll -= makers[i].percent;
      node = makers[i].make (g, type, depth);
    }

  if (node == NULL && chance (g, 92))
    node = make_read (g, type, depth);
  if (node == NULL && depth > -2 && chance (g, 80))
    node = make_cast (g, type, depth);
  return node != NULL ? node : make_constant (g, type, depth);
}
