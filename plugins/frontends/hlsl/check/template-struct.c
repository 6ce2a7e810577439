/* Instances of struct templates and of aliases, and the choice among specializations. */

#include "template.h"

/* Whether the arguments in @name, a use of the specimen's template inside @pattern, can be made
 * the specimen's. If so, gives those of @pattern that do it. */
static Argument *
fit (Checker            *c,
     const HlslTemplate *pattern,
     const AstExpr      *name,
     const HlslSpecimen *specimen)
{
  const HlslTemplate *template = specimen->template;
  Argument *deduced = template_new_arguments (c, pattern);
  Argument *spelled = template_new_arguments (c, template);
  Outside outside = template_enter (c, TRUE);
  gboolean fits = deduce_from_arguments (c, pattern, deduced, name->arguments, specimen->arguments,
                                         template->n_parameters) &&
                  template_bind (c, pattern, deduced, name->span) &&
                  template_read_arguments (c, template, name, spelled) >= 0 &&
                  template_bind (c, template, spelled, name->span) &&
                  arguments_equal (spelled, specimen->arguments, template->n_parameters);

  return template_leave (c, &outside) && fits ? deduced : NULL;
}

/* The newest specialization without parameters that is for @specimen, or NULL. */
static const HlslTemplate *
find_explicit (Checker            *c,
               const HlslSpecimen *specimen)
{
  HLSL_FOREACH_ENTRY (entry, &specimen->template->explicit_specializations,
                      arguments_hash (specimen->arguments, specimen->template->n_parameters))
    {
      const HlslTemplate *each = entry->item;

      if (fit (c, each, ast_named_by (each->syntax)->specialized, specimen) != NULL)
        return each;
    }
  return NULL;
}

/* Puts a specialization without parameters into the index, if its arguments can be read. */
gboolean
template_index_specialization (Checker      *c,
                               HlslTemplate *template,
                               HlslTemplate *specialization)
{
  const AstExpr *name = ast_named_by (specialization->syntax)->specialized;
  Argument *spelled = template_new_arguments (c, template);
  Outside outside = template_enter (c, TRUE);
  gboolean is_read = template_bind (c, specialization, NULL, name->span) &&
                     template_read_arguments (c, template, name, spelled) >= 0 &&
                     template_bind (c, template, spelled, name->span);
  const HlslTemplate *older;

  if (!template_leave (c, &outside) || !is_read)
    return FALSE;

  /* A mere declaration must not hide the definition. */
  older = find_explicit (c, &(HlslSpecimen) { template, spelled });
  if (older == NULL || !ast_named_by (older->syntax)->has_members)
    hlsl_index_add (c->unit->arena, &template->explicit_specializations,
                    arguments_hash (spelled, template->n_parameters), specialization);
  else if (ast_named_by (specialization->syntax)->has_members)
    hlsl_error (c->unit, name->span, "this specialization of '%s' is already defined",
                name->name->text);
  return TRUE;
}

/* The specialization that defines @specimen, with its *@arguments; or else the template itself. */
static const HlslTemplate *
choose_definition (Checker             *c,
                   const HlslSpecimen  *specimen,
                   Argument           **arguments,
                   HlslSpan             span)
{
  const HlslTemplate *best = specimen->template, **fitting = NULL;
  const HlslTemplate *exact = find_explicit (c, specimen);
  guint n_fitting = 0;

  if (exact != NULL)
    return exact;

  for (const HlslTemplate *each = best->specializations; each != NULL; each = each->next)
    {
      Argument *deduced = fit (c, each, ast_named_by (each->syntax)->specialized, specimen);

      if (deduced == NULL)
        continue;
      umber_arena_append (c->unit->arena, fitting, n_fitting, each);
      if (n_fitting == 1 || (best->n_parameters > 0 &&
                             (each->n_parameters == 0 || template_is_more_specialized (each, best))))
        {
          best = each;
          *arguments = deduced;
        }
    }

  for (guint i = 0; i < n_fitting && best->n_parameters > 0; i++)
    if (fitting[i] != best && !template_is_more_specialized (best, fitting[i]))
      hlsl_error (c->unit, span, "several specializations fit these arguments equally well");
  return best;
}

static const char *
spell_specimen (Checker            *c,
                const HlslSpecimen *specimen)
{
  g_autoptr (GString) text = g_string_new (ast_named_by (specimen->template->syntax)->name->text);

  for (guint i = 0; i < specimen->template->n_parameters; i++)
    {
      const Argument *argument = &specimen->arguments[i];

      g_string_append (text, i == 0 ? "<" : ", ");
      if (argument->is_value)
        g_string_append_printf (text, "%" G_GINT64_FORMAT, argument->value);
      else if (argument->template != NULL)
        g_string_append (text, ast_named_by (argument->template->syntax)->name->text);
      else
        g_string_append_printf (text, "%s%.100s", argument->is_const ? "const " : "",
                                check_name_of (c, argument->type));
    }
  return umber_arena_printf (c->unit->arena, "%s>", text->str);
}

