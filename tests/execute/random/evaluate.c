/* Runs a tree by the rules of HLSL. A value is a flat list of numbers, with matrices row by row. A
 * place is such a list of cells. */

#include "tree.h"

#include <string.h>

#define MAX_TRIPS 200 /* of all the loops of an invocation, in one statement of main */

typedef Number Value[MAX_SCALARS];

typedef struct
{
  Tree *tree;
  guint invocation;
  Number *cells;
  guint n_trips;
  const Node *jump; /* that is under way */
  Value returned;
  Node *culprit;
} Machine;

static void evaluate (Machine *m, Node *node, Number *result);

static void
blame (Machine *m,
       Node    *node)
{
  if (m->culprit == NULL)
    m->culprit = node;
}

static Number
evaluate_scalar (Machine *m,
                 Node    *node)
{
  Value value = { 0 };

  evaluate (m, node, value);
  return value[0];
}

static void
convert (const Number *value,
         const Type   *from,
         const Type   *to,
         Number       *result)
{
  for (guint i = 0; i < to->size; i++)
    result[i] = number_convert (value[i], from->scalars[i], to->scalars[i]);
}

/* Places */

static gboolean
is_place (const Node *node)
{
  return node->kind == NODE_VARIABLE ||
         ((node->kind == NODE_PICK || node->kind == NODE_INDEX) && is_place (node->operands[0]));
}

static void
take_part (Machine      *m,
           Node         *node,
           const Number *whole,
           Number       *part)
{
  Number index = node->kind == NODE_INDEX ? evaluate_scalar (m, node->operands[1]) : 0;

  if (node->kind == NODE_INDEX && (index < 0 || index >= node->operands[0]->type->n_parts))
    {
      blame (m, node);
      index = 0;
    }
  for (guint i = 0; i < node->type->size; i++)
    part[i] = whole[node->kind == NODE_PICK ? node->lanes[i] : index * node->type->size + i];
}

static void
locate (Machine *m,
        Node    *node,
        Number  *place)
{
  Value whole = { 0 };

  if (!is_place (node))
    blame (m, node);
  else if (node->kind == NODE_VARIABLE)
    for (guint i = 0; i < node->type->size; i++)
      place[i] = node->cell + i;
  else
    {
      locate (m, node->operands[0], whole);
      take_part (m, node, whole, place);
    }
}

static void
load (Machine      *m,
      const Number *place,
      const Type   *type,
      Number       *value)
{
  for (guint i = 0; i < type->size; i++)
    value[i] = m->cells[place[i]];
}

/* Whatever is undefined in @value is the fault of @node. */
static void
check (Machine    *m,
       Node       *node,
       const Type *type,
       Number     *value)
{
  for (guint i = 0; i < type->size; i++)
    if (value[i] == UNDEFINED)
      {
        blame (m, node);
        value[i] = 0;
      }
}

static void
store (Machine      *m,
       Node         *node,
       const Number *place,
       const Type   *type,
       Number       *value)
{
  check (m, node, type, value);
  for (guint i = 0; i < type->size; i++)
    m->cells[place[i]] = value[i];
}

/* Expressions */

static void
evaluate_conversion (Machine *m,
                     Node    *node,
                     Number  *result)
{
  const Type *type = node->type;
  guint n = 0;

  for (guint i = 0; i < node->n_operands; i++)
    {
      const Type *from = node->operands[i]->type;
      gboolean is_splat = node->n_operands == 1 && from->size == 1;
      Value value;

      evaluate (m, node->operands[i], value);
      for (guint j = 0; j < from->size && n < type->size; j += !is_splat, n++)
        result[n] = number_convert (value[j], from->scalars[j], type->scalars[n]);
    }
}

static void
evaluate_operation (Machine *m,
                    Node    *node,
                    Number  *result)
{
  Scalar scalar = SCALAR_OF (node->operands[node->n_operands - 1]->type);
  Value values[3] = { 0 };

  for (guint i = 0; i < node->n_operands; i++)
    evaluate (m, node->operands[i], values[i]);
  for (guint i = 0; i < node->type->size; i++)
    result[i] = operation_apply (node->operation, scalar, values[0][i], values[1][i], values[2][i]);
}

