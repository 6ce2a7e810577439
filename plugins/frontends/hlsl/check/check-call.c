/* Calls of functions, methods and operators, and their arguments. */

#include "intrinsics/intrinsic.h"
#include "overload.h"

#define MAX_DEFAULTED 1000000
#define MAX_DEFAULT_HEIGHT 64

HlslExpr *
check_output (Checker        *c,
              HlslExpr       *target,
              const HlslType *type,
              gboolean        copies_in)
{
  /* As in DXC, a global resource may be an inout argument. Nothing is written back to it. */
  gboolean is_bound = copies_in && hlsl_type_innermost (type)->kind == HLSL_TYPE_OBJECT &&
                      check_mark_written (c, target) != NULL;
  HlslExpr *node;

  /* A call that is never made may be given a temporary, as from declval<T> (). */
  if (!is_bound && !c->flow.is_unevaluated && !check_writable (c, target))
    return check_error (c, target->span);

  if (!hlsl_is_numeric (type) || !hlsl_is_numeric (target->type))
    {
      HlslExpr *part = check_convert (c, target, type);

      /* A base is written in place, and a look-alike through a copy. */
      target = part->kind == HLSL_EXPR_CONVERT ? target : part;
    }
  else if (check_conversion_cost (type, target->type) == CHECK_NO_CONVERSION)
    return check_fail (c, target->span, "the output, '%s', cannot be stored as '%s'",
                       check_name_of (c, type), check_name_of (c, target->type));

  node = check_node (c, HLSL_EXPR_OUTPUT, type, target->span, target);
  node->copies_in = copies_in;
  return node;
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

static HlslExpr *
refer_to (Checker  *c,
          HlslExpr *object)
{
  HlslExpr *node = check_node (c, HLSL_EXPR_REFERENCE, object->type, object->span, object);

  node->is_writable = check_mark_written (c, object) == NULL;
  return node;
}

static gboolean
count_nodes (Checker        *c,
             const HlslExpr *node,
             guint           height)
{
  gboolean fits = ++c->n_defaulted <= MAX_DEFAULTED && height <= MAX_DEFAULT_HEIGHT;

  for (guint i = 0; fits && i < node->n_operands; i++)
    fits = node->operands[i] == NULL || count_nodes (c, node->operands[i], height + 1);
  return fits;
}

/* Calls share a default's tree, which may call a function with defaults of its own. Later phases
 * walk all of it at each use. */
static HlslExpr *
use_default (Checker            *c,
             const HlslVariable *parameter,
             HlslSpan            span)
{
  if (count_nodes (c, parameter->initializer, 1))
    return parameter->initializer;
  if (c->n_defaulted > MAX_DEFAULTED)
    return check_fail (c, span, "default arguments pass the limit of %d expressions, counting each "
                                "use", MAX_DEFAULTED);
  return check_fail (c, span, "a default argument, with those inside it, is more than %d operators "
                              "deep", MAX_DEFAULT_HEIGHT);
}

static HlslExpr *
call_function (Checker      *c,
               HlslFunction *function,
               const Call   *call)
{
  HlslExpr **operands = umber_arena_new0 (c->unit->arena, HlslExpr *, function->n_parameters + 1);
  guint n_operands = 0;
  HlslExpr *node;

  check_complete_signature (c, function);
  if (function->self != NULL)
    operands[n_operands++] = refer_to (c, call->object != NULL
                                            ? check_subobject (c, call->object, function->self->type)
                                            : check_self (c, function->self->type, call->callee));

  for (guint i = 0; i < function->n_parameters; i++)
    {
      const HlslVariable *parameter = function->parameters[i];

      if (i >= call->n_arguments)
        operands[n_operands++] = use_default (c, parameter, call->callee->span);
      else if (parameter->modifiers & HLSL_MODIFIER_GROUPSHARED)
        operands[n_operands++] = refer_to (c, call->arguments[i]);
      else if (parameter->modifiers & HLSL_MODIFIER_OUT)
        operands[n_operands++] = check_output (c, call->arguments[i], parameter->type,
                                               (parameter->modifiers & HLSL_MODIFIER_IN) != 0);
      else
        operands[n_operands++] = check_assigned (c, call->arguments[i], parameter->type);
    }

  check_note_call (c, function, call->callee->span);
  node = check_new_expression (c, HLSL_EXPR_CALL, function->result.type, call->callee->span,
                               operands, n_operands);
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
call_best (Checker          *c,
           const Candidates *candidates,
           const Call       *call)
{
  HlslFunction *function = candidates->is_clear ? candidates->best->function : NULL;

  return function != NULL ? call_function (c, function, call)
                          : overload_report (c, candidates, call);
}

static HlslExpr *
call_symbol (Checker          *c,
             const HlslSymbol *symbol,
             const Call       *call)
{
  Candidates candidates = overload_resolve (c, symbol, call);
  const Candidate *best = candidates.best;

  if (symbol->intrinsic != NULL && symbol->scope->owner == NULL &&
      (symbol->scope == c->global || best->function == NULL))
    {
      HlslExpr *node = check_intrinsic (c, symbol->intrinsic, call->callee, NULL, call->arguments,
                                        call->n_arguments);

      /* A shader's own overload wins only where it fits exactly, and the intrinsic does not. */
      if (node != NULL && (best->cost != 0 || needs_no_conversion (node, call)))
        return node;
      if (node == NULL && candidates.count == 0)
        return overload_report_intrinsic (c, symbol->intrinsic, call);
    }
  return call_best (c, &candidates, call);
}

HlslExpr *
check_overloaded_operator (Checker        *c,
                           HlslTokenKind   op,
                           HlslExpr      **operands,
                           guint           n_operands,
                           HlslSpan        span)
{
  const HlslType *first = operands[0]->type, *last = operands[n_operands - 1]->type;
  const HlslSymbol *symbol = NULL;
  Candidates candidates;
  AstExpr name;
  Call call;

  if (hlsl_is_object (first, HLSL_OBJECT_CONSTANTS))
    first = first->element;
  if (first->record == NULL && last->record == NULL)
    return NULL;

  name = (AstExpr) { AST_NAME, .span = span, .name = hlsl_operator_name (c->unit, op) };
  if (first->kind == HLSL_TYPE_STRUCT && first->record != NULL &&
      (symbol = check_find_member (first->record->scope, name.name)) != NULL)
    return call_symbol (c, symbol,
                        &(Call) { &name, check_contents (c, operands[0]), operands + 1,
                                 n_operands - 1 });

  for (HlslScope *scope = c->scope; symbol == NULL && scope != NULL; scope = scope->parent)
    if (scope->owner == NULL)
      symbol = check_find_member (scope, name.name);
  call = (Call) { &name, NULL, operands, n_operands };
  candidates = overload_resolve (c, symbol, &call);

  /* An enum has the built-in operators, unless the shader's is for just these types. */
  if (first->kind != HLSL_TYPE_STRUCT && last->kind != HLSL_TYPE_STRUCT &&
      candidates.best->cost != 0)
    return NULL;
  return candidates.count > 0 ? call_best (c, &candidates, &call) : NULL;
}

/* Calls something that is not a function, which takes an operator(). */
static HlslExpr *
call_value (Checker    *c,
            HlslExpr   *value,
            const Call *call)
{
  HlslExpr **operands = umber_arena_new0 (c->unit->arena, HlslExpr *, call->n_arguments + 1);
  HlslExpr *node = is_error (value) ? value : NULL;

  operands[0] = value;
  for (guint i = 0; i < call->n_arguments; i++)
    operands[i + 1] = call->arguments[i];

  if (node == NULL)
    node = check_overloaded_operator (c, HLSL_TOKEN_OPEN_PAREN, operands, call->n_arguments + 1,
                                      call->callee->span);
  return node != NULL ? node : check_fail (c, call->callee->span, "this is a '%s', not a function",
                                           check_name_of (c, value->type));
}

static HlslExpr *
call_method (Checker *c,
             Call    *call)
{
  const HlslType *type = call->object->type;
  const HlslIntrinsic *intrinsic;
  const HlslSymbol *symbol;
  const char *family;

  if (type->object == NULL || type->kind == HLSL_TYPE_ARRAY)
    {
      symbol = check_member_symbol (c, type, call->callee);
      if (symbol == NULL)
        return check_error (c, call->callee->span);
      return symbol->kind == HLSL_SYMBOL_FUNCTION
               ? call_symbol (c, symbol, call)
               : call_value (c, check_member (c, call->callee), call);
    }

  if ((intrinsic = hlsl_find_intrinsic (call->callee->name->text, type->object)) != NULL)
    {
      HlslExpr *node = check_intrinsic (c, intrinsic, call->callee, call->object, call->arguments,
                                        call->n_arguments);

      return node != NULL ? node : overload_report_intrinsic (c, intrinsic, call);
    }
  if ((family = hlsl_find_unsupported_name (call->callee->name->text)) == NULL)
    return check_no_member (c, type, call->callee);

  check_refuse (c, call->callee->span, family);
  return check_error (c, call->callee->span);
}

/* Whether @name is declared somewhere, but not where it could be seen from here. */
static gboolean
is_hidden (Checker       *c,
           const AstExpr *name)
{
  return name->left == NULL && name->name->symbol != NULL &&
         check_find_visible (c, name->name) == NULL;
}

/* Such a function is looked for beside the types of its arguments. */
static HlslExpr *
call_by_arguments (Checker       *c,
                   const AstExpr *syntax,
                   Call          *call)
{
  Candidates candidates;

  if (!check_arguments (c, syntax->arguments, &call->arguments, &call->n_arguments))
    return check_error (c, syntax->span);

  candidates = overload_resolve (c, NULL, call);
  if (candidates.count > 0)
    return call_best (c, &candidates, call);

  check_lookup (c, call->callee, "function");
  return check_error (c, syntax->span);
}

HlslExpr *
check_call (Checker       *c,
            const AstExpr *syntax)
{
  Call call = { syntax->left };
  const HlslSymbol *symbol = NULL;
  HlslExpr *value = NULL;

  if (call.callee->kind == AST_MEMBER)
    call.object = check_contents (c, check_expression (c, call.callee->left));
  else if (call.callee->kind == AST_NAME && is_hidden (c, call.callee))
    return call_by_arguments (c, syntax, &call);
  else if (call.callee->kind == AST_NAME)
    symbol = check_lookup (c, call.callee, "function");
  else
    value = check_expression (c, call.callee);

  if (symbol != NULL && check_is_type (symbol))
    return check_constructor (c, check_named_type (c, symbol, call.callee), syntax);
  if (symbol != NULL && symbol->kind != HLSL_SYMBOL_FUNCTION)
    value = check_symbol_use (c, symbol, call.callee);

  if (!check_arguments (c, syntax->arguments, &call.arguments, &call.n_arguments))
    return check_error (c, syntax->span);
  if (value != NULL)
    return call_value (c, value, &call);
  if (symbol != NULL)
    return call_symbol (c, symbol, &call);
  return call.object != NULL && !is_error (call.object) ? call_method (c, &call)
                                                        : check_error (c, syntax->span);
}
