/* Marks the expressions that feed something precise. A graph says what each value needs, and all
 * that can be reached from a precise declaration is marked.
 *
 * It errs on the side of marking. A variable is one node, whenever it is written; a field is one
 * node for all structs of its type; a function is one for all its calls; and so is all memory that
 * shaders can write. */

#include "checker.h"
#include "intrinsics/intrinsic.h"

typedef struct Node Node;

struct Node
{
  Node **needs;
  guint n_needs;
  gboolean is_marked;
  HlslExpr *expression; /* or NULL */
};

/* A struct is copied without a word about its fields, since they are the same nodes everywhere. */
typedef struct
{
  Node all;  /* needs each field */
  Node some; /* each field needs it, and it needs whatever writes a whole struct */
} Fields;

typedef struct
{
  Checker *c;
  GHashTable *nodes; /* by variable, function or record */
  GPtrArray *marked; /* whose needs are still to be marked */
  GPtrArray *unwalked;
  Node memory;
  const HlslFunction *function;
} Graph;

static void
need (Graph *g,
      Node  *from,
      Node  *to)
{
  if (from != NULL && to != NULL)
    umber_arena_append (g->c->unit->arena, from->needs, from->n_needs, to);
}

static void
mark (Graph *g,
      Node  *node)
{
  if (node == NULL || node->is_marked)
    return;

  node->is_marked = TRUE;
  if (node->expression != NULL)
    node->expression->is_precise = TRUE;
  g_ptr_array_add (g->marked, node);
}

static Node *
new_node (Graph *g,
          Node  *needed)
{
  Node *node = hlsl_new (g->c->unit, Node, 0);

  need (g, node, needed);
  return node;
}

static Node *node_of_variable (Graph *g, const HlslVariable *variable);
static Node *all_fields (Graph *g, const HlslType *type);
static Node *some_field (Graph *g, const HlslType *type);

/* NULL unless @type is a struct, or an array of them. */
static Fields *
find_fields (Graph          *g,
             const HlslType *type)
{
  Fields *fields;

  type = hlsl_type_innermost (type);
  if (type->kind != HLSL_TYPE_STRUCT)
    return NULL;
  if ((fields = g_hash_table_lookup (g->nodes, type->record)) != NULL)
    return fields;

  fields = umber_arena_new0 (g->c->unit->arena, Fields, 1);
  g_hash_table_insert (g->nodes, type->record, fields);
  for (guint i = 0; i < type->record->n_fields; i++)
    {
      const HlslVariable *field = type->record->fields[i];

      need (g, &fields->all, node_of_variable (g, field));
      need (g, &fields->all, all_fields (g, field->type));
      need (g, node_of_variable (g, field), &fields->some);
      need (g, some_field (g, field->type), &fields->some);
    }
  return fields;
}

static Node *
all_fields (Graph          *g,
            const HlslType *type)
{
  Fields *fields = find_fields (g, type);

  return fields != NULL ? &fields->all : NULL;
}

static Node *
some_field (Graph          *g,
            const HlslType *type)
{
  Fields *fields = find_fields (g, type);

  return fields != NULL ? &fields->some : NULL;
}

static Node *
node_of_variable (Graph              *g,
                  const HlslVariable *variable)
{
  Node *node = g_hash_table_lookup (g->nodes, variable);
  const HlslType *type = hlsl_type_innermost (variable->type);

  if (node != NULL)
    return node;

  node = new_node (g, NULL);
  g_hash_table_insert (g->nodes, (gpointer) variable, node);
  if (variable->modifiers & HLSL_MODIFIER_PRECISE)
    {
      mark (g, node);
      mark (g,
            all_fields (g, type->kind == HLSL_TYPE_OBJECT && type->element ? type->element : type));
      mark (g, type->holds_object ? &g->memory : NULL);
    }
  return node;
}

/* Stands for whatever decides if a statement of @function runs, besides the conditions around it:
 * those around its calls, and around its jumps. */
