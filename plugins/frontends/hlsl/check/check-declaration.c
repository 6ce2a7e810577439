/* The walk over declarations, and the choice of the entry point. */

#include "checker.h"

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

  if (older != NULL && older->kind == HLSL_SYMBOL_TYPE && hlsl_type_equal (older->type, type))
    return;
  if (type->record != NULL && type->record->name == NULL)
    type->record->name = syntax->name->text;

  symbol = check_declare (c, c->scope, HLSL_SYMBOL_TYPE, syntax->name, syntax->span);
  symbol->type = type;
  symbol->modifiers = base.modifiers &
                      (HLSL_MODIFIER_CONST | HLSL_MODIFIER_MAJORNESS | HLSL_MODIFIER_COHERENT);
}

static void
import (Checker   *c,
        HlslScope *imported)
{
  if (imported != NULL)
    umber_arena_append (c->unit->arena, c->scope->imports, c->scope->n_imports, imported);
}

static void
check_namespace (Checker       *c,
                 const AstDecl *syntax)
{
  HlslSymbol *symbol = syntax->name != NULL ? check_find_here (c->scope, syntax->name) : NULL;
  HlslScope *outer = c->scope;

  if (symbol == NULL || symbol->kind != HLSL_SYMBOL_NAMESPACE)
    {
      symbol = check_declare (c, outer, HLSL_SYMBOL_NAMESPACE, syntax->name, syntax->span);
      symbol->members = check_new_scope (c);
    }
  if (syntax->name == NULL)
    import (c, symbol->members);

  c->scope = symbol->members;
  check_declarations (c, syntax->members);
  c->scope = outer;
}

static void
check_using (Checker       *c,
             const AstDecl *syntax)
{
  const HlslSymbol *used = check_lookup (c, syntax->qualifier, "name");
  HlslSymbol *alias, links;

  if (used == NULL)
    return;

  alias = check_declare (c, c->scope, used->kind, syntax->name, syntax->span);
  links = *alias;
  *alias = *used;
  alias->scope = links.scope;
  alias->namesake = links.namesake;
  alias->sibling = links.sibling;
}

static void
check_assertion (Checker       *c,
                 const AstDecl *syntax)
{
  const AstExpr *message = syntax->initializer->next;
  gint64 holds;

  if (check_integer_constant (c, syntax->initializer, "an assertion's condition", &holds) &&
      holds == 0)
    hlsl_error (c->unit, syntax->span, "the assertion fails: %s",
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
        import (c, check_lookup_scope (c, each->qualifier));
      else if (each->kind == AST_USING)
        check_using (c, each);
      else if (each->kind == AST_TEMPLATE)
        check_template (c, each);
      else if (each->kind == AST_ASSERTION)
        check_assertion (c, each);
      else
        check_attributes (c, each->attributes, ON_OTHER);

      if (*link != NULL)
        link = &(*link)->next;
    }
  return first;
}

/* Finds a function that the shader starts from, and notes that it is called. @name may be
 * qualified, as in "effects::main". */
static HlslFunction *
find_root (Checker    *c,
           const char *name,
           const char *role,
           HlslSpan    span)
{
  UmberSuggestion suggestion = { .typed = name };
  const HlslSymbol *symbol;
  HlslScope *scope = c->global;
  const char *rest = name, *colons;

  while (
    (colons = strstr (rest, "::")) != NULL &&
    (symbol = check_find_member (scope, hlsl_names_intern (c->unit->names, rest, colons - rest))) &&
    symbol->kind == HLSL_SYMBOL_NAMESPACE)
    {
      scope = symbol->members;
      rest = colons + 2;
    }

  symbol = check_find_member (scope, hlsl_intern (c->unit, rest));
  if (symbol != NULL && symbol->overloads != NULL && symbol->overloads->next_overload != NULL)
    hlsl_error (c->unit, symbol->overloads->result.span, "the %s '%s' is overloaded", role, name);
  else if (symbol != NULL && symbol->overloads != NULL)
    {
      check_note_call (c, symbol->overloads, symbol->overloads->result.span);
      return symbol->overloads;
    }
  else
    {
      for (symbol = scope->symbols; symbol != NULL; symbol = symbol->sibling)
        if (symbol->overloads != NULL)
          umber_suggestion_consider (&suggestion, symbol->name->text);
      hlsl_error (c->unit, span, "there is no function '%s' to be the %s%s", name, role,
                  hlsl_suggest (c->unit, &suggestion));
    }
  return NULL;
}

static HlslFunction *
find_patch_function (Checker            *c,
                     const HlslVariable *entry)
{
  const HlslAttribute *named = hlsl_find_attribute (entry->attributes,
                                                    HLSL_ATTRIBUTE_PATCH_FUNCTION);

  if (named != NULL)
    return find_root (c, named->text, "patch constant function", named->span);

  hlsl_error (c->unit, entry->span, "the shader needs a [patchconstantfunc] attribute");
  return NULL;
}

gboolean
hlsl_check (HlslUnit      *unit,
            const AstDecl *declarations,
            const char    *entry,
            HlslProgram   *program)
{
  g_autoptr (HlslEvaluator) evaluator = hlsl_evaluator_new (unit);
  Checker checker = { unit, program, evaluator }, *c = &checker;

  c->scope = c->global = check_new_scope (c);
  check_declarations (c, declarations);
  check_template_bodies (c);

  if (unit->n_errors == 0)
    program->entry = find_root (c, entry, "entry point", (HlslSpan) { 0 });
  if (program->entry != NULL && unit->stage == UMBER_STAGE_TESS_CONTROL)
    program->patch_function = find_patch_function (c, &program->entry->result);

  if (unit->n_errors == 0)
    check_reach (c, &c->initializers, 0);
  return program->entry != NULL && unit->n_errors == 0;
}