/* Checks the definition of a member outside its struct, if that is for @specimen. */
void
template_define_member (Checker            *c,
                        const HlslTemplate *member,
                        const HlslSpecimen *specimen)
{
  const AstExpr *owner = ast_named_by (member->syntax)->qualifier;
  Argument *arguments = specimen->type->record->is_complete &&
                            template_is_member_of (member, specimen->definition)
                          ? fit (c, member, owner, specimen)
                          : NULL;
  Outside outside = template_enter (c, FALSE);

  if (arguments != NULL && template_bind (c, member, arguments, owner->span))
    {
      c->scope->is_specialization = member->n_parameters == 0;
      check_declarations (c, member->syntax->pattern);
    }
  template_leave (c, &outside);
}

static void
define_struct (Checker      *c,
               HlslSpecimen *specimen,
               HlslSpan      span)
{
  Argument *arguments = (Argument *) specimen->arguments;
  const HlslTemplate *definition = choose_definition (c, specimen, &arguments, span);
  const AstDecl *syntax = ast_named_by (definition->syntax);
  HlslScope *members = specimen->type->record->scope;
  HlslSymbol *own_name;

  if (!syntax->has_members || !template_bind (c, definition, arguments, span))
    return;

  /* Inside, its name is this instance; with arguments, it is the template still. */
  own_name = check_declare (c, c->scope, HLSL_SYMBOL_TYPE, syntax->name, syntax->span);
  own_name->type = specimen->type;
  own_name->templates = specimen->template;

  specimen->is_begun = TRUE;
  specimen->definition = definition;
  members->parent = c->scope;
  members->horizon = c->scope->horizon;
  check_struct_members (c, members->owner, syntax);
  for (const HlslTemplate *member = specimen->template->members; member != NULL;
       member = member->next)
    template_define_member (c, member, specimen);
}

void
check_complete (Checker        *c,
                const HlslType *type,
                HlslSpan        span)
{
  HlslSpecimen *specimen = type->record != NULL ? type->record->specimen : NULL;
  Outside outside;

  if (specimen == NULL || specimen->is_begun)
    return;

  /* An instance is kept, so a fault inside it is an error even in a trial. */
  outside = template_enter (c, FALSE);
  c->unit->demand = hlsl_new (c->unit, HlslDemand, type->record->name, span, outside.demand);
  define_struct (c, specimen, span);
  template_leave (c, &outside);
}

static const HlslType *
find_struct (Checker        *c,
             HlslTemplate   *template,
             const Argument *arguments,
             HlslSpan        span)
{
  HlslSpecimen *specimen = template_find_specimen (template, arguments);
  HlslType *type;

  if (specimen == NULL && (specimen = template_add_specimen (c, template, arguments, span)) != NULL)
    {
      specimen->type = type = check_new_struct (c, spell_specimen (c, specimen));
      type->record->specimen = specimen;
    }
  return specimen != NULL ? specimen->type : &hlsl_error_type;
}

Qualified
check_type_template (Checker       *c,
                     HlslTemplate  *template,
                     const AstExpr *name)
{
  const AstDecl *pattern = template->syntax->pattern;
  Argument *arguments = template_new_arguments (c, template);
  Qualified result = { &hlsl_error_type };
  Outside outside;
  int n_stated;

  check_descend (c);
  n_stated = template_read_arguments (c, template, name, arguments);
  check_ascend (c);
  if (n_stated < 0)
    return result;

  outside = template_enter (c, FALSE);
  c->unit->is_quiet = outside.was_quiet;
  if (template_bind (c, template, arguments, name->span))
    {
      if (pattern->kind != AST_TYPEDEF)
        result.type = find_struct (c, template, arguments, name->span);
      else if (template_spend (c, name->span))
        {
          c->unit->demand = hlsl_new (c->unit, HlslDemand, name->name->text, name->span,
                                      outside.demand);
          result = check_type (c, pattern->type);
        }
    }
  template_leave (c, &outside);
  return result;
}

HlslVariable *
check_variable_template (Checker       *c,
                         HlslTemplate  *template,
                         const AstExpr *name)
{
  const HlslType *wrapper = check_type_template (c, template, name).type;
  const HlslSymbol *member;

  if (wrapper->record == NULL)
    return NULL;

  check_complete (c, wrapper, name->span);
  member = wrapper->record->scope->symbols;
  if (member == NULL)
    hlsl_error (c->unit, name->span, "'%s' is used in its own value", wrapper->record->name);
  return member != NULL ? member->variable : NULL;
}

gboolean
check_is_variable_template (const HlslSymbol *symbol)
{
  return check_is_type (symbol) && symbol->templates != NULL &&
         ast_named_by (symbol->templates->syntax)->is_variable;
}
