/* Calls, and the choice among overloads. */

#include "checker.h"
#include "intrinsics/intrinsic.h"

typedef struct
{
  const AstExpr *callee;
  HlslExpr *object; /* or NULL */
  HlslExpr **arguments;
  guint n_arguments;
} Call;

HlslExpr *
check_output (Checker        *c,
              HlslExpr       *target,
              const HlslType *type,
              gboolean        copies_in)
{
  HlslExpr *node;

  if (!check_writable (c, target))
    return check_error (c, target->span);

  if (!hlsl_is_numeric (type) || !hlsl_is_numeric (target->type))
    target = check_convert (c, target, type);
  else if (check_conversion_cost (type, target->type) == CHECK_NO_CONVERSION)
    return check_fail (c, target->span, "the output, '%s', cannot be stored as '%s'", check_name_of (c, type),
                       check_name_of (c, target->type));

  node = check_node (c, HLSL_EXPR_OUTPUT, type, target->span, target);
  node->copies_in = copies_in;
  return node;
}

static guint64
rate_argument (const HlslExpr     *argument,
               const HlslVariable *parameter)
{
  gboolean converts_back = parameter->modifiers & HLSL_MODIFIER_OUT && hlsl_is_numeric (parameter->type);
  guint64 in = 0, out = 0;

  if (parameter->modifiers & HLSL_MODIFIER_IN || !converts_back)
    in = check_conversion_cost (argument->type, parameter->type);
  if (converts_back)
    out = check_conversion_cost (parameter->type, argument->type);
  return in == CHECK_NO_CONVERSION || out == CHECK_NO_CONVERSION ? CHECK_NO_CONVERSION : in + out;
}

static guint64
rate (const HlslFunction *function,
      const Call         *call)
{
  guint64 total = 0;

  if (call->n_arguments > function->n_parameters)
    return CHECK_NO_CONVERSION;

  for (guint i = 0; i < function->n_parameters; i++)
    {
      const HlslVariable *parameter = function->parameters[i];
      guint64 cost = i < call->n_arguments        ? rate_argument (call->arguments[i], parameter)
                     : parameter->initializer != NULL ? 0
                                                      : CHECK_NO_CONVERSION;

      if (cost == CHECK_NO_CONVERSION)
        return cost;
      total += cost;
    }
  return total;
}

const char *
check_argument_types (Checker         *c,
                      HlslExpr *const *arguments,
                      guint            n_arguments)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < n_arguments; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? ", " : "", check_name_of (c, arguments[i]->type));
  return umber_arena_strdup (c->unit->arena, text->str);
}

/* With a @tie, only the overloads that cost that much are listed. */
static HlslExpr *
report_overloads (Checker            *c,
                  const HlslFunction *overloads,
                  const Call         *call,
                  guint64             tie)
{
  HlslExpr *error = check_fail (c, call->callee->span,
                                tie == CHECK_NO_CONVERSION ? "'%s' cannot be called with (%s)"
                                                           : "the call of '%s' with (%s) is ambiguous",
                                call->callee->name->text, check_argument_types (c, call->arguments, call->n_arguments));

  for (; overloads != NULL; overloads = overloads->next_overload)
    if (rate (overloads, call) == tie)
      hlsl_note (c->unit, overloads->result.span, "there is '%s'", check_signature (c, overloads));
  return error;
}

static HlslExpr *
call_function (Checker      *c,
               HlslFunction *function,
               const Call   *call)
{
  HlslExpr **operands = umber_arena_new0 (c->unit->arena, HlslExpr *, function->n_parameters + 1);
  guint n_operands = 0;
  HlslExpr *node;

  if (function->self != NULL)
    {
      HlslExpr *object = call->object != NULL ? check_convert (c, call->object, function->self->type)
                                              : check_self (c, function->self->type, call->callee);

      operands[n_operands] = check_node (c, HLSL_EXPR_REFERENCE, object->type, object->span, object);
      operands[n_operands++]->is_writable = check_mark_written (c, object) == NULL;
    }

  for (guint i = 0; i < function->n_parameters; i++)
    {
      const HlslVariable *parameter = function->parameters[i];

      if (i >= call->n_arguments)
        operands[n_operands++] = parameter->initializer;
      else if (parameter->modifiers & HLSL_MODIFIER_OUT)
        operands[n_operands++] = check_output (c, call->arguments[i], parameter->type,
                                               (parameter->modifiers & HLSL_MODIFIER_IN) != 0);
      else
        operands[n_operands++] = check_convert (c, call->arguments[i], parameter->type);
    }

  check_note_call (c, function, call->callee->span);
  node = check_new_expression (c, HLSL_EXPR_CALL, function->result.type, call->callee->span, operands, n_operands);
  node->function = function;
  return node;
}

