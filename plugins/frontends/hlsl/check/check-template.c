/* Declares templates, and makes their instances. */

#include "template.h"

#define MAX_TEMPLATE_DEPTH 100
#define MAX_SPECIMENS 10000

HlslTemplate *
check_next_template (const HlslTemplate *template)
{
  return template->next;
}

gboolean
check_is_more_specialized (const HlslTemplate *a,
                           const HlslTemplate *b)
{
  return template_covers (b, a) && !template_covers (a, b);
}

/* Arguments */

static Argument *
new_arguments (Checker            *c,
               const HlslTemplate *template)
{
  return umber_arena_new0 (c->unit->arena, Argument, template->n_parameters);
}

static gboolean
read_argument (Checker       *c,
               const AstDecl *parameter,
               const AstExpr *syntax,
               Argument      *argument)
{
  *argument = (Argument) { hlsl_scalar_type (HLSL_INT),
                          .is_value = parameter->kind == AST_VARIABLE };
  if (!argument->is_value)
    argument->type = check_type_argument (c, syntax);
  else if (syntax->kind == AST_TYPE && syntax->type->name != NULL)
    syntax = syntax->type->name;

  return argument->is_value
           ? check_integer_constant (c, syntax, "the template's argument", &argument->value)
           : argument->type->kind != HLSL_TYPE_ERROR;
}

