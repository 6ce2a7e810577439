/* Expressions: the dispatch, names, and what every kind of node needs. */

#include "checker.h"

HlslExpr *
check_new_expression (Checker         *c,
                      HlslExprKind     kind,
                      const HlslType  *type,
                      HlslSpan         span,
                      HlslExpr *const *operands,
                      guint            n_operands)
{
  HlslExpr *node = umber_arena_alloc (c->unit->arena,
                                      sizeof (HlslExpr) + n_operands * sizeof (HlslExpr *));

  node->kind = kind;
  node->type = type;
  node->span = span;
  node->n_operands = n_operands;
  node->has_effects = kind >= HLSL_EXPR_ASSIGN && kind != HLSL_EXPR_INTRINSIC;
  node->is_constant = !node->has_effects && kind != HLSL_EXPR_ERROR;

  for (guint i = 0; i < n_operands; i++)
    if ((node->operands[i] = operands[i]) != NULL)
      {
        node->is_constant &= operands[i]->is_constant;
        node->has_effects |= operands[i]->has_effects;
        if (is_error (operands[i]))
          node->type = &hlsl_error_type;
      }
  return node;
}

HlslExpr *
check_fail (Checker    *c,
            HlslSpan    span,
            const char *format,
            ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  hlsl_error (c->unit, span, "%s", message);
  return check_error (c, span);
}

HlslExpr *
check_error (Checker  *c,
             HlslSpan  span)
{
  return check_new_expression (c, HLSL_EXPR_ERROR, &hlsl_error_type, span, NULL, 0);
}

HlslExpr *
check_variable_use (Checker      *c,
                    HlslVariable *variable,
                    HlslSpan      span)
{
  HlslExpr *node;

  if (variable->type->kind == HLSL_TYPE_STRING)
    return variable->initializer;
  if (hlsl_is_unsized (variable->type) && !variable->type->holds_object)
    return check_fail (c, span, "'%s' is used before its length is known", variable->name->text);

  node = check_new_expression (c, HLSL_EXPR_VARIABLE, variable->type, span, NULL, 0);
  node->variable = variable;
  node->is_constant = variable->constant != UMBER_NONE;
  variable->is_used = TRUE;

  if (c->function != NULL &&
      (variable->storage == HLSL_STORAGE_GROUPSHARED || variable->type->holds_object))
    umber_arena_append (c->unit->arena, c->function->shared, c->function->n_shared, variable);
  return node;
}

/* The "this" through which a method reaches @name, a member of @owner. */
HlslExpr *
check_self (Checker        *c,
            const HlslType *owner,
            const AstExpr  *name)
{
  if (c->function == NULL || c->function->self == NULL ||
      !check_has_subobject (c->function->self->type, owner))
    return check_fail (c, name->span, "'%s' needs an object of type '%s'", name->name->text,
                       check_name_of (c, owner));
  return check_subobject (c, check_variable_use (c, c->function->self, name->span), owner);
}

HlslExpr *
check_symbol_use (Checker          *c,
                  const HlslSymbol *symbol,
                  const AstExpr    *name)
{
  HlslVariable *variable;
  HlslExpr *node;

  switch (symbol->kind)
    {
    case HLSL_SYMBOL_VARIABLE:
      return check_variable_use (c, symbol->variable, name->span);

    case HLSL_SYMBOL_FIELD:
      return check_field (c, check_self (c, symbol->type, name), symbol->variable->index,
                          name->span);

    case HLSL_SYMBOL_UNIFORM:
      node = check_contents (c, check_variable_use (c, symbol->buffer, name->span));
      return symbol->variable != NULL ? check_field (c, node, symbol->variable->index, name->span)
                                      : node;

    case HLSL_SYMBOL_ENUMERATOR:
      node = check_new_integer (c, symbol->type->scalar, symbol->value, name->span);
      node->type = symbol->type;
      return node;

    case HLSL_SYMBOL_FUNCTION:
      return check_fail (c, name->span, "'%s' is a function, and must be called", name->name->text);

    default:
      if (!check_is_variable_template (symbol))
        return check_fail (c, name->span, "'%s' is not a value", name->name->text);
      variable = check_variable_template (c, symbol->templates, name);
      return variable != NULL ? check_variable_use (c, variable, name->span)
                              : check_error (c, name->span);
    }
}

static HlslExpr *
check_name (Checker       *c,
            const AstExpr *syntax)
{
  const HlslSymbol *symbol = check_lookup (c, syntax, "name");

  return symbol != NULL ? check_symbol_use (c, symbol, syntax) : check_error (c, syntax->span);
}