static gboolean
needs_no_conversion (const HlslExpr *node,
                     const Call     *call)
{
  for (guint i = 0; i < call->n_arguments; i++)
    if (i >= node->n_operands || node->operands[i] == NULL ||
        check_conversion_cost (call->arguments[i]->type, node->operands[i]->type) != 0)
      return FALSE;
  return TRUE;
}

static HlslExpr *
call_symbol (Checker          *c,
             const HlslSymbol *symbol,
             const Call       *call)
{
  guint64 lowest = CHECK_NO_CONVERSION;
  HlslFunction *best = NULL;
  gboolean is_tied = FALSE;

  if (symbol->kind != HLSL_SYMBOL_FUNCTION)
    return check_fail (c, call->callee->span, "'%s' is not a function", call->callee->name->text);

  for (HlslFunction *each = symbol->overloads; each != NULL; each = each->next_overload)
    {
      guint64 cost = rate (each, call);

      is_tied = cost == lowest || (cost > lowest && is_tied);
      if (cost < lowest)
        {
          lowest = cost;
          best = each;
        }
    }

  if (symbol->intrinsic != NULL && (symbol->scope == c->global || best == NULL))
    {
      HlslExpr *node = check_intrinsic (c, symbol->intrinsic, call->callee, NULL, call->arguments,
                                        call->n_arguments, symbol->overloads != NULL);

      /* A shader's own overload wins only where it fits exactly, and the intrinsic does not. */
      if (node != NULL && (lowest != 0 || needs_no_conversion (node, call)))
        return node;
    }

  if (best == NULL || is_tied)
    return report_overloads (c, symbol->overloads, call, lowest);
  return call_function (c, best, call);
}

static HlslExpr *
call_method (Checker *c,
             Call    *call)
{
  const HlslType *type = call->object->type;
  const HlslIntrinsic *intrinsic;
  const HlslSymbol *symbol;
  const char *family;

  if (type->kind == HLSL_TYPE_STRUCT && (symbol = check_find_member (type->record->scope, call->callee->name)))
    return call_symbol (c, symbol, call);
  if (type->kind != HLSL_TYPE_OBJECT)
    return check_no_member (c, type, call->callee);

  if ((intrinsic = hlsl_find_intrinsic (call->callee->name->text, type->object)) != NULL)
    return check_intrinsic (c, intrinsic, call->callee, call->object, call->arguments, call->n_arguments, FALSE);
  if ((family = hlsl_find_unsupported_name (call->callee->name->text)) == NULL)
    return check_no_member (c, type, call->callee);

  check_refuse (c, call->callee->span, family);
  return check_error (c, call->callee->span);
}

HlslExpr *
check_call (Checker       *c,
            const AstExpr *syntax)
{
  Call call = { syntax->left };
  const HlslSymbol *symbol = NULL;

  if (call.callee->kind == AST_MEMBER)
    call.object = check_contents (c, check_expression (c, call.callee->left));
  else if (call.callee->kind == AST_NAME)
    symbol = check_lookup (c, call.callee, "function");
  else
    return check_fail (c, syntax->span, "this is not a function");

  if (symbol != NULL && (symbol->kind == HLSL_SYMBOL_TYPE || symbol->kind == HLSL_SYMBOL_BUILTIN_TYPE))
    return check_constructor (c, check_named_type (c, symbol, call.callee), syntax);

  if (!check_arguments (c, syntax->arguments, &call.arguments, &call.n_arguments) ||
      (call.object != NULL ? is_error (call.object) : symbol == NULL))
    return check_error (c, syntax->span);
  return symbol != NULL ? call_symbol (c, symbol, &call) : call_method (c, &call);
}