/* Reads the arguments that @name states, and returns how many; or -1 after an error. */
static int
read_arguments (Checker            *c,
                const HlslTemplate *template,
                const AstExpr      *name,
                Argument           *arguments)
{
  const AstDecl *parameter = template->syntax->members;
  int count = 0;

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

/* Enters a scope in which the parameters name @arguments, where defaults fill the gaps. The caller
 * puts the old scope back. */
static gboolean
bind_parameters (Checker            *c,
                 const HlslTemplate *template,
                 Argument           *arguments,
                 HlslSpan            span)
{
  const AstDecl *first = template->first->members;

  c->scope = template->scope;
  c->scope = check_new_scope (c);
  c->scope->is_in_template = TRUE;
  c->scope->owner = template->scope->owner;

  for (const AstDecl *each = template->syntax->members; each != NULL;
       each = each->next, first = first->next, arguments++)
    {
      const AstExpr *fallback = each->initializer != NULL ? each->initializer : first->initializer;

      if (arguments->type == NULL && fallback == NULL)
        hlsl_error (c->unit, span, "the template needs an argument for '%s'",
                    each->name != NULL ? each->name->text : "");
      if (arguments->type == NULL &&
          (fallback == NULL || !read_argument (c, each, fallback, arguments)))
        return FALSE;
      if (arguments->is_value != (each->kind == AST_VARIABLE) ||
          (arguments->is_value && !bind_value (c, each, arguments)))
        return FALSE;
      if (!arguments->is_value)
        check_declare (c, c->scope, HLSL_SYMBOL_TYPE, each->name, each->span)->type =
          arguments->type;
    }
  return TRUE;
}

/* What an instance must not see of the place that asks for it. */
typedef struct
{
  HlslScope *scope;
  HlslFunction *function;
  HlslVariable *buffer;
  gboolean was_quiet;
  gboolean is_trial;
  guint n_errors;
} Outside;

/* In a trial, a fault only means that the template does not fit. */
static Outside
go_inside (Checker  *c,
           gboolean  is_trial)
{
  Outside outside = { c->scope,          c->function, c->buffer,
                      c->unit->is_quiet, is_trial,    c->unit->n_errors };

  c->function = NULL;
  c->buffer = NULL;
  c->unit->is_quiet = is_trial;
  c->template_depth++;
  return outside;
}

/* Returns whether all went well. */
static gboolean
go_outside (Checker       *c,
            const Outside *outside)
{
  gboolean is_good = c->unit->n_errors == outside->n_errors;

  if (outside->is_trial)
    c->unit->n_errors = MAX (outside->n_errors, (guint) umber_context_has_errors (c->unit->context));
  c->scope = outside->scope;
  c->function = outside->function;
  c->buffer = outside->buffer;
  c->unit->is_quiet = outside->was_quiet;
  c->template_depth--;
  return is_good;
}

/* Specimens */

static HlslSpecimen *
find_specimen (const HlslTemplate *template,
               const Argument     *arguments)
{
  HlslSpecimen *specimen = template->specimens;

  while (specimen != NULL &&
         !arguments_equal (specimen->arguments, arguments, template->n_parameters))
    specimen = specimen->next;
  return specimen;
}

/* Counts one more instance. A limit is reported once, and even in a trial. */
static gboolean
is_within_limits (Checker  *c,
                  HlslSpan  span)
{
  gboolean was_quiet = c->unit->is_quiet;

  if (c->template_depth <= MAX_TEMPLATE_DEPTH && c->n_specimens < MAX_SPECIMENS)
    return ++c->n_specimens > 0;

  c->unit->is_quiet = FALSE;
  if (c->n_specimens <= MAX_SPECIMENS)
    hlsl_error (c->unit, span,
                "templates nest at most %d levels deep, and have at most %d instances",
                MAX_TEMPLATE_DEPTH, MAX_SPECIMENS);
  c->unit->is_quiet = was_quiet;
  c->n_specimens = MAX_SPECIMENS + 1;
  return FALSE;
}

/* NULL past a limit. */
static HlslSpecimen *
add_specimen (Checker        *c,
              HlslTemplate   *template,
              const Argument *arguments,
              HlslSpan        span)
{
  if (!is_within_limits (c, span))
    return NULL;

  template->specimens = hlsl_new (c->unit, HlslSpecimen, template, arguments,
                                  .next = template->specimens);
  return template->specimens;
}

/* Structs and aliases */

/* Whether the arguments in @name, a use of the specimen's template inside @pattern, can be made
 * the specimen's. If so, gives those of @pattern that do it. */
static Argument *
fit (Checker            *c,
     const HlslTemplate *pattern,
     const AstExpr      *name,
     const HlslSpecimen *specimen)
{
  const HlslTemplate *template = specimen->template;
  Argument *deduced = new_arguments (c, pattern), *spelled = new_arguments (c, template);
  Outside outside = go_inside (c, TRUE);
  gboolean fits = deduce_from_arguments (c, pattern, deduced, name->arguments, specimen->arguments,
                                         template->n_parameters) &&
                  bind_parameters (c, pattern, deduced, name->span) &&
                  read_arguments (c, template, name, spelled) >= 0 &&
                  bind_parameters (c, template, spelled, name->span) &&
                  arguments_equal (spelled, specimen->arguments, template->n_parameters);

  return go_outside (c, &outside) && fits ? deduced : NULL;
}

/* The specialization that defines @specimen, with its *@arguments; or else the template itself. */
static const HlslTemplate *
choose_definition (Checker             *c,
                   const HlslSpecimen  *specimen,
                   Argument           **arguments,
                   HlslSpan             span)
{
  const HlslTemplate *best = specimen->template, **fitting = NULL;
  guint n_fitting = 0;

  for (const HlslTemplate *each = best->specializations; each != NULL; each = each->next)
    {
      Argument *deduced = fit (c, each, ast_named_by (each->syntax)->specialized, specimen);

      if (deduced == NULL)
        continue;
      umber_arena_append (c->unit->arena, fitting, n_fitting, each);
      if (n_fitting == 1 || (best->n_parameters > 0 &&
                             (each->n_parameters == 0 || check_is_more_specialized (each, best))))
        {
          best = each;
          *arguments = deduced;
        }
    }

  for (guint i = 0; i < n_fitting && best->n_parameters > 0; i++)
    if (fitting[i] != best && !check_is_more_specialized (best, fitting[i]))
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
      else
        g_string_append_printf (text, "%.100s", check_name_of (c, argument->type));
    }
  return umber_arena_printf (c->unit->arena, "%s>", text->str);
}

/* Checks the definition of a member outside its struct, if that is for @specimen. */
static void
define_member (Checker            *c,
               const HlslTemplate *member,
               const HlslSpecimen *specimen)
{
  const AstExpr *owner = ast_named_by (member->syntax)->qualifier;
  Argument *arguments = specimen->type->record->is_complete ? fit (c, member, owner, specimen)
                                                            : NULL;
  Outside outside = go_inside (c, FALSE);

  if (arguments != NULL && bind_parameters (c, member, arguments, owner->span))
    check_declarations (c, member->syntax->pattern);
  go_outside (c, &outside);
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

  if (!syntax->has_members || !bind_parameters (c, definition, arguments, span))
    return;

  /* Inside, its name is this instance; with arguments, it is the template still. */
  own_name = check_declare (c, c->scope, HLSL_SYMBOL_TYPE, syntax->name, syntax->span);
  own_name->type = specimen->type;
  own_name->templates = specimen->template;

  specimen->is_begun = TRUE;
  members->parent = c->scope;
  check_struct_members (c, members->owner, syntax);
  for (const HlslTemplate *member = specimen->template->members; member != NULL;
       member = member->next)
    define_member (c, member, specimen);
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
  outside = go_inside (c, FALSE);
  define_struct (c, specimen, span);
  if (!go_outside (c, &outside) && c->template_depth == 0)
    hlsl_note (c->unit, span, "in '%s', which is needed here", type->record->name);
}

