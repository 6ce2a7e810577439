/* Warnings about a function's variables, which cost a walk and so are given only on request. A
 * write anywhere earlier in the text counts, so that a warning is never wrong. */

#include "checker.h"

typedef struct
{
  Checker *c;
  gboolean is_in_loop;
  gboolean may_be_later; /* a condition in a loop may hold only once a later write has run */
} Walk;

static void walk_expression (Walk walk, const HlslExpr *expression);

static void
read_variable (Walk            walk,
               const HlslExpr *use)
{
  HlslVariable *variable = use->variable;

  if (!variable->lacks_value || (walk.may_be_later && variable->is_written) ||
      variable->type->components == 0)
    return;

  variable->lacks_value = FALSE;
  if (!warn_is_wanted (walk.c, "uninitialized"))
    return;
  hlsl_warn_as (walk.c->unit, "uninitialized", use->span, "'%s' is used before it has a value",
                variable->name->text);
  hlsl_note (walk.c->unit, variable->span, "it is declared here");
}

static void
write_to (Walk            walk,
          const HlslExpr *target)
{
  for (; target->kind >= HLSL_EXPR_FIELD && target->kind <= HLSL_EXPR_SWIZZLE;
       target = target->operands[0])
    for (guint i = 1; i < target->n_operands; i++)
      walk_expression (walk, target->operands[i]);

  if (target->kind == HLSL_EXPR_VARIABLE)
    target->variable->lacks_value = FALSE;
  else
    walk_expression (walk, target);
}

static void
walk_expression (Walk            walk,
                 const HlslExpr *expression)
{
  if (expression == NULL)
    return;

  switch (expression->kind)
    {
    case HLSL_EXPR_VARIABLE:
      read_variable (walk, expression);
      break;

    case HLSL_EXPR_ASSIGN:
      walk_expression (walk, expression->operands[1]);
      G_GNUC_FALLTHROUGH;
    case HLSL_EXPR_OUTPUT:
    case HLSL_EXPR_REFERENCE:
      write_to (walk, expression->operands[0]);
      break;

    case HLSL_EXPR_CONDITIONAL:
    case HLSL_EXPR_SELECT:
      walk.may_be_later |= walk.is_in_loop;
      G_GNUC_FALLTHROUGH;
    default:
      /* "(void) x" reads nothing. */
      if (expression->kind != HLSL_EXPR_COMMA || expression->n_operands > 1 ||
          expression->has_effects)
        for (guint i = 0; i < expression->n_operands; i++)
          walk_expression (walk, expression->operands[i]);
    }
}

static void
walk_declaration (Walk          walk,
                  HlslVariable *variable)
{
  if (!variable->is_used && warn_is_wanted (walk.c, "unused-variable"))
    hlsl_warn_as (walk.c->unit, "unused-variable", variable->span, "'%s' is never used",
                  variable->name->text);

  variable->lacks_value = variable->storage == HLSL_STORAGE_LOCAL && !variable->type->holds_object;
  walk_expression (walk, variable->initializer);
  variable->lacks_value &= variable->initializer == NULL;
}

static void
walk_statements (Walk            outer,
                 const HlslStmt *statements)
{
  for (const HlslStmt *each = statements; each != NULL; each = each->next)
    {
      Walk walk = outer;

      if (each->kind == HLSL_STMT_DECLARE)
        walk_declaration (walk, each->variable);
      if (!each->tests_last)
        walk_expression (walk, each->expression);

      walk.may_be_later |= walk.is_in_loop;
      walk.is_in_loop |= each->kind == HLSL_STMT_LOOP;
      walk.may_be_later |= each->kind == HLSL_STMT_LOOP && each->other != NULL &&
                           each->other->expression->kind != HLSL_EXPR_UPDATE;
      walk_statements (walk, each->body);
      if (each->kind != HLSL_STMT_SWITCH)
        walk_statements (walk, each->other);
      if (each->tests_last)
        walk_expression (walk, each->expression);
    }
}

void
warn_of_variables (Checker            *c,
                   const HlslFunction *function)
{
  for (guint i = 0; i < function->n_parameters; i++)
    {
      HlslVariable *parameter = function->parameters[i];

      parameter->lacks_value = !(parameter->modifiers & (HLSL_MODIFIER_IN | HLSL_MODIFIER_MESH));
      if (parameter->lacks_value && !parameter->is_written && parameter->name != NULL &&
          parameter->type->components > 0 && warn_is_wanted (c, "parameter-usage"))
        hlsl_warn_as (c->unit, "parameter-usage", parameter->span,
                      "the output '%s' is never written", parameter->name->text);
    }
  walk_statements ((Walk) { c }, function->body);
}
