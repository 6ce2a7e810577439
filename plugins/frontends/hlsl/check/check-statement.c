/* Statements. Blocks leave no trace in the tree, and all three loops become one kind. */

#include "checker.h"

static HlslStmt *check_statement (Checker *c, const AstStmt *syntax);

static HlslStmt *
new_statement (Checker       *c,
               HlslStmtKind   kind,
               const AstStmt *syntax)
{
  return hlsl_new (c->unit, HlslStmt, kind, .location = syntax->span.location);
}

/* Adds a list to the end of another, and returns the new end. */
static HlslStmt **
append (HlslStmt **link,
        HlslStmt  *statements)
{
  for (*link = statements; *link != NULL;)
    link = &(*link)->next;
  return link;
}

static HlslStmt *
join (HlslStmt *first,
      HlslStmt *second)
{
  append (append (&first, first), second);
  return first;
}

HlslStmt *
check_statements (Checker       *c,
                  const AstStmt *statements)
{
  HlslStmt *first = NULL, **link = &first;

  for (; statements != NULL; statements = statements->next)
    link = append (link, check_statement (c, statements));
  return first;
}

static HlslStmt *
check_in_scope (Checker       *c,
                const AstStmt *syntax)
{
  HlslStmt *statements;

  if (syntax == NULL)
    return NULL;

  c->scope = check_new_scope (c);
  statements = syntax->kind == AST_BLOCK ? check_statements (c, syntax->body)
                                         : check_statement (c, syntax);
  check_close_scope (c);
  return statements;
}

static UmberValueFlags
check_hints (Checker       *c,
             const AstStmt *syntax,
             Subject        subject)
{
  static const UmberValueFlags flags[] = {
    [HLSL_ATTRIBUTE_UNROLL] = UMBER_FLAG_UNROLL, [HLSL_ATTRIBUTE_LOOP] = UMBER_FLAG_DONT_UNROLL,
    [HLSL_ATTRIBUTE_FLATTEN] = UMBER_FLAG_FLATTEN, [HLSL_ATTRIBUTE_BRANCH] = UMBER_FLAG_DONT_FLATTEN,
  };
  UmberValueFlags hints = 0;

  for (const HlslAttribute *each = check_attributes (c, syntax->attributes, subject); each;
       each = each->next)
    {
      if (hints != 0 && hints != flags[each->kind])
        hlsl_error (c->unit, each->span, "the attributes contradict each other");
      hints = flags[each->kind];
    }
  return hints;
}

static HlslStmt *
check_effect (Checker       *c,
              const AstStmt *syntax,
              const AstExpr *expression)
{
  HlslStmt *statement;

  if (expression == NULL)
    return NULL;

  statement = new_statement (c, HLSL_STMT_EXPRESSION, syntax);
  statement->expression = check_expression (c, expression);
  return statement;
}

static HlslStmt *
check_if (Checker       *c,
          const AstStmt *syntax)
{
  HlslStmt *statement = new_statement (c, HLSL_STMT_IF, syntax);

  statement->hints = check_hints (c, syntax, ON_BRANCH);
  statement->expression = check_condition (c, check_expression (c, syntax->expression));
  statement->body = check_in_scope (c, syntax->body);
  statement->other = check_in_scope (c, syntax->other);
  return statement;
}

static HlslStmt *
check_loop (Checker       *c,
            const AstStmt *syntax)
{
  HlslStmt *loop = new_statement (c, HLSL_STMT_LOOP, syntax);
  HlslStmt *declared = check_declarations (c, syntax->declarations);

  loop->hints = check_hints (c, syntax, ON_LOOP);
  loop->tests_last = syntax->kind == AST_DO;
  if (syntax->expression != NULL)
    loop->expression = check_condition (c, check_expression (c, syntax->expression));
  loop->other = check_effect (c, syntax, syntax->step);

  c->n_loops++;
  c->n_breakables++;
  loop->body = check_in_scope (c, syntax->body);
  c->n_breakables--;
  c->n_loops--;

  /* "while (int x = f ()) …" is "for (;;) { int x = f (); if (x) … else break; }". */
  if (declared != NULL)
    {
      HlslStmt *test = new_statement (c, HLSL_STMT_IF, syntax);

      test->expression = g_steal_pointer (&loop->expression);
      test->body = loop->body;
      test->other = new_statement (c, HLSL_STMT_BREAK, syntax);
      loop->body = join (declared, test);
    }
  return loop;
}