static const HlslType *
find_struct (Checker        *c,
             HlslTemplate   *template,
             const Argument *arguments,
             HlslSpan        span)
{
  HlslSpecimen *specimen = find_specimen (template, arguments);
  HlslType *type;

  if (specimen == NULL && (specimen = add_specimen (c, template, arguments, span)) != NULL)
    {
      specimen->type = type = check_new_struct (c, spell_specimen (c, specimen));
      type->record->specimen = specimen;
    }
  return specimen != NULL ? specimen->type : &hlsl_error_type;
}

const HlslType *
check_type_template (Checker       *c,
                     HlslTemplate  *template,
                     const AstExpr *name)
{
  const AstDecl *pattern = template->syntax->pattern;
  Argument *arguments = new_arguments (c, template);
  const HlslType *type = &hlsl_error_type;
  Outside outside;

  if (read_arguments (c, template, name, arguments) < 0)
    return type;

  outside = go_inside (c, FALSE);
  c->unit->is_quiet = outside.was_quiet;
  if (bind_parameters (c, template, arguments, name->span))
    {
      if (pattern->kind != AST_TYPEDEF)
        type = find_struct (c, template, arguments, name->span);
      else if (is_within_limits (c, name->span))
        type = check_type (c, pattern->type).type;
    }
  go_outside (c, &outside);
  return type;
}

/* Functions */

static HlslSpecimen *
instantiate_function (Checker               *c,
                      HlslTemplate          *template,
                      const AstExpr         *callee,
                      const HlslType *const *types,
                      guint                  n_types)
{
  const AstDecl *pattern = template->syntax->pattern;
  Argument *arguments = new_arguments (c, template);
  HlslSpecimen *specimen = NULL;
  HlslFunction *function = NULL;
  Outside outside = go_inside (c, TRUE);
  int n_stated;

  c->function = outside.function;
  n_stated = read_arguments (c, template, callee, arguments);
  c->function = NULL;

  if (n_stated >= 0 &&
      deduce_from_call (c, template, arguments, (guint) n_stated, types, n_types) &&
      bind_parameters (c, template, arguments, callee->span) &&
      (specimen = find_specimen (template, arguments)) == NULL &&
      (specimen = add_specimen (c, template, arguments, callee->span)) != NULL)
    {
      function = check_header (c, pattern, check_type (c, pattern->type));
      check_defer_body (c, function, pattern);
    }

  if (go_outside (c, &outside) && function != NULL)
    specimen->function = function;
  return specimen;
}

HlslFunction *
check_function_template (Checker               *c,
                         HlslTemplate          *template,
                         const AstExpr         *callee,
                         const HlslType *const *types,
                         guint                  n_types)
{
  const HlslSpecimen *specimen = instantiate_function (c, template, callee, types, n_types);

  return specimen != NULL ? specimen->function : NULL;
}

