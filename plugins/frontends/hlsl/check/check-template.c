/* Declares templates. The files template-*.c make their instances. */

#include "template.h"

guint
template_count_members (const AstDecl *syntax)
{
  guint count = 0;

  for (const AstDecl *each = syntax->members; each != NULL; each = each->next)
    count++;
  return count;
}

static void
declare_type_template (Checker       *c,
                       HlslTemplate  *template,
                       const AstDecl *named)
{
  const HlslSymbol *symbol = check_find_here (c->scope, named->name);
  HlslTemplate *older = symbol != NULL && symbol->kind == HLSL_SYMBOL_TYPE_TEMPLATE
                          ? symbol->templates
                          : NULL;

  if (named->kind == AST_TYPEDEF)
    hlsl_index_add (c->unit->arena, &c->alias_names, GPOINTER_TO_SIZE (named->name), template);

  if (named->specialized != NULL && older == NULL)
    hlsl_error (c->unit, named->span, "'%s' is not a template of this scope", named->name->text);
  else if (named->specialized != NULL)
    {
      if (template->n_parameters == 0 && template_index_specialization (c, older, template))
        return;
      template->next = older->specializations;
      older->specializations = template;
    }
  else if (older != NULL && older->n_parameters == template->n_parameters &&
           !(named->has_members && ast_named_by (older->syntax)->has_members))
    {
      if (!named->has_members)
        return;
      older->syntax = template->syntax;
      older->scope = template->scope;
      older->horizon = template->horizon;
    }
  else
    check_declare (c, c->scope, HLSL_SYMBOL_TYPE_TEMPLATE, named->name, named->span)->templates =
      template;
}

static void
declare_member_template (Checker       *c,
                         HlslTemplate  *member,
                         const AstExpr *owner)
{
  const HlslSymbol *symbol = check_lookup (c, owner, "template");

  if (symbol == NULL)
    return;
  if (symbol->kind != HLSL_SYMBOL_TYPE_TEMPLATE)
    {
      hlsl_error (c->unit, owner->span, "'%s' is not a template", owner->name->text);
      return;
    }

  member->next = symbol->templates->members;
  symbol->templates->members = member;
  for (const HlslSpecimen *each = symbol->templates->specimens; each != NULL; each = each->next)
    template_define_member (c, member, each);
}

static void
declare_at_home (Checker       *c,
                 HlslTemplate  *template,
                 const AstDecl *named)
{
  HlslScope *outer = c->scope;
  HlslScope *home = named->qualifier != NULL ? check_lookup_scope (c, named->qualifier) : outer;

  if (named->name == NULL)
    hlsl_error (c->unit, named->span, "a template needs a name");
  if (home == NULL || named->name == NULL)
    return;

  template->scope = check_member_scope (c, home);
  c->scope = home;
  if (named->kind == AST_FUNCTION)
    template_declare_function (c, template);
  else
    declare_type_template (c, template, named);
  c->scope = outer;
}

void
check_template (Checker       *c,
                const AstDecl *syntax)
{
  HlslTemplate *template = hlsl_new (c->unit, HlslTemplate, syntax, syntax, c->scope,
                                     template_count_members (syntax), ++c->n_declared);
  const AstDecl *named = ast_named_by (syntax);
  HlslScope *outer = c->scope;

  template->horizon = outer->horizon != 0 ? outer->horizon : template->order;

  /* With two lists of parameters, it comes here again for each instance of its struct. */
  if (named->qualifier != NULL && named->qualifier->has_template_arguments &&
      !outer->is_in_template)
    declare_member_template (c, template, named->qualifier);
  else if (syntax->pattern->kind == AST_TEMPLATE)
    hlsl_error (c->unit, syntax->pattern->span, "there are too many lists of template parameters");
  else if (named->kind == AST_FUNCTION || named->kind == AST_STRUCT || named->kind == AST_TYPEDEF)
    declare_at_home (c, template, named);
  else
    hlsl_error (c->unit, named->span,
                "only a function, a struct, an alias or a variable can be a template");
  c->n_declared++;
}
