/* Declarations and definitions of functions and methods, and the graph of their calls. */

#include "checker.h"
#include "intrinsics/intrinsic.h"

#define MAX_CALL_DEPTH 256
#define IN_AND_OUT (HLSL_MODIFIER_IN | HLSL_MODIFIER_OUT)

const char *
check_signature (Checker            *c,
                 const HlslFunction *function)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "%s %s(", check_name_of (c, function->result.type),
                   function->result.name->text);
  for (guint i = 0; i < function->n_parameters; i++)
    {
      HlslModifiers modifiers = function->parameters[i]->modifiers;

      g_string_append_printf (text, "%s%s%s", i > 0 ? ", " : "",
                              modifiers & HLSL_MODIFIER_GROUPSHARED ? "groupshared "
                              : !(modifiers & HLSL_MODIFIER_OUT)    ? ""
                              : modifiers & HLSL_MODIFIER_IN        ? "inout "
                                                                    : "out ",
                              check_name_of (c, function->parameters[i]->type));
    }
  return umber_arena_printf (c->unit->arena, "%s)", text->str);
}

/* A declaration may name a struct that is not complete yet. A call or a body @needs_it. */
static void
require_passable (Checker      *c,
                  HlslVariable *variable,
                  gboolean      needs_it)
{
  if ((variable->type->kind == HLSL_TYPE_STRUCT) == needs_it &&
      !check_is_storable (c, variable->type, variable->span))
    variable->type = &hlsl_error_type;
}

void
check_complete_signature (Checker      *c,
                          HlslFunction *function)
{
  require_passable (c, &function->result, TRUE);
  for (guint i = 0; i < function->n_parameters; i++)
    require_passable (c, function->parameters[i], TRUE);
}

/* A groupshared parameter is its argument, and no copy. */
static void
check_reference (Checker      *c,
                 HlslVariable *parameter)
{
  if (parameter->modifiers & IN_AND_OUT)
    hlsl_error (c->unit, parameter->span, "a groupshared parameter cannot be in or out");
  else if (c->unit->options->version < HLSL_202X)
    hlsl_warn_as (c->unit, "hlsl-202x-extensions", parameter->span,
                  "groupshared parameters came with HLSL 202x");
  parameter->modifiers |= IN_AND_OUT;
}

static HlslVariable *
check_parameter (Checker       *c,
                 const AstDecl *syntax)
{
  HlslVariable *parameter = check_new_variable (c, syntax, check_type (c, syntax->type),
                                                ON_PARAMETER);

  if (parameter->modifiers & (HLSL_MODIFIER_STATIC | HLSL_MODIFIER_EXTERN))
    hlsl_error (c->unit, syntax->span, "a parameter cannot be static or extern");
  if (parameter->modifiers & HLSL_MODIFIER_GROUPSHARED)
    check_reference (c, parameter);
  if ((parameter->modifiers & (IN_AND_OUT | HLSL_MODIFIER_UNIFORM)) ==
      (HLSL_MODIFIER_OUT | HLSL_MODIFIER_UNIFORM))
    hlsl_error (c->unit, syntax->span, "an output cannot be uniform");
  if (syntax->initializer != NULL &&
      (parameter->modifiers & HLSL_MODIFIER_OUT || syntax->initializer->kind == AST_LIST))
    hlsl_error (c->unit, syntax->span, "a default is an expression, and an output has none");
  if (!(parameter->modifiers & HLSL_MODIFIER_OUT))
    parameter->modifiers |= HLSL_MODIFIER_IN;

  if (!(hlsl_is_unsized (parameter->type) && parameter->type->holds_object))
    require_passable (c, parameter, FALSE);

  if (syntax->initializer != NULL)
    parameter->initializer = check_initializer (c, syntax->initializer, &parameter->type);
  return parameter;
}

