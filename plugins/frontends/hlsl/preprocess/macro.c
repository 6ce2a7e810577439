/* Defining macros. A body is checked here, once, and its parameters become indices. */

#include "preprocessor.h"

#include <string.h>

gboolean
hlsl_pp_read_macro_name (HlslPreprocessor *pp,
                         HlslToken        *name)
{
  hlsl_pp_read (pp, name);
  if (name->kind != HLSL_TOKEN_IDENTIFIER)
    hlsl_pp_expected (pp, name, "the name of a macro");
  return !pp->failed;
}

/* While a macro is being defined, the name of each parameter holds its index plus one. */
static void
read_parameters (HlslPreprocessor *pp,
                 HlslMacro        *macro,
                 HlslName        **parameters)
{
  HlslToken token;

  do
    {
      HlslName *name;

      hlsl_pp_read (pp, &token);
      if (token.kind == HLSL_TOKEN_CLOSE_PAREN && macro->n_parameters == 0)
        return;

      name = token.kind == HLSL_TOKEN_ELLIPSIS ? pp->va_args : token.name;
      if (token.kind != HLSL_TOKEN_IDENTIFIER && token.kind != HLSL_TOKEN_ELLIPSIS)
        hlsl_pp_expected (pp, &token, "the name of a parameter");
      else if (name->parameter != 0)
        hlsl_pp_error (pp, &token, "the macro already has a parameter '%s'", name->text);
      else if (macro->n_parameters == HLSL_MAX_PARAMETERS)
        hlsl_pp_error (pp, &token, "the macro passes the limit of %d parameters",
                       HLSL_MAX_PARAMETERS);
      if (pp->failed)
        return;

      parameters[macro->n_parameters++] = name;
      name->parameter = macro->n_parameters;

      /* GNU's "rest..." gives the variable arguments a name. */
      if (token.kind == HLSL_TOKEN_IDENTIFIER)
        hlsl_pp_read (pp, &token);
      macro->variadic = token.kind == HLSL_TOKEN_ELLIPSIS;
      if (macro->variadic)
        hlsl_pp_read (pp, &token);
    }
  while (token.kind == HLSL_TOKEN_COMMA && !macro->variadic);

  if (token.kind != HLSL_TOKEN_CLOSE_PAREN)
    hlsl_pp_expected (pp, &token, macro->variadic ? "')' after '...'" : "',' or ')'");
}

/* Reads to the end of the line, or to the ")" of @va_opt if there is one. */
static void
read_body (HlslPreprocessor *pp,
           const HlslMacro  *macro,
           HlslTokenList    *body,
           const HlslToken  *va_opt)
{
  HlslToken previous = { HLSL_TOKEN_END };
  guint depth = 0;

  for (;;)
    {
      guint index = body->count;
      HlslToken token;
      guint parameter;
      gboolean ends;

      hlsl_pp_read (pp, &token);
      ends = token.kind == HLSL_TOKEN_END
             || (va_opt != NULL && token.kind == HLSL_TOKEN_CLOSE_PAREN && depth == 0);
      depth += (token.kind == HLSL_TOKEN_OPEN_PAREN) - (token.kind == HLSL_TOKEN_CLOSE_PAREN);

      parameter = token.name != NULL ? token.name->parameter : 0;
      if (parameter != 0)
        token.kind = HLSL_TOKEN_PARAMETER;
      else if (token.name == pp->va_opt && macro->variadic)
        token.kind = HLSL_TOKEN_VA_OPT;

      if (previous.kind == HLSL_TOKEN_HASH && macro->kind == HLSL_MACRO_FUNCTION
          && token.kind != HLSL_TOKEN_PARAMETER && token.kind != HLSL_TOKEN_VA_OPT)
        hlsl_pp_error (pp, &previous, "'#' is not followed by a parameter of the macro");
      else if (previous.kind == HLSL_TOKEN_PASTE && (ends || token.kind == HLSL_TOKEN_PASTE))
        hlsl_pp_error (pp, &previous, "'##' has no token after it");
      else if (previous.kind == HLSL_TOKEN_END && token.kind == HLSL_TOKEN_PASTE)
        hlsl_pp_error (pp, &token, "'##' has no token before it");
      else if (va_opt != NULL && token.kind == HLSL_TOKEN_END)
        hlsl_pp_error (pp, va_opt, "'__VA_OPT__' has no closing ')'");
      else if (va_opt != NULL && token.kind == HLSL_TOKEN_VA_OPT)
        hlsl_pp_error (pp, &token, "'__VA_OPT__' cannot be nested");
      if (ends || pp->failed)
        return;

      previous = token;
      token.flags &= index > 0 ? HLSL_TOKEN_AFTER_SPACE : 0;
      token.location = parameter != 0 ? parameter - 1 : 0;
      hlsl_pp_append (pp, body, &token);

      if (token.kind == HLSL_TOKEN_VA_OPT)
        {
          hlsl_pp_read (pp, &token);
          if (token.kind != HLSL_TOKEN_OPEN_PAREN)
            hlsl_pp_expected (pp, &token, "'(' after '__VA_OPT__'");
          read_body (pp, macro, body, &previous);
          if (!pp->failed)
            body->tokens[index].location = body->count - index - 1;
        }
    }
}

