/* Expressions of a given type. A maker gives NULL where it cannot serve, and another is tried. */

#include "generator.h"

#include <string.h>

typedef Node *Maker (Generator *g, const Type *type, int depth);

static Node *
make_implicit (Generator  *g,
               const Type *type,
               Node       *operand)
{
  return operand->type == type ? operand : NEW (g, CONVERT, type, NULL, POSTFIX, operand);
}

static Node *
make_number (Generator  *g,
             const Type *type,
             Number      number)
{
  return make_implicit (g, type, literal_new (g->tree, SCALAR_OF (type), number, TRUE));
}

Node *
apply (Generator  *g,
       const char *format,
       Node       *a,
       Node       *b)
{
  const Operation *operation = operation_find (format);
  const Type *type = operation->result != N_SCALARS ? with_scalar (a->type, operation->result) : a->type;
  Node *node = node_new (g->tree, NODE_OPERATION, type, format, operation->precedence,
                         (Node *[]) { a, b }, strlen (operation->operands));

  node->operation = operation;
  return node;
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

  if ((may_splat || type->shape == SHAPE_SCALAR) && chance (g, 20))
    return make_number (g, type, any_number (g, scalar));
  return make_implicit (g, type,
                        make_convertible (g, may_splat && chance (g, 15) ? scalar_type (other) : with_scalar (type, other),
                                          scalar, depth));
}

Node *
make_converted (Generator  *g,
                const Type *type,
                int         depth)
{
  if (!IS_NUMERIC (type))
    return make_expression (g, type, depth);
  if (type->shape <= SHAPE_VECTOR && type->size < 4 && chance (g, 4))
    return make_implicit (g, type, make_expression (g, numeric_type (SCALAR_OF (type), 0, 4), depth));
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
    return NEW (g, CONVERT, type, TEXT (g, "(%s)$", name), PREFIX, make_expression (g, from, depth - 1));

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

      operands[n] = make_operand (g, numeric_type (SCALAR_OF (type), 0, size > 1 ? size : 0), SCALARS,
                                  FALSE, depth - 1 - (type->size > 4));
    }
  return node_new (g->tree, NODE_CONVERT, type,
                   TEXT (g, "%s(%s)", spell_type (g, type), spell_list (g, n, ", ")), POSTFIX, operands, n);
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
    operands[i] = IS_NUMERIC (type->parts[i]) ? make_operand (g, type->parts[i], SCALARS, FALSE, depth - 2)
                                              : make_initializer (g, type->parts[i], depth - 1);
  node = node_new (g->tree, NODE_CONVERT, type, TEXT (g, "{ %s }", spell_list (g, type->n_parts, ", ")),
                   POSTFIX, operands, type->n_parts);
  node->is_implicit = TRUE;
  return node;
}

/* Leaves */

static Node *
make_constant (Generator  *g,
               const Type *type,
               int         depth)
{
  Node *lanes[MAX_SCALARS];

  if (!IS_NUMERIC (type))
    return NEW (g, CONVERT, type, TEXT (g, "(%s)$", spell_type (g, type)), PREFIX,
                literal_new (g->tree, INT, below (g, 4), TRUE));

  for (guint i = 0; i < type->size; i++)
    lanes[i] = literal_new (g->tree, SCALAR_OF (type), any_number (g, SCALAR_OF (type)), type->columns > 0);
  if (type->shape == SHAPE_SCALAR)
    return lanes[0];
  return node_new (g->tree, NODE_CONVERT, type,
                   TEXT (g, "%s(%s)", spell_type (g, type), spell_list (g, type->size, ", ")), POSTFIX,
                   lanes, type->size);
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
  const Type *type = scalar_type (limit & (limit - 1) ? UINT : any_scalar (g, 1 << INT | 1 << UINT));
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

/* Those that meet @scalar in its own type. How an unsigned one meets a wider signed one is left out. */
static guint
get_lesser_scalars (Scalar scalar)
{
  return ((2u << scalar) - 1) & (IS_IN (scalar, SIGNED) ? ~UNSIGNED : SCALARS);
}

static Node *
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

/* The operators, which come first in the table, are the more likely. */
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
    operation = &operations[below (g, ONE_OF (g, guint, 3, 19, n_operations, n_operations))];
  while (operation->result == N_SCALARS ? !IS_IN (SCALAR_OF (type), operation->accepted)
                                        : operation->result != SCALAR_OF (type));

  common = operation->result == N_SCALARS ? type : with_scalar (type, any_scalar (g, operation->accepted));
  letters = operation->operands;
  n = strlen (letters);
  /* One operand settles the type. */
  exact = letters[0] == 'x' || letters[0] == 'm' ? n : n - 1 - below (g, 2);
  for (guint i = 0; i < n; i++)
    operands[i] = make_argument (g, i == exact ? 'x' : letters[i], common, depth - 1);

  operands[0] = node_new (g->tree, NODE_OPERATION, type, operation->format, operation->precedence, operands, n);
  operands[0]->operation = operation;
  return operands[0];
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
              make_expression (g, numeric_type (SCALAR_OF (type), type->columns, type->rows), depth - 1));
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
  const Type *right = numeric_type (scalar, type->columns > 0 ? n_terms : 0, type->columns > 0 ? type->columns : n_terms);
  Node *first;

  if (!IS_NUMERIC (type) || scalar == BOOL || type->size > 6 || type->rows == 1 || type->columns == 1)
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