static Node *
node_of_function (Graph              *g,
                  const HlslFunction *function)
{
  Node *node = g_hash_table_lookup (g->nodes, &function->body);

  if (node == NULL)
    {
      g_hash_table_insert (g->nodes, (gpointer) &function->body, node = new_node (g, NULL));
      g_ptr_array_add (g->unwalked, (gpointer) function);
    }
  return node;
}

static gboolean
is_read_only (const HlslType *type)
{
  return type->kind == HLSL_TYPE_OBJECT && type->object->register_class != 0 &&
         !(type->object->abilities & HLSL_CAN_WRITE);
}

static void
give (Graph              *g,
      const HlslVariable *variable,
      Node               *value)
{
  need (g, node_of_variable (g, variable), value);
  need (g, some_field (g, variable->type), value);
}

static void
write_to (Graph          *g,
          const HlslExpr *target,
          Node           *write,
          Node           *guard)
{
  const HlslExpr *part = target;
  gboolean is_field = FALSE;

  need (g, write, guard);
  need (g, some_field (g, target->type), write);

  for (; part->kind != HLSL_EXPR_VARIABLE; part = part->operands[0])
    {
      if (part->kind == HLSL_EXPR_FIELD && !is_field)
        need (g, node_of_variable (g, part->operands[0]->type->record->fields[part->field]), write);
      is_field |= part->kind == HLSL_EXPR_FIELD;

      if (part->n_operands == 0 || part->operands[0] == NULL || part->kind == HLSL_EXPR_CALL)
        return;
      if (part->operands[0]->type->object != NULL)
        {
          need (g, &g->memory, write);
          need (g, &g->memory, all_fields (g, target->type));
          return;
        }
    }
  if (!is_field)
    need (g, node_of_variable (g, part->variable), write);
}

static Node *walk_expression (Graph *g, HlslExpr *expression, Node *guard);

static void
walk_call (Graph *g,
           Node  *node,
           Node  *guard)
{
  const HlslExpr *call = node->expression;
  const HlslFunction *callee = call->function;
  guint first = callee->self != NULL;

  need (g, node_of_function (g, callee), guard);
  need (g, node, node_of_variable (g, &callee->result));

  for (guint i = 0; i < call->n_operands; i++)
    {
      const HlslVariable *parameter = i < first ? callee->self : callee->parameters[i - first];
      Node *argument = walk_expression (g, call->operands[i], guard);
      const HlslExpr *target;

      give (g, parameter, argument);
      if (call->operands[i]->kind < HLSL_EXPR_OUTPUT)
        continue;

      target = call->operands[i]->operands[0];
      need (g, argument, node_of_variable (g, parameter));
      write_to (g, target, argument, guard);

      /* The call itself converts, on the way in and out. */
      if (!hlsl_type_equal (target->type, parameter->type))
        {
          need (g, argument, node);
          need (g, argument, all_fields (g, parameter->type));
          need (g, argument, all_fields (g, target->type));
        }
    }
}

static void
walk_intrinsic (Graph *g,
                Node  *node,
                Node  *guard)
{
  const HlslExpr *call = node->expression;

  if (call->has_effects && !(call->intrinsic->flags & HLSL_INTRINSIC_PURE) &&
      !(call->n_operands > 0 && call->operands[0] != NULL && is_read_only (call->operands[0]->type)))
    {
      need (g, node, &g->memory);
      need (g, &g->memory, node);
      need (g, node, guard);
    }

  for (guint i = 0; i < call->n_operands; i++)
    if (call->operands[i] != NULL && call->operands[i]->kind >= HLSL_EXPR_OUTPUT &&
        !is_read_only (call->operands[i]->type))
      write_to (g, call->operands[i]->operands[0], node, guard);
}