HlslFunction *
check_header (Checker       *c,
              const AstDecl *syntax,
              Qualified      result)
{
  HlslFunction *function = umber_arena_new0 (c->unit->arena, HlslFunction, 1);
  HlslFunction *outer = c->function;

  c->function = function;
  function->is_const = syntax->is_const;
  function->order = ++c->n_declared;
  function->result = *check_new_variable (c, syntax, result, ON_FUNCTION);
  if (function->result.type->kind != HLSL_TYPE_VOID)
    require_passable (c, &function->result, FALSE);

  for (const AstDecl *each = syntax->members; each != NULL; each = each->next)
    umber_arena_append (c->unit->arena, function->parameters, function->n_parameters,
                        check_parameter (c, each));

  if (c->scope->owner != NULL && !(result.modifiers & HLSL_MODIFIER_STATIC))
    function->self = hlsl_new (c->unit, HlslVariable, hlsl_intern (c->unit, "this"), syntax->span,
                               c->scope->owner);
  c->function = outer;
  return function;
}

gboolean
check_have_same_parameters (const HlslFunction *a,
                            const HlslFunction *b)
{
  for (guint i = 0; i < MIN (a->n_parameters, b->n_parameters); i++)
    if (!hlsl_type_equal (a->parameters[i]->type, b->parameters[i]->type) ||
        a->parameters[i]->type->kind == HLSL_TYPE_ERROR ||
        (a->parameters[i]->modifiers ^ b->parameters[i]->modifiers) &
          (HLSL_MODIFIER_OUT | HLSL_MODIFIER_GROUPSHARED))
      return FALSE;
  return a->n_parameters == b->n_parameters && a->is_const == b->is_const;
}

/* Calls already point to @older, so it takes over what the new declaration says. */
static void
redeclare (Checker       *c,
           HlslFunction  *older,
           HlslFunction  *newer,
           const AstDecl *syntax)
{
  HlslModifiers lasting = HLSL_MODIFIER_EXPORT | HLSL_MODIFIER_PRECISE;

  if (!hlsl_type_equal (older->result.type, newer->result.type) &&
      older->result.type->kind != HLSL_TYPE_ERROR && newer->result.type->kind != HLSL_TYPE_ERROR)
    {
      hlsl_error (c->unit, syntax->span, "'%s' was declared with another result",
                  syntax->name->text);
      hlsl_note (c->unit, older->result.span, "it is '%s' here", check_signature (c, older));
    }

  /* What either declaration says holds for both. */
  for (guint i = 0; i < newer->n_parameters; i++)
    {
      HlslVariable *a = older->parameters[i], *b = newer->parameters[i];

      a->initializer = b->initializer = b->initializer != NULL ? b->initializer : a->initializer;
      a->modifiers |= b->modifiers & HLSL_MODIFIER_PRECISE;
      b->modifiers |= a->modifiers & HLSL_MODIFIER_PRECISE;
    }
  older->result.modifiers |= newer->result.modifiers & lasting;
  newer->result.modifiers |= older->result.modifiers & lasting;
  if (syntax->body == NULL)
    return;

  if (newer->result.attributes == NULL)
    newer->result.attributes = older->result.attributes;

  older->result = newer->result;
  older->parameters = newer->parameters;
  if (older->unsupported == NULL)
    {
      older->unsupported = newer->unsupported;
      older->unsupported_span = newer->unsupported_span;
    }
}

HlslSymbol *
check_function_symbol (Checker       *c,
                       const AstDecl *syntax)
{
  HlslSymbol *symbol = check_find_here (c->scope, syntax->name);

  if (symbol == NULL || symbol->kind != HLSL_SYMBOL_FUNCTION)
    {
      symbol = check_declare (c, c->scope, HLSL_SYMBOL_FUNCTION, syntax->name, syntax->span);
      symbol->intrinsic = hlsl_find_intrinsic (syntax->name->text, NULL);
    }
  return symbol;
}