/* Sequence points */

/* Makes an operand that is sequenced after all that was made since @before was in force. */
static Node *
make_later (Generator  *g,
            Accesses    before,
            const Type *type,
            int         depth)
{
  Accesses since = g->unsequenced;
  Node *node = NULL;

  g->unsequenced = before;
  if (chance (g, 25))
    node = make_assignment (g, type, depth);
  if (node == NULL)
    node = make_expression (g, type, depth + (type == scalar_type (BOOL) && chance (g, 40)));
  g->unsequenced.read |= since.read;
  g->unsequenced.written |= since.written;
  return node;
}

static Node *
make_lazy (Generator  *g,
           const Type *type,
           int         depth)
{
  Accesses before = g->unsequenced;
  gboolean is_or = chance (g, 50);
  Node *node;

  if (type != scalar_type (BOOL))
    return NULL;

  node = make_condition (g, depth - 1);
  node = NEW (g, LAZY, type, is_or ? "$ || #" : "$ && #", is_or ? LOGICAL_OR : LOGICAL_AND, node,
              make_later (g, before, type, depth - 1));
  node->number = is_or;
  return node;
}

static Node *
make_choice (Generator  *g,
             const Type *type,
             int         depth)
{
  Accesses before = g->unsequenced;
  Node *condition, *first;

  if (type->shape == SHAPE_ARRAY)
    return NULL;

  condition = make_condition (g, depth - 1);
  first = make_later (g, before, type, depth - 1);
  return NEW (g, CHOICE, type, "# ? @ : $", CONDITIONAL, condition, first,
              make_later (g, before, type, depth - 1));
}

static Node *
make_comma (Generator  *g,
            const Type *type,
            int         depth)
{
  Accesses before = g->unsequenced;
  Node *first = make_assignment (g, NULL, depth - 1);

  return first != NULL ? NEW (g, SEQUENCE, type, "$, #", COMMA, first, make_later (g, before, type, depth - 1))
                       : NULL;
}

/* Side effects */

Node *
increment (Generator *g,
           Node      *place,
           gboolean   is_up,
           gboolean   is_postfix)
{
  const Type *type = place->type;
  Node *node = NEW (g, ASSIGN, type, TEXT (g, is_postfix ? "$%s" : "%s$", is_up ? "++" : "--"),
                    is_postfix ? POSTFIX : PREFIX, place,
                    make_number (g, type, number_convert (1, INT, SCALAR_OF (type))));

  node->kind = is_postfix ? NODE_EXCHANGE : NODE_ASSIGN;
  node->operation = operation_find (is_up ? "$ + #" : "$ - #");
  return node;
}

static Node *
make_compound (Generator *g,
               Node      *place,
               int        depth)
{
  const Type *type = place->type;
  Scalar scalar = SCALAR_OF (type), wider = any_scalar (g, IS_IN (scalar, FLOATS) ? FLOATS : INTEGERS);
  const Operation *operation;
  Node *node;

  do
    operation = &operations[below (g, chance (g, 40) ? 2 : N_COMPOUND_OPERATIONS)];
  while (!IS_IN (scalar, operation->accepted));

  if (operation->precedence != SHIFT && IS_IN (scalar, get_lesser_scalars (wider)) && wider != scalar &&
      operation->operands[1] == 'v' && chance (g, 30))
    node = make_expression (g, with_scalar (type, wider), depth);
  else
    node = make_argument (g, operation->operands[1], type, depth);

  node = NEW (g, ASSIGN, type, TEXT (g, "# %.*s= $", (int) strlen (operation->format) - 4, operation->format + 2),
              ASSIGNMENT, place, node);
  node->operation = operation;
  return node;
}