static gboolean
macros_match (const HlslMacro *a,
              const HlslMacro *b)
{
  return a->kind == b->kind && a->n_parameters == b->n_parameters && a->variadic == b->variadic
         && a->n_tokens == b->n_tokens
         && memcmp (a->body, b->body, a->n_tokens * sizeof (HlslToken)) == 0;
}

static void
install (HlslPreprocessor    *pp,
         const HlslToken     *name,
         const HlslMacro     *head,
         const HlslTokenList *body)
{
  const HlslMacro *old = name->name->macro;
  HlslMacro *macro = umber_arena_alloc (pp->arena, sizeof *macro + body->count * sizeof (HlslToken));

  *macro = *head;
  macro->n_tokens = body->count;
  for (guint i = 0; i < body->count; i++)
    macro->body[i] = body->tokens[i];
  name->name->macro = macro;

  /* Among options the later one wins without a word. */
  if (old == NULL || pp->in_options || macros_match (old, macro))
    return;

  hlsl_pp_warning (pp, "macro-redefined", name, "macro '%s' is redefined", macro->name->text);
  if (old->location != UMBER_NONE &&
      hlsl_warning_rules_find (pp->warning_rules, "macro-redefined") != UMBER_WARNINGS_IGNORE)
    umber_context_report (pp->context, UMBER_SEVERITY_NOTE, old->location, old->name->length,
                          "it was defined here");
}

/* Reads what follows "#define". */
void
hlsl_pp_define (HlslPreprocessor *pp)
{
  HlslName *parameters[HLSL_MAX_PARAMETERS];
  HlslTokenList body;
  HlslMacro head;
  HlslToken name;

  if (!hlsl_pp_read_macro_name (pp, &name))
    return;
  if (name.name == pp->defined)
    hlsl_pp_error (pp, &name, "'defined' cannot be the name of a macro");

  head = (HlslMacro) { .name = name.name, .location = name.location };
  if (*pp->lexer.cursor == '(')
    {
      pp->lexer.cursor++;
      head.kind = HLSL_MACRO_FUNCTION;
      read_parameters (pp, &head, parameters);
    }

  body = hlsl_pp_borrow_list (pp);
  read_body (pp, &head, &body, NULL);
  for (guint i = 0; i < head.n_parameters; i++)
    parameters[i]->parameter = 0;

  if (hlsl_pp_spend (pp, &name, body.count))
    install (pp, &name, &head, &body);
  hlsl_pp_return_list (pp, &body);
}

/* @definition is NAME=VALUE, on one line. It is a source of its own, for messages to show. */
void
hlsl_pp_define_option (HlslPreprocessor *pp,
                       const char       *definition)
{
  HlslLexer file_lexer = pp->lexer;
  char *line = umber_arena_strdup (pp->arena, definition);
  HlslText text = { .start = line, .length = strlen (line) };
  char *equals = strchr (line, '=');
  g_autoptr (GBytes) bytes = g_bytes_new (line, text.length);
  UmberLocation base = umber_module_add_source (pp->module, "<command line>", bytes);

  hlsl_pp_mark_source (pp, base);
  if (equals != NULL)
    *equals = ' ';

  hlsl_lexer_init (&pp->lexer, pp->names, &text, base);
  pp->lexer.flags = 0;
  pp->lexer.in_directive = TRUE;
  pp->in_options = TRUE;
  hlsl_pp_define (pp);
  hlsl_pp_check_comments (pp);
  pp->in_options = FALSE;
  pp->lexer = file_lexer;
}