static HlslExpr *
check_sizeof (Checker       *c,
              const AstExpr *syntax)
{
  const AstExpr *operand = syntax->left;
  const AstExpr *name = operand->kind == AST_TYPE && operand->type->lengths == NULL
                          ? operand->type->name
                          : operand;
  const HlslSymbol *symbol = NULL;
  const HlslType *type;

  /* The parser may not have known whether a name is a type's. */
  if (name != NULL && name->kind == AST_NAME && (symbol = check_lookup (c, name, "name")) == NULL)
    return check_error (c, syntax->span);
  if (symbol != NULL && (!check_is_type (symbol) || check_is_variable_template (symbol)))
    type = check_symbol_use (c, symbol, name)->type;
  else if (symbol != NULL || operand->kind == AST_TYPE)
    type = check_type_argument (c, operand);
  else
    type = check_unevaluated (c, operand)->type;

  if (!check_is_storable (c, type, syntax->span))
    return check_error (c, syntax->span);
  if (type->holds_object || (hlsl_is_numeric (type) && hlsl_is_literal (type->scalar)))
    return check_fail (c, syntax->span, "a resource or an untyped literal has no size");
  return check_new_integer (c, HLSL_UINT, hlsl_type_size (type), syntax->span);
}

static HlslExpr *
check_written_cast (Checker       *c,
                    const AstExpr *syntax)
{
  Qualified target = check_type (c, syntax->type);
  HlslExpr *node = check_cast (c, check_expression (c, syntax->left), target.type, syntax->extent);

  node->is_precise |= (target.modifiers & HLSL_MODIFIER_PRECISE) != 0;
  return node;
}

static inline HlslExpr *
check_by_kind (Checker       *c,
               const AstExpr *syntax)
{
  switch (syntax->kind)
    {
    case AST_LITERAL:
      return check_literal (c, syntax);
    case AST_BOOL:
      return check_new_integer (c, HLSL_BOOL, syntax->op, syntax->span);
    case AST_STRING:
      return check_string (c, syntax);
    case AST_NAME:
      return check_name (c, syntax);
    case AST_MEMBER:
      return check_member (c, syntax);
    case AST_INDEX:
      return check_index (c, syntax);
    case AST_CALL:
      return check_call (c, syntax);
    case AST_SIZEOF:
      return check_sizeof (c, syntax);
    case AST_PREFIX:
    case AST_POSTFIX:
      return check_unary (c, syntax);
    case AST_BINARY:
      return check_binary (c, syntax);
    case AST_CONDITIONAL:
      return check_conditional (c, syntax);
    case AST_CAST:
      return check_written_cast (c, syntax);
    case AST_LIST:
      return check_fail (c, syntax->span, "a list in braces can only initialize a variable");
    default:
      return check_fail (c, syntax->span, "expected a value");
    }
}

/* A fault in an operator is shown at the operator, and one in its result under all of its text. */
HlslExpr *
check_expression (Checker       *c,
                  const AstExpr *syntax)
{
  HlslExpr *node;

  check_descend (c);
  node = check_by_kind (c, syntax);
  check_ascend (c);
  node->span = syntax->extent;
  return node;
}

Truth
check_truth (Checker        *c,
             const HlslExpr *condition)
{
  UmberValue known;

  if (!condition->is_constant || is_error (condition) ||
      (known = hlsl_evaluate (c->evaluator, condition)) == UMBER_NONE)
    return SOMETIMES;
  return umber_constant_get_bits (c->unit->module, known) != 0 ? ALWAYS : NEVER;
}

gboolean
check_arguments (Checker         *c,
                 const AstExpr   *list,
                 HlslExpr      ***arguments,
                 guint           *n_arguments)
{
  gboolean all_good = TRUE;

  *arguments = NULL;
  *n_arguments = 0;
  for (; list != NULL; list = list->next)
    {
      HlslExpr *argument = check_expression (c, list);

      all_good = all_good && !is_error (argument);
      umber_arena_append (c->unit->arena, *arguments, *n_arguments, argument);
    }
  return all_good;
}

gboolean
check_known_integer (Checker        *c,
                     const HlslExpr *value,
                     gint64         *number)
{
  UmberValue known;

  if (!value->is_constant || !hlsl_is_numeric (value->type) || value->type->components != 1 ||
      hlsl_is_float (value->type->scalar))
    return FALSE;

  if (value->kind == HLSL_EXPR_LITERAL)
    *number = value->integer;
  else if ((known = hlsl_evaluate (c->evaluator, value)) != UMBER_NONE)
    *number = umber_constant_get_int (c->unit->module, known);
  else
    return FALSE;
  return TRUE;
}

gboolean
check_integer_constant (Checker       *c,
                        const AstExpr *syntax,
                        const char    *what,
                        gint64        *number)
{
  HlslExpr *value = check_expression (c, syntax);

  if (check_known_integer (c, value, number))
    return TRUE;

  if (!is_error (value))
    hlsl_error (c->unit, value->span, "%s must be an integer that is known at compile time", what);
  if (value->kind == HLSL_EXPR_VARIABLE && value->variable->storage == HLSL_STORAGE_SPEC_CONSTANT)
    hlsl_note (c->unit, value->variable->span,
               "the application may change a specialization constant");
  return FALSE;
}