Node *
make_assignment (Generator  *g,
                 const Type *type,
                 int         depth)
{
  Variable *variable = choose_variable (g, type, TRUE);
  gboolean is_up = chance (g, 60);
  Node *node;

  if (variable == NULL)
    return NULL;

  node = make_place (g, variable, type, TRUE, depth - 1);
  if (!IS_NUMERIC (node->type) || SCALAR_OF (node->type) == BOOL || chance (g, 40))
    node = NEW (g, ASSIGN, node->type, "# = $", ASSIGNMENT, node, make_converted (g, node->type, depth - 1));
  else if (chance (g, type != NULL ? 50 : 15))
    node = increment (g, node, is_up, chance (g, 50));
  else
    node = make_compound (g, node, depth - 1);
  note_accesses (g, (Accesses) { .written = get_bit (g, variable) });
  return node;
}

/* What is passed out is apart from the rest of that kind, and from all that the callee touches. */
Node *
make_call (Generator *g,
           Callee    *callee,
           int        depth)
{
  const Function *function = callee->function;
  Accesses accesses = callee->accesses;
  Node *arguments[MAX_PARAMETERS], *node;

  if ((accesses.read & g->unsequenced.written) || (accesses.written != 0 && g->is_pure) ||
      (accesses.written & (g->unsequenced.read | g->unsequenced.written)))
    return NULL;

  note_accesses (g, (Accesses) { accesses.read | accesses.written });
  for (guint i = 0; i < function->n_parameters; i++)
    if (function->parameters[i].passing & PASS_OUT)
      {
        const Type *type = function->parameters[i].type;
        Variable *variable;

        if (!callee->takes_exact_types && IS_NUMERIC (type) && IS_IN (SCALAR_OF (type), INTEGERS) &&
            chance (g, 15))
          type = with_scalar (type, any_scalar (g, INTEGERS));
        if ((variable = choose_variable (g, type, TRUE)) == NULL)
          return NULL;
        arguments[i] = make_place (g, variable, type, TRUE, depth - 1);
        accesses.written |= get_bit (g, variable);
      }

  for (guint i = 0; i < function->n_parameters; i++)
    if (function->parameters[i].passing == PASS_IN)
      arguments[i] = (callee->takes_exact_types ? make_expression : make_converted) (
        g, function->parameters[i].type, depth - 1);

  note_accesses (g, accesses);
  node = node_new (g->tree, NODE_CALL, function->result, callee->call, POSTFIX, arguments,
                   function->n_parameters);
  node->function = function;
  callee->is_called = TRUE;
  return node;
}

/* Each call is one more copy of the callee for LLVM to compile, so a second one is rare. */
static Node *
make_any_call (Generator  *g,
               const Type *type,
               int         depth)
{
  Callee *callee = &g->callees[below (g, g->n_callees)];
  Node *node;

  if (g->n_callees == 0 || callee->function->result == NULL || (callee->is_called && chance (g, 80)) ||
      !type_contains (callee->function->result, type, FALSE) || (node = make_call (g, callee, depth)) == NULL)
    return NULL;
  return narrow (g, node, type, FALSE, depth - 1);
}

Node *
make_expression (Generator  *g,
                 const Type *type,
                 int         depth)
{
  static const struct { Maker *make; guint weight; } makers[] = {
    { make_operation, 36 }, { make_read, 12 },   { make_any_call, 12 },  { make_cast, 6 },
    { make_constructor, 6 }, { make_choice, 4 }, { make_lazy, 8 },       { make_assignment, 4 },
    { make_selection, 4 },  { make_product, 2 }, { make_transpose, 2 },  { make_vote, 3 },
    { make_comma, 1 },
  };
  Node *node = NULL;

  while (depth > 0 && node == NULL)
    {
      guint i = 0;

      for (guint roll = below (g, 100); roll >= makers[i].weight; i++)
        roll -= makers[i].weight;
      node = makers[i].make (g, type, depth);
    }

  if (node == NULL && chance (g, 92))
    node = make_read (g, type, depth);
  if (node == NULL && depth > -2 && chance (g, 80))
    node = make_cast (g, type, depth);
  return node != NULL ? node : make_constant (g, type, depth);
}
