/* The program as a whole, and the choice of its entry points. */

#include "checker.h"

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
