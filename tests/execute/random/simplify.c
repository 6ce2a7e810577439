/* Puts simpler nodes in the place of others: to be rid of what is undefined, and to reduce a
 * program that fails. Either way, a run of the tree says what the new program must give. */

#include "tree.h"

typedef struct
{
  Tree *tree;
  TreeTest *test;
  gpointer data;
} Reducer;

/* A constant, or an empty statement. */
static Node *
trivial_new (Tree       *tree,
             const Type *type)
{
  if (type == NULL)
    return node_new (tree, NODE_SEQUENCE, NULL, "", POSTFIX, NULL, 0);
  if (type->shape == SHAPE_SCALAR)
    return literal_new (tree, SCALAR_OF (type), number_convert (2, INT, SCALAR_OF (type)), FALSE);
  return node_new (tree, NODE_CONVERT, type, tree_printf (tree, "(%s)$", type->name), PREFIX,
                   NODES (literal_new (tree, INT, 2, TRUE)));
}

static gboolean
is_trivial (const Node *node)
{
  if (node->kind == NODE_CONVERT && node->n_operands == 1)
    node = node->operands[0];
  return node->kind == NODE_LITERAL || (node->kind == NODE_SEQUENCE && node->n_operands == 0);
}

static gboolean
can_stand_for (const Node *operand,
               const Node *node)
{
  return operand->type == node->type && !operand->is_implicit;
}

/* An expression keeps an operand if it can. A loop's body might not do without the loop. */
static Node *
find_repair (Tree       *tree,
             const Node *culprit)
{
  for (guint i = 0; i < culprit->n_operands && culprit->type != NULL; i++)
    if (can_stand_for (culprit->operands[i], culprit))
      return culprit->operands[i];
  return trivial_new (tree, culprit->type);
}

void
tree_repair (Tree *self)
{
  for (Node *culprit = tree_run (self); culprit != NULL; culprit = tree_run (self))
    *culprit = *find_repair (self, culprit);
}

static gboolean
try_instead (const Reducer *r,
             Node          *node,
             const Node    *other)
{
  Node original = *node;

  *node = *other;
  if (tree_run (r->tree) == NULL && r->test (r->tree, r->data))
    return TRUE;
  *node = original;
  return FALSE;
}

static gboolean
reduce_node (const Reducer *r,
             Node          *node)
{
  if (is_trivial (node))
    return FALSE;

  if (try_instead (r, node, trivial_new (r->tree, node->type)))
    return TRUE;
  for (guint i = 0; i < node->n_operands; i++)
    if (can_stand_for (node->operands[i], node) && try_instead (r, node, node->operands[i]))
      return TRUE;
  return FALSE;
}

/* From the last, so that a name's uses go before its declaration. */
static guint
reduce_operands (const Reducer *r,
                 Node          *node)
{
  guint n_changes = 0;

  for (guint i = node->n_operands; i-- > 0;)
    {
      while (reduce_node (r, node->operands[i]))
        n_changes++;
      n_changes += reduce_operands (r, node->operands[i]);
    }
  return n_changes;
}

void
tree_reduce (Tree     *self,
             TreeTest *test,
             gpointer  data)
{
  Reducer r = { self, test, data };

  for (guint n_changes = 1; n_changes > 0;)
    {
      n_changes = reduce_operands (&r, self->main);
      n_changes += reduce_operands (&r, self->globals);
    }
  tree_run (self);
}