static HlslFunction *
declare_function (Checker       *c,
                  HlslFunction  *function,
                  const AstDecl *syntax,
                  gboolean       specializes)
{
  HlslSymbol *symbol = check_function_symbol (c, syntax);
  HlslFunction *older = overload_find_same (symbol, function);

  /* "template <> void S<int>::f () { … }" takes the place of the template's own, in any order. */
  if (older != NULL && older->is_specialized && !specializes)
    return function;
  if (older != NULL && specializes && !older->is_specialized && !older->is_called)
    {
      older->is_specialized = TRUE;
      older->is_defined = FALSE;
    }

  if (older != NULL && older->is_defined && syntax->body != NULL)
    {
      hlsl_error (c->unit, syntax->span, "'%s' is already defined", check_signature (c, function));
      hlsl_note (c->unit, older->result.span, "the first definition is here");
      return function;
    }
  if (older != NULL)
    {
      redeclare (c, older, function, syntax);
      return older;
    }

  if (syntax->qualifier != NULL)
    hlsl_error (c->unit, syntax->span, "'%s' was not declared there", check_signature (c, function));
  overload_add (c, symbol, function);
  return function;
}

static void
declare_parameter (Checker      *c,
                   HlslVariable *parameter)
{
  if (parameter != NULL)
    check_declare (c, c->scope, HLSL_SYMBOL_VARIABLE, parameter->name, parameter->span)->variable =
      parameter;
}

static void
check_end (Checker      *c,
           HlslFunction *function,
           HlslSpan      end)
{
  const HlslVariable *result = &function->result;

  if (result->type->kind > HLSL_TYPE_VOID && !c->flow.is_dead && c->flow.has_return)
    hlsl_warn_as (c->unit, "return-type", end, "'%s' may end without returning a value",
                  result->name->text);
  else if (result->type->kind > HLSL_TYPE_VOID && !c->flow.is_dead)
    hlsl_error (c->unit, end, "'%s' ends without returning a value", result->name->text);
}

static void
check_body (Checker       *c,
            HlslFunction  *function,
            const AstDecl *syntax)
{
  HlslFunction *outer = c->function;
  HlslVariable *buffer = c->buffer;
  guint n_errors = c->unit->n_errors;
  Flow flow = c->flow;

  check_complete_signature (c, function);
  c->function = function;
  c->buffer = NULL;
  c->flow = (Flow) { 0 };

  c->scope = check_new_scope (c);
  declare_parameter (c, function->self);
  for (guint i = 0; i < function->n_parameters; i++)
    declare_parameter (c, function->parameters[i]);
  function->body = check_statements (c, syntax->body->body);
  check_close_scope (c);

  if (!syntax->has_fault)
    check_end (c, function, syntax->body->span);
  if (c->unit->options->warnings != NULL && !syntax->has_fault && c->unit->n_errors == n_errors)
    warn_of_variables (c, function);

  c->function = outer;
  c->buffer = buffer;
  c->flow = flow;
}

void
check_function (Checker       *c,
                const AstDecl *syntax,
                Qualified      result)
{
  HlslScope *outer = c->scope;
  HlslScope *home = syntax->qualifier != NULL ? check_lookup_scope (c, syntax->qualifier) : outer;
  HlslFunction *function;
  HlslScope *inside;

  if (c->function != NULL)
    hlsl_error (c->unit, syntax->span, "a function cannot be declared inside another");
  if (home == NULL || c->function != NULL)
    return;

  inside = c->scope = check_member_scope (c, home);
  function = check_header (c, syntax, result);
  c->scope = home;
  function = declare_function (c, function, syntax, outer->is_specialization);
  function->is_defined |= syntax->body != NULL;
  c->scope = inside;

  /* A method sees all the members of its struct, the later ones too. */
  if (inside->is_in_template)
    check_defer_body (c, function, syntax);
  else if (syntax->body != NULL && home->owner != NULL && !home->owner->record->is_complete)
    c->method_bodies = hlsl_new (c->unit, HlslPendingBody, function, home, syntax,
                                 .next = c->method_bodies);
  else if (syntax->body != NULL)
    check_body (c, function, syntax);
  c->scope = outer;
}

void
check_method_bodies (Checker *c)
{
  HlslPendingBody *in_order = NULL;

  while (c->method_bodies != NULL && c->method_bodies->scope == c->scope)
    {
      HlslPendingBody *pending = c->method_bodies;

      c->method_bodies = pending->next;
      pending->next = in_order;
      in_order = pending;
    }
  for (; in_order != NULL; in_order = in_order->next)
    check_body (c, in_order->function, in_order->syntax);
}

