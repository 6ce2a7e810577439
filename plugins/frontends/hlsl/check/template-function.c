/* Function templates: their instances, their specializations and their definitions. */

#include "template.h"

/* What a template's arguments are deduced from. */
typedef struct
{
  const AstExpr *callee;
  const HlslType **types;
  guint n_types;
  const HlslType *result; /* of a specialization; else NULL */
} Use;

static gboolean
deduce (Checker            *c,
        const HlslTemplate *template,
        const Use          *use,
        Argument           *arguments,
        int                 n_stated)
{
  if (!deduce_from_call (c, template, arguments, (guint) n_stated, use->types, use->n_types))
    {
      hlsl_error (c->unit, use->callee->span,
                  "the arguments do not match its parameters in one way");
      return FALSE;
    }
  if (use->result != NULL)
    deduce_from_result (c, template, arguments, use->result);
  return TRUE;
}

/* If it gives no specimen, the unit's quiet error says why. */
static HlslSpecimen *
instantiate_function (Checker      *c,
                      HlslTemplate *template,
                      const Use    *use)
{
  const AstDecl *pattern = template->syntax->pattern;
  Argument *arguments = template_new_arguments (c, template);
  HlslSpan span = use->callee->span;
  HlslSpecimen *specimen = NULL;
  HlslFunction *function = NULL;
  Outside outside = template_enter (c, TRUE);
  int n_stated;

  c->unit->quiet_error = NULL;
  c->function = outside.function;
  n_stated = template_read_arguments (c, template, use->callee, arguments);
  c->function = NULL;

  if (n_stated >= 0 && deduce (c, template, use, arguments, n_stated) &&
      template_bind (c, template, arguments, span) &&
      (specimen = template_find_specimen (template, arguments)) == NULL &&
      (specimen = template_add_specimen (c, template, arguments, span)) != NULL)
    {
      function = check_header (c, pattern, check_type (c, pattern->type));
      check_defer_body (c, function, pattern);
      specimen->fault = c->unit->quiet_error;
    }

  if (template_leave (c, &outside) && function != NULL)
    specimen->function = function;
  return specimen;
}

HlslFunction *
template_function_for (Checker       *c,
                       HlslTemplate  *template,
                       const Call    *call,
                       const char   **fault)
{
  Use use = {
    call->callee, umber_arena_new0 (c->unit->arena, const HlslType *, call->n_arguments),
    call->n_arguments,
  };
  const char *earlier = c->unit->quiet_error;
  const HlslSpecimen *specimen;

  for (guint i = 0; i < call->n_arguments; i++)
    use.types[i] = call->arguments[i]->type;
  specimen = instantiate_function (c, template, &use);

  *fault = specimen != NULL ? specimen->fault : c->unit->quiet_error;
  c->unit->quiet_error = earlier;
  return specimen != NULL ? specimen->function : NULL;
}

/* "template <> float f<float> (float x) { … }" takes the place of the instance that it matches. */
static void
specialize_function (Checker          *c,
                     const HlslSymbol *symbol,
                     const AstDecl    *pattern)
{
  HlslFunction *function = check_header (c, pattern, check_type (c, pattern->type));
  AstExpr plain = { AST_NAME, .span = pattern->span, .name = pattern->name };
  Use use = {
    pattern->specialized != NULL ? pattern->specialized : &plain,
    umber_arena_new0 (c->unit->arena, const HlslType *, function->n_parameters),
    function->n_parameters, function->result.type,
  };
  HlslSpecimen *best = NULL;

  for (guint i = 0; i < function->n_parameters; i++)
    use.types[i] = function->parameters[i]->type;

  for (HlslTemplate *each = symbol->templates; each != NULL; each = each->next)
    {
      HlslSpecimen *specimen = instantiate_function (c, each, &use);

      if (specimen != NULL && specimen->function != NULL &&
          check_have_same_parameters (specimen->function, function) &&
          (best == NULL || template_is_more_specialized (each, best->template)))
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

  c->scope = check_new_scope (c);
  c->scope->horizon = c->n_declared;
  check_defer_body (c, function, pattern);
  c->scope = c->scope->parent;
}

/* A definition completes the template, and the instances that were made from its declaration. */
static void
define_function_template (Checker      *c,
                          HlslTemplate *older,
                          HlslTemplate *newer)
{
  const AstDecl *pattern = newer->syntax->pattern;

  older->syntax = newer->syntax;
  older->scope = newer->scope;
  older->horizon = newer->horizon;

  for (HlslSpecimen *each = older->specimens; each != NULL; each = each->next)
    {
      Outside outside = template_enter (c, FALSE);

      if (each->function != NULL && !each->function->is_defined &&
          template_bind (c, older, (Argument *) each->arguments, pattern->span))
        {
          each->function->parameters =
            check_header (c, pattern, check_type (c, pattern->type))->parameters;
          check_defer_body (c, each->function, pattern);
        }
      template_leave (c, &outside);
    }
}

void
template_declare_function (Checker      *c,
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
                            template_count_members (older->syntax->pattern) ==
                              template_count_members (pattern) &&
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