static Node *
walk_expression (Graph    *g,
                 HlslExpr *expression,
                 Node     *guard)
{
  HlslExprKind kind;
  Node *node;

  if (expression == NULL)
    return NULL;

  kind = expression->kind;
  node = hlsl_new (g->c->unit, Node, .expression = expression);
  if (expression->is_precise)
    mark (g, node);
  if (kind == HLSL_EXPR_CALL)
    {
      walk_call (g, node, guard);
      return node;
    }

  for (guint i = 0; i < expression->n_operands; i++)
    {
      HlslExpr *operand = expression->operands[i];
      Node *value = walk_expression (g, operand, guard);

      need (g, node, value);
      if (operand == NULL)
        continue;
      if (kind == HLSL_EXPR_COMPOSE || kind == HLSL_EXPR_CONVERT || kind == HLSL_EXPR_INTRINSIC)
        need (g, node, all_fields (g, operand->type));
      if (operand->type->object != NULL && operand->type->kind != HLSL_TYPE_ARRAY &&
          !is_read_only (operand->type))
        need (g, node, &g->memory);
      if (kind == HLSL_EXPR_CONDITIONAL && i == 0)
        need (g, guard = new_node (g, guard), value);
    }

  if (kind == HLSL_EXPR_VARIABLE)
    need (g, node, node_of_variable (g, expression->variable));
  else if (kind == HLSL_EXPR_FIELD)
    need (g, node,
          node_of_variable (g, expression->operands[0]->type->record->fields[expression->field]));
  else if (kind == HLSL_EXPR_ASSIGN || kind == HLSL_EXPR_UPDATE)
    write_to (g, expression->operands[0], node, guard);
  else if (kind == HLSL_EXPR_INTRINSIC)
    walk_intrinsic (g, node, guard);
  if (kind == HLSL_EXPR_COMPOSE || kind == HLSL_EXPR_FILL || kind == HLSL_EXPR_CONVERT)
    need (g, some_field (g, expression->type), node);
  return node;
}

static void
walk_value (Graph              *g,
            const HlslVariable *variable,
            HlslExpr           *value,
            Node               *guard)
{
  Node *write = new_node (g, guard);

  need (g, write, walk_expression (g, value, guard));
  give (g, variable, write);
}

static void
walk_statements (Graph          *g,
                 const HlslStmt *statements,
                 Node           *guard)
{
  for (const HlslStmt *each = statements; each != NULL; each = each->next)
    {
      Node *inner;

      switch (each->kind)
        {
        case HLSL_STMT_EXPRESSION:
          walk_expression (g, each->expression, guard);
          break;

        case HLSL_STMT_DECLARE:
          walk_value (g, each->variable, each->variable->initializer, guard);
          break;

        case HLSL_STMT_RETURN:
          walk_value (g, &g->function->result, each->expression, guard);
          G_GNUC_FALLTHROUGH;
        case HLSL_STMT_BREAK:
        case HLSL_STMT_CONTINUE:
          need (g, node_of_function (g, g->function), guard);
          break;

        default:
          inner = new_node (g, guard);
          need (g, inner, walk_expression (g, each->expression, inner));
          walk_statements (g, each->body, inner);
          if (each->kind != HLSL_STMT_SWITCH)
            walk_statements (g, each->other, inner);
        }
    }
}

void
check_precise (Checker *c)
{
  g_autoptr (GHashTable) nodes = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) marked = g_ptr_array_new (), unwalked = g_ptr_array_new ();
  Graph graph = { c, nodes, marked, unwalked }, *g = &graph;

  for (guint i = 0; i < c->program->n_globals; i++)
    if (c->program->globals[i] != NULL)
      walk_value (g, c->program->globals[i], c->program->globals[i]->initializer, NULL);
  for (const HlslCallee *root = c->initializers.callees; root != NULL; root = root->next)
    node_of_function (g, root->function);

  while (unwalked->len > 0)
    {
      g->function = g_ptr_array_steal_index_fast (unwalked, unwalked->len - 1);
      walk_statements (g, g->function->body, node_of_function (g, g->function));
    }

  while (marked->len > 0)
    {
      const Node *node = g_ptr_array_steal_index_fast (marked, marked->len - 1);

      for (guint i = 0; i < node->n_needs; i++)
        mark (g, node->needs[i]);
    }
}