static void
demand_body (Checker      *c,
             HlslFunction *function,
             HlslSpan      call)
{
  HlslPendingBody *body = g_steal_pointer (&function->unchecked);

  function->is_called = TRUE;
  if (body == NULL)
    return;

  body->demand = (HlslDemand) { check_signature (c, function), call, c->unit->demand };
  body->template_depth = c->template_depth + 1;
  body->next = c->template_bodies;
  c->template_bodies = body;
}

void
check_defer_body (Checker       *c,
                  HlslFunction  *function,
                  const AstDecl *syntax)
{
  if (syntax->body == NULL)
    return;

  function->is_defined = TRUE;
  function->unchecked = hlsl_new (c->unit, HlslPendingBody, function, c->scope, syntax);
  if (function->is_called)
    demand_body (c, function, syntax->span);
}

/* Of a template's instances, only the first that is at fault is reported. */
void
check_template_bodies (Checker *c)
{
  g_autoptr (GHashTable) faulty = NULL;
  HlslPendingBody *reversed = g_steal_pointer (&c->template_bodies);

  while (reversed != NULL)
    {
      HlslPendingBody *body = reversed;

      reversed = body->next;
      body->next = c->template_bodies;
      c->template_bodies = body;
    }

  while (c->template_bodies != NULL && !umber_context_has_too_many_errors (c->unit->context))
    {
      const HlslPendingBody *body = c->template_bodies;
      guint n_errors = c->unit->n_errors;

      c->template_bodies = body->next;
      if (faulty != NULL && g_hash_table_contains (faulty, body->syntax))
        continue;

      c->template_depth = body->template_depth;
      c->scope = body->scope;
      c->unit->demand = &body->demand;
      check_body (c, body->function, body->syntax);
      if (c->unit->n_errors > n_errors)
        {
          faulty = faulty != NULL ? faulty : g_hash_table_new (NULL, NULL);
          g_hash_table_add (faulty, (gpointer) body->syntax);
        }
    }
  c->unit->demand = NULL;
  c->scope = c->global;
}

HlslExpr *
check_unevaluated (Checker       *c,
                   const AstExpr *syntax)
{
  gboolean was_unevaluated = c->flow.is_unevaluated;
  HlslExpr *value;

  c->flow.is_unevaluated = TRUE;
  value = check_expression (c, syntax);
  c->flow.is_unevaluated = was_unevaluated;
  return value;
}

void
check_note_call (Checker      *c,
                 HlslFunction *callee,
                 HlslSpan      span)
{
  HlslFunction *caller = c->function != NULL ? c->function : &c->initializers;

  if (c->flow.is_unevaluated)
    return;

  demand_body (c, callee, span);
  caller->callees = hlsl_new (c->unit, HlslCallee, callee, span, caller->callees);
}

/* Reports what stands in the way of compiling @function and all that it calls. */
void
check_reach (Checker      *c,
             HlslFunction *function,
             guint         depth)
{
  function->mark = HLSL_ON_PATH;
  if (function->unsupported != NULL)
    hlsl_unsupported (c->unit, function->unsupported_span, function->unsupported);

  for (const HlslCallee *call = function->callees; call != NULL && c->unit->n_errors == 0;
       call = call->next)
    {
      HlslFunction *callee = call->function;
      const char *name = callee->result.name->text;

      if (callee->mark == HLSL_ON_PATH)
        hlsl_error (c->unit, call->span, "'%s' is recursive, which a shader cannot be", name);
      else if (!callee->is_defined && callee->unsupported == NULL)
        hlsl_error (c->unit, call->span, "'%s' is declared, but never defined", name);
      else if (depth + callee->height > MAX_CALL_DEPTH)
        hlsl_error (c->unit, call->span, "calls nest more than %d levels deep", MAX_CALL_DEPTH);
      else if (callee->mark == HLSL_UNSEEN)
        check_reach (c, callee, depth + 1);
      function->height = MAX (function->height, callee->height + 1);
    }
  function->mark = HLSL_REACHED;
}