static HlslStmt *
check_for (Checker       *c,
           const AstStmt *syntax)
{
  gboolean leaks = c->unit->options->version < 2021;
  const HlslSymbol *older;
  HlslStmt *start, *loop;

  c->scope = check_new_scope (c);
  start = check_statement (c, syntax->other);
  loop = check_loop (c, syntax);
  older = c->scope->symbols;
  check_close_scope (c);

  for (; leaks && older != NULL; older = older->sibling)
    if (older->kind == HLSL_SYMBOL_VARIABLE)
      {
        HlslSymbol *hidden = check_find_here (c->scope, older->name), *leaked;

        if (hidden != NULL)
          hidden->is_loop_counter = TRUE;
        leaked = check_declare (c, c->scope, HLSL_SYMBOL_VARIABLE, older->name, older->span);
        leaked->variable = older->variable;
        leaked->is_loop_counter = TRUE;
      }
  return join (start, loop);
}

static void
add_label (Checker        *c,
           HlslStmt       *arm,
           const AstStmt  *syntax,
           const HlslType *type,
           GHashTable     *seen)
{
  UmberValue label = UMBER_NONE;
  gint64 number;

  if (syntax->expression != NULL)
    {
      if (!check_integer_constant (c, syntax->expression, "a case", &number))
        return;
      label = umber_constant_from_int (c->unit->module,
                                       UMBER_SCALAR (hlsl_scalar_base (type->scalar)), number);
    }

  if (!g_hash_table_add (seen, GUINT_TO_POINTER (label)))
    hlsl_error (c->unit, syntax->span, "the switch already has this case");
  umber_arena_append (c->unit->arena, arm->labels, arm->n_labels, label);
}

/* A variable that one case declares is in scope in the later ones, so its memory comes first. */
static void
hoist_declarations (Checker        *c,
                    HlslStmt       *statement,
                    const HlslStmt *statements)
{
  for (; statements != NULL; statements = statements->next)
    if (statements->kind == HLSL_STMT_DECLARE && statements->variable->storage == HLSL_STORAGE_LOCAL)
      {
        statements->variable->is_hoisted = TRUE;
        statement->other = hlsl_new (c->unit, HlslStmt, HLSL_STMT_DECLARE,
                                     .location = statements->location,
                                     .variable = statements->variable, .next = statement->other);
      }
}

static HlslStmt *
check_switch (Checker       *c,
              const AstStmt *syntax)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  HlslStmt *statement = new_statement (c, HLSL_STMT_SWITCH, syntax);
  HlslExpr *selector = check_settle (c, check_expression (c, syntax->expression));
  const HlslType *type = hlsl_scalar_type (HLSL_INT);
  HlslStmt *unreached = NULL, *arm = NULL, **arms = &statement->body, **link = &unreached;

  if (hlsl_is_numeric (selector->type) && selector->type->components == 1)
    {
      if (!hlsl_is_float (selector->type->scalar))
        type = hlsl_scalar_type (MAX (selector->type->scalar, HLSL_INT));
      selector = check_cast (c, selector, type, selector->span);
    }
  else if (!is_error (selector))
    hlsl_error (c->unit, selector->span, "a switch needs an integer, not '%s'",
                check_name_of (c, selector->type));

  statement->hints = check_hints (c, syntax, ON_BRANCH);
  statement->expression = selector;

  c->n_breakables++;
  c->scope = check_new_scope (c);
  for (const AstStmt *each = syntax->body->kind == AST_BLOCK ? syntax->body->body : syntax->body;
       each != NULL; each = each->next)
    if (each->kind != AST_CASE)
      {
        HlslStmt *checked = check_statement (c, each);

        if (each->kind != AST_BLOCK)
          hoist_declarations (c, statement, checked);
        link = append (link, checked);
      }
    else
      {
        if (arm == NULL || arm->body != NULL)
          {
            arms = append (arms, arm = new_statement (c, HLSL_STMT_CASE, each));
            link = &arm->body;
          }
        add_label (c, arm, each, type, seen);
      }
  check_close_scope (c);
  c->n_breakables--;

  if (!g_hash_table_contains (seen, NULL))
    {
      if (arm == NULL || arm->body != NULL)
        append (arms, arm = new_statement (c, HLSL_STMT_CASE, syntax));
      umber_arena_append (c->unit->arena, arm->labels, arm->n_labels, UMBER_NONE);
    }
  return statement;
}