static void
evaluate_product (Machine *m,
                  Node    *node,
                  Number  *result)
{
  const Operation *mad = operation_find ("mad(@, @, @)");
  guint n_terms = node->operands[0]->type->columns;
  guint n_columns = node->operands[1]->type->size / n_terms;
  Value a, b;

  evaluate (m, node->operands[0], a);
  evaluate (m, node->operands[1], b);
  for (guint i = 0; i < node->type->size; i++)
    {
      result[i] = 0;
      for (guint k = 0; k < n_terms; k++)
        result[i] = operation_apply (mad, SCALAR_OF (node->type), a[i / n_columns * n_terms + k],
                                     b[k * n_columns + i % n_columns], result[i]);
    }
}

/* A compound assignment computes in the type of its right side, which has the higher rank. */
static void
evaluate_assignment (Machine *m,
                     Node    *node,
                     Number  *result)
{
  const Type *type = node->operands[0]->type, *common = node->operands[1]->type;
  Value place = { 0 }, old, left, value;

  evaluate (m, node->operands[1], value);
  locate (m, node->operands[0], place);
  load (m, place, type, old);
  convert (old, type, common, left);
  for (guint i = 0; i < type->size && node->operation != NULL; i++)
    value[i] = operation_apply (node->operation, SCALAR_OF (common), left[i], value[i], 0);
  convert (value, common, type, result);
  store (m, node, place, type, result);
  if (node->kind == NODE_EXCHANGE)
    memcpy (result, old, type->size * sizeof (Number));
}

static void
evaluate_call (Machine *m,
               Node    *node,
               Number  *result)
{
  const Function *function = node->function;
  const Parameter *parameters = function->parameters;
  Value places[MAX_PARAMETERS] = { 0 }, values[MAX_PARAMETERS];

  for (guint i = 0; i < node->n_operands; i++)
    if (parameters[i].passing == PASS_IN)
      evaluate (m, node->operands[i], values[i]);
    else
      {
        locate (m, node->operands[i], places[i]);
        load (m, places[i], node->operands[i]->type, values[i]);
      }

  for (guint i = 0; i < node->n_operands; i++)
    {
      Number *cells = &m->cells[parameters[i].cell];

      convert (values[i], node->operands[i]->type, parameters[i].type, cells);
      if (parameters[i].passing & PASS_IN)
        check (m, node, parameters[i].type, cells);
      else
        for (guint j = 0; j < parameters[i].type->size; j++)
          cells[j] = UNDEFINED;
    }

  evaluate_scalar (m, function->body);
  if (function->result != NULL && m->jump == NULL)
    blame (m, node);
  m->jump = NULL;
  memcpy (result, m->returned, sizeof (Value));

  for (guint i = 0; i < node->n_operands; i++)
    if (parameters[i].passing & PASS_OUT)
      {
        const Type *type = node->operands[i]->type;

        convert (&m->cells[parameters[i].cell], parameters[i].type, type, values[i]);
        store (m, node, places[i], type, values[i]);
      }
}

/* Statements */

/* As see () in the prelude. */
static void
see (Machine *m,
     Node    *node)
{
  Value value;

  evaluate (m, node, value);
  for (guint i = 0; i < node->type->size; i++)
    {
      guint64 bits = value[i];

      if (IS_IN (SCALAR_OF (node->type), 1 << INT64 | 1 << UINT64))
        bits += (bits >> 32) * 7;
      m->cells[CELL_HASH] = (guint32) (m->cells[CELL_HASH] * 31 + bits);
    }
}

static gboolean
take_jump (Machine *m,
           NodeKind kind)
{
  if (m->jump == NULL || m->jump->kind != kind)
    return FALSE;
  m->jump = NULL;
  return TRUE;
}

/* Returns whether the loop goes on. */
static gboolean
run_trip (Machine *m,
          Node    *loop,
          Node    *body)
{
  if (++m->n_trips > MAX_TRIPS)
    blame (m, loop);
  evaluate_scalar (m, body);
  take_jump (m, NODE_CONTINUE);
  return !take_jump (m, NODE_BREAK) && m->jump == NULL && m->culprit == NULL;
}

static void
run_switch (Machine *m,
            Node    *node)
{
  Number selector = evaluate_scalar (m, node->operands[0]);
  guint first = node->n_operands;

  for (guint i = 1; i < node->n_operands; i++)
    if (node->lanes[i] == DEFAULT_LABEL ? first == node->n_operands : node->lanes[i] == selector)
      first = i;
  for (guint i = first; i < node->n_operands && m->jump == NULL; i++)
    evaluate_scalar (m, node->operands[i]);
  take_jump (m, NODE_BREAK);
}

