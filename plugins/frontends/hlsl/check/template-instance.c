/* What all instances of templates need: their arguments, a scope in which the parameters name
 * those, and limits. */

#include "template.h"

#define MAX_TEMPLATE_DEPTH 100
#define MAX_SPECIMENS 10000
#define MAX_REPEATED 1000000
#define MAX_NESTING 1024

static gboolean
allow (Checker    *c,
       HlslSpan    span,
       guint       amount,
       guint       limit,
       const char *what)
{
  if (amount > limit)
    hlsl_error_aloud (c->unit, span, "templates pass the limit of %u %s", limit, what);
  return amount <= limit;
}

/* A limit is reported once, and even in a trial. No instance is made after that. */
static gboolean
is_within_limits (Checker  *c,
                  HlslSpan  span)
{
  if (!c->templates_are_spent &&
      allow (c, span, c->template_depth, MAX_TEMPLATE_DEPTH, "instances within one another") &&
      allow (c, span, c->n_specimens, MAX_SPECIMENS, "instances") &&
      allow (c, span, c->n_repeated, MAX_REPEATED,
             "expressions, statements and declarations in their instances") &&
      allow (c, span, c->template_depth > 1 ? c->depth : 0, MAX_NESTING,
             "levels of code around an instance"))
    return TRUE;

  c->templates_are_spent = TRUE;
  c->template_bodies = NULL;
  return FALSE;
}

Argument *
template_new_arguments (Checker            *c,
                        const HlslTemplate *template)
{
  return umber_arena_new0 (c->unit->arena, Argument, template->n_parameters);
}

static gboolean
read_template (Checker       *c,
               const AstExpr *syntax,
               Argument      *argument)
{
  const HlslSymbol *symbol = NULL;

  if (syntax->kind == AST_NAME && (symbol = check_lookup (c, syntax, "template")) == NULL)
    return FALSE;

  if (symbol != NULL && check_is_type (symbol) && !syntax->has_template_arguments)
    *argument = (Argument) { &hlsl_void_type, .template = symbol->templates };
  if (argument->template == NULL)
    hlsl_error (c->unit, syntax->extent, "expected one of the shader's struct or alias templates");
  return argument->template != NULL;
}

static gboolean
read_argument (Checker       *c,
               const AstDecl *parameter,
               const AstExpr *syntax,
               Argument      *argument)
{
  if (parameter->kind == AST_TYPEDEF)
    {
      Qualified read = check_qualified_argument (c, syntax);

      *argument = (Argument) { read.type, .is_const = (read.modifiers & HLSL_MODIFIER_CONST) != 0 };
      return read.type->kind != HLSL_TYPE_ERROR;
    }

  /* The parser takes any name for a type that is one somewhere. */
  if (syntax->kind == AST_TYPE && syntax->type->name != NULL)
    syntax = syntax->type->name;
  if (parameter->kind == AST_TEMPLATE)
    return read_template (c, syntax, argument);

  *argument = (Argument) { hlsl_scalar_type (HLSL_INT), .is_value = TRUE };
  return check_integer_constant (c, syntax, "the template's argument", &argument->value);
}

/* Reads the arguments that @name states, and returns how many; or -1 after an error. */
int
template_read_arguments (Checker            *c,
                         const HlslTemplate *template,
                         const AstExpr      *name,
                         Argument           *arguments)
{
  const AstDecl *parameter = template->syntax->members;
  int count = 0;

  if (!is_within_limits (c, name->span))
    return -1;

  for (const AstExpr *each = name->arguments; each != NULL;
       each = each->next, parameter = parameter->next)
    {
      if (parameter == NULL)
        hlsl_error (c->unit, each->span, "'%s' has too many template arguments", name->name->text);
      if (parameter == NULL || !read_argument (c, parameter, each, &arguments[count++]))
        return -1;
    }
  return count;
}

static gboolean
bind_value (Checker       *c,
            const AstDecl *parameter,
            Argument      *argument)
{
  const HlslType *type = check_type (c, parameter->type).type;
  HlslSymbol *symbol;

  if (type->kind != HLSL_TYPE_SCALAR || hlsl_is_float (type->scalar))
    {
      if (type->kind != HLSL_TYPE_ERROR)
        hlsl_error (c->unit, parameter->span, "a template's value is an integer, not '%s'",
                    check_name_of (c, type));
      return FALSE;
    }

  symbol = check_declare (c, c->scope, HLSL_SYMBOL_ENUMERATOR, parameter->name, parameter->span);
  symbol->type = argument->type = type;
  symbol->value = argument->value =
    check_new_integer (c, type->scalar, argument->value, parameter->span)->integer;
  return TRUE;
}