static HlslStmt *
check_return (Checker       *c,
              const AstStmt *syntax)
{
  HlslStmt *statement = new_statement (c, HLSL_STMT_RETURN, syntax);
  const HlslVariable *result = &c->function->result;
  HlslExpr *value;

  c->has_return = TRUE;
  if (syntax->expression == NULL)
    {
      if (result->type->kind > HLSL_TYPE_VOID)
        hlsl_error (c->unit, syntax->span, "'%s' must return a value", result->name->text);
      return statement;
    }

  value = check_expression (c, syntax->expression);
  if (result->type->kind == HLSL_TYPE_VOID && value->type->kind > HLSL_TYPE_VOID)
    hlsl_error (c->unit, syntax->span, "'%s' returns nothing", result->name->text);
  else
    statement->expression = check_convert (c, value, result->type);
  return statement;
}

/* The statement, after the variable that its condition declares. */
static HlslStmt *
check_with_condition (Checker        *c,
                      const AstStmt  *syntax,
                      HlslStmt     *(*check) (Checker *, const AstStmt *))
{
  HlslStmt *declared, *statement;

  if (syntax->declarations == NULL)
    return check (c, syntax);

  c->scope = check_new_scope (c);
  declared = check == check_loop ? NULL : check_declarations (c, syntax->declarations);
  statement = check (c, syntax);
  check_close_scope (c);
  return join (declared, statement);
}

static HlslStmt *
check_statement (Checker       *c,
                 const AstStmt *syntax)
{
  switch (syntax->kind)
    {
    case AST_DECLARATION:
      return check_declarations (c, syntax->declarations);
    case AST_BLOCK:
      return check_in_scope (c, syntax);
    case AST_IF:
      return check_with_condition (c, syntax, check_if);
    case AST_SWITCH:
      return check_with_condition (c, syntax, check_switch);
    case AST_WHILE:
    case AST_DO:
      return check_with_condition (c, syntax, check_loop);
    case AST_FOR:
      return check_for (c, syntax);
    case AST_RETURN:
      return check_return (c, syntax);
    case AST_DISCARD:
      return new_statement (c, HLSL_STMT_DISCARD, syntax);

    case AST_BREAK:
      if (c->n_breakables == 0)
        hlsl_error (c->unit, syntax->span, "'break' is not in a loop or a switch");
      return new_statement (c, HLSL_STMT_BREAK, syntax);

    case AST_CONTINUE:
      if (c->n_loops == 0)
        hlsl_error (c->unit, syntax->span, "'continue' is not in a loop");
      return new_statement (c, HLSL_STMT_CONTINUE, syntax);

    case AST_CASE:
      if (c->n_breakables > c->n_loops)
        hlsl_unsupported (c->unit, syntax->span, "cases inside another statement of their switch");
      else
        hlsl_error (c->unit, syntax->span, "the case is not in a switch");
      return NULL;

    default:
      check_attributes (c, syntax->attributes, ON_OTHER);
      return check_effect (c, syntax, syntax->expression);
    }
}

/* Whether a break in the statements leaves the loop or the switch whose body they are. */
static gboolean
has_break (const HlslStmt *statements)
{
  for (; statements != NULL; statements = statements->next)
    if (statements->kind == HLSL_STMT_BREAK ||
        ((statements->kind == HLSL_STMT_IF || statements->kind == HLSL_STMT_CASE) &&
         (has_break (statements->body) || has_break (statements->other))))
      return TRUE;
  return FALSE;
}

gboolean
check_can_complete (const HlslStmt *statements)
{
  for (const HlslStmt *each = statements; each != NULL; each = each->next)
    {
      const HlslExpr *condition = each->expression;
      const HlslStmt *last = each->body;

      if (each->kind == HLSL_STMT_RETURN ||
          (each->kind == HLSL_STMT_IF && !check_can_complete (each->body) &&
           !check_can_complete (each->other)))
        return FALSE;

      if (each->kind == HLSL_STMT_LOOP && !has_break (each->body) &&
          (condition == NULL || (condition->kind == HLSL_EXPR_LITERAL && condition->integer != 0) ||
           (each->tests_last && !check_can_complete (each->body))))
        return FALSE;

      if (each->kind == HLSL_STMT_SWITCH && !has_break (each->body))
        {
          while (last->next != NULL)
            last = last->next;
          if (!check_can_complete (last->body))
            return FALSE;
        }
    }
  return TRUE;
}
