/* The walk over declarations. */

#include "checker.h"

#define MAX_IMPORTERS 1024

void
check_refuse (Checker    *c,
              HlslSpan    span,
              const char *what)
{
  if (c->function == NULL)
    hlsl_unsupported (c->unit, span, what);
  else if (c->function->unsupported == NULL)
    {
      c->function->unsupported = what;
      c->function->unsupported_span = span;
    }
}

static void
check_typedef (Checker       *c,
               const AstDecl *syntax,
               Qualified      base)
{
  const HlslType *type = check_lengths (c, base.type, syntax->lengths);
  const HlslSymbol *older = check_find_here (c->scope, syntax->name);
  HlslSymbol *symbol;

  check_attributes (c, syntax->attributes, ON_OTHER);
  if (older != NULL && older->kind == HLSL_SYMBOL_TYPE && hlsl_type_equal (older->type, type))
    return;
  if (type->record != NULL && type->record->name == NULL)
    type->record->name = syntax->name->text;

  symbol = check_declare (c, c->scope, HLSL_SYMBOL_TYPE, syntax->name, syntax->span);
  symbol->type = type;
  symbol->modifiers = base.modifiers &
                      (HLSL_MODIFIER_CONST | HLSL_MODIFIER_MAJORNESS | HLSL_MODIFIER_COHERENT |
                       HLSL_MODIFIER_PRECISE);
}

static void
import (Checker   *c,
        HlslScope *imported,
        HlslSpan   span)
{
  /* A search follows these from one namespace to the next. */
  if (c->function == NULL && c->scope->n_imports == 0 && ++c->n_importers > MAX_IMPORTERS)
    hlsl_error (c->unit, span, "more than %d namespaces use other namespaces", MAX_IMPORTERS);
  else if (imported != NULL)
    umber_arena_append (c->unit->arena, c->scope->imports, c->scope->n_imports, imported);
}

static void
check_namespace (Checker       *c,
                 const AstDecl *syntax)
{
  HlslSymbol *symbol = syntax->name != NULL ? check_find_here (c->scope, syntax->name) : NULL;
  HlslScope *named = syntax->qualifier != NULL ? check_lookup_scope (c, syntax->qualifier) : NULL;
  HlslScope *outer = c->scope;

  /* A shader may add to a built-in namespace. */
  if (symbol == NULL && syntax->name != NULL && outer == c->global)
    symbol = check_declare_builtin (c, syntax->name);
  if (symbol == NULL || symbol->kind != HLSL_SYMBOL_NAMESPACE ||
      (named != NULL && named != symbol->members))
    {
      symbol = check_declare (c, outer, HLSL_SYMBOL_NAMESPACE, syntax->name, syntax->span);
      symbol->members = named != NULL ? named : check_new_scope (c);
      symbol->members->name = named != NULL ? named->name : syntax->name;
    }
  if (syntax->name == NULL)
    import (c, symbol->members, syntax->span);

  c->scope = symbol->members;
  check_declarations (c, syntax->members);
  c->scope = outer;
}

static void
check_using (Checker       *c,
             const AstDecl *syntax)
{
  const HlslSymbol *used = check_lookup (c, syntax->qualifier, "name");
  const HlslSymbol *older = check_find_here (c->scope, syntax->name);
  HlslSymbol *alias, links;

  /* Saying it again does no harm. */
  if (used == NULL || (older != NULL && used->span.location != UMBER_NONE &&
                       older->span.location == used->span.location && older->type == used->type &&
                       used->kind != HLSL_SYMBOL_FUNCTION))
    return;

  c->scope->has_aliases = TRUE;
  alias = check_declare (c, c->scope, used->kind, syntax->name, syntax->span);
  links = *alias;
  *alias = *used;
  alias->scope = links.scope;
  alias->namesake = links.namesake;
  alias->sibling = links.sibling;
  alias->hidden = links.hidden;
  if (alias->overload_index != NULL)
    overload_build_index (c, alias);
}

static void
check_assertion (Checker       *c,
                 const AstDecl *syntax)
{
  const AstExpr *message = syntax->initializer->next;
  gint64 holds;

  if (check_integer_constant (c, syntax->initializer, "an assertion's condition", &holds) &&
      holds == 0)
    hlsl_error (c->unit, syntax->initializer->extent, "the assertion fails: %s",
                message != NULL && message->kind == AST_STRING ? message->name->text
                                                               : "its condition is false");
}

HlslStmt *
check_declarations (Checker       *c,
                    const AstDecl *declarations)
{
  HlslStmt *first = NULL, **link = &first;
  const AstType *shared = NULL;
  Qualified base = { &hlsl_error_type };

  for (const AstDecl *each = declarations; each != NULL; each = each->next)
    {
      check_descend (c);
      if (each->type != NULL && each->type != shared)
        base = check_type (c, shared = each->type);

      if ((each->kind == AST_BUFFER || each->kind == AST_NAMESPACE) && c->scope->owner != NULL)
        hlsl_error (c->unit, each->span, "this cannot be declared inside a struct");
      else if (each->kind == AST_VARIABLE)
        *link = check_variable (c, each, base);
      else if (each->kind == AST_FUNCTION)
        check_function (c, each, base);
      else if (each->kind == AST_TYPEDEF)
        check_typedef (c, each, base);
      else if (each->kind == AST_BUFFER)
        check_buffer (c, each);
      else if (each->kind == AST_NAMESPACE)
        check_namespace (c, each);
      else if (each->kind == AST_USING_NAMESPACE)
        import (c, check_lookup_scope (c, each->qualifier), each->span);
      else if (each->kind == AST_USING)
        check_using (c, each);
      else if (each->kind == AST_TEMPLATE)
        check_template (c, each);
      else if (each->kind == AST_ASSERTION)
        check_assertion (c, each);
      else if (each->type != NULL && each->type->definition->kind == AST_STRUCT &&
               each->type->definition->name == NULL)
        check_anonymous_struct (c, base.type, each->span);
      else
        check_attributes (c, each->attributes, ON_OTHER);
      check_ascend (c);

      if (*link != NULL)
        link = &(*link)->next;
    }
  return first;
}