/* "template <> float f<float> (float x) { … }" takes the place of the instance that it matches. */
static void
specialize_function (Checker          *c,
                     const HlslSymbol *symbol,
                     const AstDecl    *pattern)
{
  HlslFunction *function = check_header (c, pattern, check_type (c, pattern->type));
  const HlslType **types = umber_arena_new0 (c->unit->arena, const HlslType *,
                                             function->n_parameters);
  AstExpr plain = { AST_NAME, .span = pattern->span, .name = pattern->name };
  HlslSpecimen *best = NULL;

  for (guint i = 0; i < function->n_parameters; i++)
    types[i] = function->parameters[i]->type;

  for (HlslTemplate *each = symbol->templates; each != NULL; each = each->next)
    {
      HlslSpecimen *specimen =
        instantiate_function (c, each, pattern->specialized ? pattern->specialized : &plain, types,
                              function->n_parameters);

      if (specimen != NULL && specimen->function != NULL &&
          check_have_same_parameters (specimen->function, function) &&
          (best == NULL || check_is_more_specialized (each, best->template)))
        best = specimen;
    }

  if (best == NULL || best->function->is_called)
    {
      hlsl_error (c->unit, pattern->span, best == NULL ? "'%s' specializes no template"
                                                       : "'%s' is specialized after it was called",
                  check_signature (c, function));
      return;
    }

  for (guint i = 0; i < function->n_parameters; i++)
    function->parameters[i]->initializer = best->function->parameters[i]->initializer;
  function->self = best->function->self;
  best->function = function;
  check_defer_body (c, function, pattern);
}

/* Declaring */

/* A definition completes the template, and the instances that were made from its declaration. */
static void
define_function_template (Checker      *c,
                          HlslTemplate *older,
                          HlslTemplate *newer)
{
  const AstDecl *pattern = newer->syntax->pattern;

  older->syntax = newer->syntax;

  for (HlslSpecimen *each = older->specimens; each != NULL; each = each->next)
    {
      Outside outside = go_inside (c, FALSE);

      if (each->function != NULL && !each->function->is_defined &&
          bind_parameters (c, older, (Argument *) each->arguments, pattern->span))
        {
          each->function->parameters =
            check_header (c, pattern, check_type (c, pattern->type))->parameters;
          check_defer_body (c, each->function, pattern);
        }
      go_outside (c, &outside);
    }
}

static guint
count_members (const AstDecl *syntax)
{
  guint count = 0;

  for (const AstDecl *each = syntax->members; each != NULL; each = each->next)
    count++;
  return count;
}

static void
declare_function_template (Checker      *c,
                           HlslTemplate *template)
{
  const AstDecl *pattern = template->syntax->pattern;
  HlslSymbol *symbol = check_function_symbol (c, pattern);
  HlslTemplate *older = symbol->templates;

  if (template->n_parameters == 0)
    {
      specialize_function (c, symbol, pattern);
      return;
    }

  /* Two definitions with one list of parameters differ in what is no parameter, or else clash when
   * they are called. */
  while (older != NULL && !(older->n_parameters == template->n_parameters &&
                            count_members (older->syntax->pattern) == count_members (pattern) &&
                            (older->syntax->pattern->body == NULL || pattern->body == NULL) &&
                            template_covers (older, template) && template_covers (template, older)))
    older = older->next;

  if (older == NULL)
    {
      template->next = symbol->templates;
      symbol->templates = template;
    }
  else if (pattern->body != NULL)
    define_function_template (c, older, template);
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

  if (named->specialized != NULL && older == NULL)
    hlsl_error (c->unit, named->span, "'%s' is not a template of this scope", named->name->text);
  else if (named->specialized != NULL)
    {
      template->next = older->specializations;
      older->specializations = template;
    }
  else if (older != NULL && older->n_parameters == template->n_parameters &&
           !(named->has_members && ast_named_by (older->syntax)->has_members))
    older->syntax = named->has_members ? template->syntax : older->syntax;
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
    define_member (c, member, each);
}

void
check_template (Checker       *c,
                const AstDecl *syntax)
{
  HlslTemplate *template = hlsl_new (c->unit, HlslTemplate, syntax, syntax, c->scope,
                                     count_members (syntax));
  const AstDecl *named = ast_named_by (syntax);
  HlslScope *outer = c->scope;

  if (syntax->pattern->kind == AST_TEMPLATE)
    hlsl_unsupported (c->unit, syntax->span, "definitions of a template's templates outside it");
  else if (named->qualifier != NULL && named->qualifier->has_template_arguments)
    declare_member_template (c, template, named->qualifier);
  else if (named->kind == AST_FUNCTION)
    {
      if (named->qualifier != NULL)
        template->scope = c->scope = check_lookup_scope (c, named->qualifier);
      if (c->scope != NULL)
        declare_function_template (c, template);
      c->scope = outer;
    }
  else if ((named->kind == AST_STRUCT || named->kind == AST_TYPEDEF) && named->name != NULL)
    declare_type_template (c, template, named);
  else
    hlsl_error (c->unit, named->span, "only a function, a struct or an alias can be a template");
}
