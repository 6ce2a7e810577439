/* Statements. Blocks leave no trace in the tree, and all three loops become one kind. On the way,
 * the checker keeps track of whether a statement can be reached. */

#include "checker.h"

static HlslStmt *
new_statement (Checker       *c,
               HlslStmtKind   kind,
               const AstStmt *syntax)
{
  return hlsl_new (c->unit, HlslStmt, kind, .location = syntax->span.location);
}

HlslStmt **
check_append (HlslStmt **link,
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
  check_append (check_append (&first, first), second);
  return first;
}

HlslStmt *
check_statements (Checker       *c,
                  const AstStmt *statements)
{
  HlslStmt *first = NULL, **link = &first;

  for (; statements != NULL; statements = statements->next)
    link = check_append (link, check_statement (c, statements));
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

UmberValueFlags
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
  if (!statement->expression->has_effects)
    warn_of_unused_value (c, expression, statement->expression);
  return statement;
}

static HlslExpr *
check_test (Checker       *c,
            const AstExpr *syntax)
{
  if (syntax->kind == AST_BINARY && syntax->op == HLSL_TOKEN_ASSIGN && !syntax->is_parenthesized)
    hlsl_warn_as (c->unit, "parentheses", syntax->span,
                  "this condition assigns; write '==' to compare, or put it in parentheses");
  return check_condition (c, check_expression (c, syntax));
}

static HlslStmt *
check_if (Checker       *c,
          const AstStmt *syntax)
{
  HlslStmt *statement = new_statement (c, HLSL_STMT_IF, syntax);
  gboolean was_dead = c->flow.is_dead, ends_dead;
  Truth truth;

  statement->hints = check_hints (c, syntax, ON_BRANCH);
  statement->expression = check_test (c, syntax->expression);
  truth = check_truth (c, statement->expression);

  c->flow.is_dead = was_dead || truth == NEVER;
  statement->body = check_in_scope (c, syntax->body);
  ends_dead = c->flow.is_dead;

  c->flow.is_dead = was_dead || truth == ALWAYS;
  statement->other = check_in_scope (c, syntax->other);
  c->flow.is_dead &= ends_dead;
  return statement;
}

/* "while (int x = f ())" is "int x; while (x = f ())". */
static HlslExpr *
assign_each_time (Checker      *c,
                  HlslVariable *variable,
                  HlslExpr     *test)
{
  HlslExpr *assignment;

  if (variable->storage != HLSL_STORAGE_LOCAL || variable->constant != UMBER_NONE ||
      variable->initializer == NULL)
    return test;

  assignment = check_node (c, HLSL_EXPR_ASSIGN, variable->type, variable->span,
                           check_variable_use (c, variable, variable->span),
                           g_steal_pointer (&variable->initializer));
  variable->is_written = TRUE;
  return check_node (c, HLSL_EXPR_COMMA, test->type, test->span, assignment, test);
}

static HlslStmt *
check_loop (Checker       *c,
            const AstStmt *syntax)
{
  HlslStmt *loop = new_statement (c, HLSL_STMT_LOOP, syntax);
  HlslStmt *declared = check_declarations (c, syntax->declarations);
  Flow outer = c->flow;
  Truth truth = ALWAYS;
  gboolean is_tested;

  loop->hints = check_hints (c, syntax, ON_LOOP);
  loop->tests_last = syntax->kind == AST_DO;
  if (syntax->expression != NULL)
    {
      loop->expression = check_test (c, syntax->expression);
      if (declared != NULL)
        loop->expression = assign_each_time (c, declared->variable, loop->expression);
      truth = check_truth (c, loop->expression);
    }
  loop->other = check_effect (c, syntax, syntax->step);

  c->flow.is_dead |= truth == NEVER && !loop->tests_last;
  c->flow.is_in_loop = TRUE;
  c->flow.breaks = c->flow.continues = FALSE;
  loop->body = check_in_scope (c, syntax->body);

  is_tested = loop->tests_last ? !c->flow.is_dead || c->flow.continues : !outer.is_dead;
  outer.is_dead = !c->flow.breaks && (truth == ALWAYS || !is_tested);
  outer.has_return = c->flow.has_return;
  c->flow = outer;
  return join (declared, loop);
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

        if (hidden != NULL && !hidden->is_loop_counter)
          hlsl_warn_as (c->unit, "for-redefinition", older->span,
                        "before HLSL 2021, this '%s' hides the earlier one even after its loop",
                        older->name->text);
        if (hidden != NULL)
          hidden->is_loop_counter = TRUE;
        leaked = check_declare (c, c->scope, HLSL_SYMBOL_VARIABLE, older->name, older->span);
        leaked->variable = older->variable;
        leaked->is_loop_counter = TRUE;
      }
  return join (start, loop);
}

static HlslStmt *
check_return (Checker       *c,
              const AstStmt *syntax)
{
  HlslStmt *statement = new_statement (c, HLSL_STMT_RETURN, syntax);
  const HlslVariable *result = &c->function->result;
  HlslExpr *value;

  c->flow.has_return = TRUE;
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
    statement->expression = check_assigned (c, value, result->type);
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

static inline HlslStmt *
check_by_kind (Checker       *c,
               const AstStmt *syntax)
{
  HlslStmt *statement;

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
      statement = check_return (c, syntax);
      c->flow.is_dead = TRUE;
      return statement;
    case AST_DISCARD:
      return new_statement (c, HLSL_STMT_DISCARD, syntax);

    case AST_BREAK:
      if (!c->flow.is_in_loop && !c->flow.is_in_switch)
        hlsl_error (c->unit, syntax->span, "'break' is not in a loop or a switch");
      c->flow.breaks |= !c->flow.is_dead;
      c->flow.is_dead = TRUE;
      return new_statement (c, HLSL_STMT_BREAK, syntax);

    case AST_CONTINUE:
      if (!c->flow.is_in_loop)
        hlsl_error (c->unit, syntax->span, "'continue' is not in a loop");
      c->flow.continues |= !c->flow.is_dead;
      c->flow.is_dead = TRUE;
      return new_statement (c, HLSL_STMT_CONTINUE, syntax);

    case AST_CASE:
      if (c->flow.is_in_switch)
        hlsl_unsupported (c->unit, syntax->span, "cases inside an if or a loop of their switch");
      else
        hlsl_error (c->unit, syntax->span, "the case is not in a switch");
      return NULL;

    default:
      check_attributes (c, syntax->attributes, ON_OTHER);
      return check_effect (c, syntax, syntax->expression);
    }
}

HlslStmt *
check_statement (Checker       *c,
                 const AstStmt *syntax)
{
  HlslStmt *statement;

  check_descend (c);
  statement = check_by_kind (c, syntax);
  check_ascend (c);
  return statement;
}
