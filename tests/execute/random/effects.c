/* Expressions that change variables, and those that put their operands in an order. */

#include "generator.h"

#include <string.h>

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

Node *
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

Node *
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

Node *
make_comma (Generator  *g,
            const Type *type,
            int         depth)
{
  Accesses before = g->unsequenced;
  Node *first = make_assignment (g, NULL, depth - 1);

  if (first == NULL)
    return NULL;
  return NEW (g, SEQUENCE, type, "$, #", COMMA, first, make_later (g, before, type, depth - 1));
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
  Scalar scalar = SCALAR_OF (type);
  Scalar wider = any_scalar (g, IS_IN (scalar, FLOATS) ? FLOATS : INTEGERS);
  const Operation *operation;
  Node *node;

  do
    operation = &operations[below (g, chance (g, 40) ? 2 : N_COMPOUND_OPERATIONS)];
  while (!IS_IN (scalar, operation->accepted));

  if (operation->precedence != SHIFT && operation->operands[1] == 'v' && wider != scalar &&
      IS_IN (scalar, get_lesser_scalars (wider)) && chance (g, 30))
    node = make_expression (g, with_scalar (type, wider), depth);
  else
    node = make_argument (g, operation->operands[1], type, depth);

  node = NEW (g, ASSIGN, type,
              TEXT (g, "# %.*s= $", (int) strlen (operation->format) - 4, operation->format + 2),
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
    node = NEW (g, ASSIGN, node->type, "# = $", ASSIGNMENT, node,
                make_converted (g, node->type, depth - 1));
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
Node *
make_any_call (Generator  *g,
               const Type *type,
               int         depth)
{
  Callee *callee = &g->callees[below (g, g->n_callees)];
  Node *node;

  if (g->n_callees == 0 || callee->function->result == NULL ||
      (callee->is_called && chance (g, 80)) ||
      !type_contains (callee->function->result, type, FALSE))
    return NULL;

  node = make_call (g, callee, depth);
  return node != NULL ? narrow (g, node, type, FALSE, depth - 1) : NULL;
}