static void
evaluate_by_kind (Machine *m,
                  Node    *node,
                  Number  *result)
{
  Node **operands = node->operands;
  Value value = { 0 };

  switch (node->kind)
    {
    case NODE_LITERAL:
      result[0] = node->number;
      break;
    case NODE_NEIGHBOR:
      memcpy (result,
              &m->tree->memory[(m->invocation + 1) % m->tree->n_invocations * m->tree->n_cells +
                               node->cell],
              node->type->size * sizeof (Number));
      break;
    case NODE_VARIABLE:
    case NODE_PICK:
    case NODE_INDEX:
      if (is_place (node))
        {
          locate (m, node, value);
          load (m, value, node->type, result);
          break;
        }
      evaluate (m, operands[0], value);
      take_part (m, node, value, result);
      break;
    case NODE_CONVERT:
      evaluate_conversion (m, node, result);
      break;
    case NODE_OPERATION:
      evaluate_operation (m, node, result);
      break;
    case NODE_PRODUCT:
      evaluate_product (m, node, result);
      break;
    case NODE_VOTE:
      evaluate (m, operands[0], value);
      result[0] = !node->number;
      for (guint i = 0; i < operands[0]->type->size; i++)
        if ((value[i] != 0) == node->number)
          result[0] = node->number;
      break;
    case NODE_LAZY:
      result[0] = evaluate_scalar (m, operands[0]);
      if (result[0] != node->number)
        result[0] = evaluate_scalar (m, operands[1]);
      break;
    case NODE_ASSIGN:
    case NODE_EXCHANGE:
      evaluate_assignment (m, node, result);
      break;
    case NODE_CALL:
      evaluate_call (m, node, result);
      break;
    case NODE_SEQUENCE:
      for (guint i = 0; i < node->n_operands && m->jump == NULL; i++)
        evaluate (m, operands[i], result);
      break;
    case NODE_CHOICE:
      if (evaluate_scalar (m, operands[0]))
        evaluate (m, operands[1], result);
      else if (node->n_operands > 2)
        evaluate (m, operands[2], result);
      break;
    case NODE_SET:
      if (node->n_operands > 0)
        evaluate (m, operands[0], value);
      for (guint i = 0; i < node->n_cells; i++)
        m->cells[node->cell + i] = node->n_operands > 0 ? value[i] : UNDEFINED;
      break;
    case NODE_BUFFER:
      memcpy (&m->cells[node->cell], &node->buffer->initial[m->invocation * node->n_cells],
              node->n_cells * sizeof (Number));
      break;
    case NODE_TEXT:
      break;
    case NODE_SEE:
      see (m, operands[0]);
      break;
    case NODE_FOR:
      evaluate_scalar (m, operands[0]);
      while (evaluate_scalar (m, operands[1]) && run_trip (m, node, operands[3]))
        evaluate_scalar (m, operands[2]);
      break;
    case NODE_DO:
      while (run_trip (m, node, operands[0]) && evaluate_scalar (m, operands[1]))
        ;
      break;
    case NODE_SWITCH:
      run_switch (m, node);
      break;
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_RETURN:
      if (node->n_operands > 0)
        evaluate (m, operands[0], value);
      memcpy (m->returned, value, sizeof (Value));
      m->jump = node;
      break;
    }
}

static void
evaluate (Machine *m,
          Node    *node,
          Number  *result)
{
  evaluate_by_kind (m, node, result);
  if (node->type != NULL)
    check (m, node, node->type, result);
}

static Node *
run_everywhere (Tree *tree,
                Node *statement)
{
  Machine m = { tree };

  for (guint i = 0; i < tree->n_invocations && m.culprit == NULL; i++)
    {
      m = (Machine) { tree, i, &tree->memory[i * tree->n_cells] };
      evaluate_scalar (&m, statement);
    }
  return m.culprit;
}

Node *
tree_run (Tree *self)
{
  guint n_cells = self->n_invocations * self->n_cells;
  Node *culprit;

  self->memory = g_renew (Number, self->memory, n_cells);
  for (guint i = 0; i < n_cells; i++)
    self->memory[i] = i % self->n_cells < N_FIXED_CELLS ? i / self->n_cells : UNDEFINED;

  culprit = run_everywhere (self, self->globals);
  for (guint i = 0; i < self->main->n_operands && culprit == NULL; i++)
    culprit = run_everywhere (self, self->main->operands[i]);
  return culprit;
}