static void
bind_type (Checker        *c,
           const AstDecl  *parameter,
           const Argument *argument)
{
  HlslSymbolKind kind = argument->template != NULL ? HLSL_SYMBOL_TYPE_TEMPLATE : HLSL_SYMBOL_TYPE;
  HlslSymbol *symbol = check_declare (c, c->scope, kind, parameter->name, parameter->span);

  symbol->type = argument->type;
  symbol->templates = argument->template;
  if (argument->template != NULL && argument->template->syntax->pattern->kind == AST_TYPEDEF)
    hlsl_index_add (c->unit->arena, &c->alias_names, GPOINTER_TO_SIZE (parameter->name),
                    argument->template);
  symbol->modifiers = argument->is_const ? HLSL_MODIFIER_CONST : 0;
}

/* Enters a scope in which the parameters name @arguments, where defaults fill the gaps. The caller
 * puts the old scope back. */
gboolean
template_bind (Checker            *c,
               const HlslTemplate *template,
               Argument           *arguments,
               HlslSpan            span)
{
  const AstDecl *first = template->first->members;

  if (!is_within_limits (c, span))
    return FALSE;

  c->scope = template->scope;
  c->scope = check_new_scope (c);
  c->scope->is_in_template = TRUE;
  c->scope->horizon = template->horizon;
  c->scope->owner = template->scope->owner;

  for (const AstDecl *each = template->syntax->members; each != NULL;
       each = each->next, first = first->next, arguments++)
    {
      const AstExpr *fallback = each->initializer != NULL ? each->initializer : first->initializer;

      if (arguments->type == NULL && fallback == NULL)
        hlsl_error (c->unit, span, "nothing gives the template's parameter '%s' an argument",
                    each->name != NULL ? each->name->text : "");
      if (arguments->type == NULL &&
          (fallback == NULL || !read_argument (c, each, fallback, arguments)))
        return FALSE;
      if (arguments->is_value != (each->kind == AST_VARIABLE) ||
          (arguments->template != NULL) != (each->kind == AST_TEMPLATE) ||
          (arguments->is_value && !bind_value (c, each, arguments)))
        return FALSE;
      if (!arguments->is_value)
        bind_type (c, each, arguments);
    }
  return TRUE;
}

/* In a trial, a fault only means that the template does not fit. */
Outside
template_enter (Checker  *c,
                gboolean  is_trial)
{
  Outside outside = {
    c->scope, c->function, c->buffer, c->unit->demand, c->flow, c->unit->is_quiet, is_trial,
    c->unit->n_errors,
  };

  c->function = NULL;
  c->buffer = NULL;
  c->flow = (Flow) { 0 };
  c->unit->is_quiet = is_trial;
  c->template_depth++;
  return outside;
}

/* Returns whether all went well. */
gboolean
template_leave (Checker       *c,
                const Outside *outside)
{
  gboolean is_good = c->unit->n_errors == outside->n_errors;

  if (outside->is_trial)
    c->unit->n_errors = MAX (outside->n_errors, (guint) umber_context_has_errors (c->unit->context));
  c->scope = outside->scope;
  c->function = outside->function;
  c->buffer = outside->buffer;
  c->flow = outside->flow;
  c->unit->demand = outside->demand;
  c->unit->is_quiet = outside->was_quiet;
  c->template_depth--;
  return is_good;
}

HlslSpecimen *
template_find_specimen (const HlslTemplate *template,
                        const Argument     *arguments)
{
  HLSL_FOREACH_ENTRY (entry, &template->specimens_by_arguments,
                      arguments_hash (arguments, template->n_parameters))
    if (arguments_equal (((HlslSpecimen *) entry->item)->arguments, arguments,
                         template->n_parameters))
      return entry->item;
  return NULL;
}

/* Counts one more instance. */
gboolean
template_spend (Checker  *c,
                HlslSpan  span)
{
  c->n_specimens++;
  return is_within_limits (c, span);
}

/* NULL past a limit. */
HlslSpecimen *
template_add_specimen (Checker        *c,
                       HlslTemplate   *template,
                       const Argument *arguments,
                       HlslSpan        span)
{
  if (!template_spend (c, span))
    return NULL;

  template->specimens = hlsl_new (c->unit, HlslSpecimen, template, arguments,
                                  .next = template->specimens);
  hlsl_index_add (c->unit->arena, &template->specimens_by_arguments,
                  arguments_hash (arguments, template->n_parameters), template->specimens);
  return template->specimens;
}
