/* Tells the directives apart, and runs the small ones and the conditionals. Each reads its line
 * through the usual calls, for which the line's end is then HLSL_TOKEN_END. */

#include "preprocessor.h"

#include <string.h>

typedef enum
{
  DIRECTIVE_IF,
  DIRECTIVE_IFDEF,
  DIRECTIVE_IFNDEF,
  DIRECTIVE_ELIF,
  DIRECTIVE_ELIFDEF,
  DIRECTIVE_ELIFNDEF,
  DIRECTIVE_ELSE,
  DIRECTIVE_ENDIF,
  DIRECTIVE_DEFINE,
  DIRECTIVE_UNDEF,
  DIRECTIVE_INCLUDE,
  DIRECTIVE_LINE,
  DIRECTIVE_ERROR,
  DIRECTIVE_WARNING,
  DIRECTIVE_PRAGMA,
  DIRECTIVE_UNKNOWN,
} Directive;

static const char directive_names[DIRECTIVE_UNKNOWN][9] = {
  "if", "ifdef", "ifndef", "elif", "elifdef", "elifndef", "else", "endif",
  "define", "undef", "include", "line", "error", "warning", "pragma",
};

static Directive
identify (const HlslToken *token)
{
  char padded[sizeof directive_names[0]] = { 0 };
  Directive directive = 0;

  if (token->kind != HLSL_TOKEN_IDENTIFIER || token->name->length >= sizeof padded)
    return DIRECTIVE_UNKNOWN;

  memcpy (padded, token->name->text, token->name->length);
  while (directive < DIRECTIVE_UNKNOWN && memcmp (padded, directive_names[directive], 8) != 0)
    directive++;
  return directive;
}

static void
skip_line (HlslPreprocessor *pp)
{
  HlslToken token;

  do
    hlsl_pp_read (pp, &token);
  while (token.kind != HLSL_TOKEN_END);
}

void
hlsl_pp_end_directive (HlslPreprocessor *pp,
                       const HlslToken  *directive)
{
  HlslToken token;

  hlsl_pp_read (pp, &token);
  if (token.kind == HLSL_TOKEN_END)
    return;

  hlsl_pp_warning (pp, "extra-tokens", &token, "extra tokens at the end of #%s",
                   hlsl_token_spelling (directive));
  skip_line (pp);
}

/* What a string holds, with \\ and \" undone. */
HlslName *
hlsl_pp_unquote (HlslPreprocessor *pp,
                 const HlslToken  *string)
{
  const char *end = string->name->text + string->name->length - 1;

  g_string_truncate (pp->spelling, 0);
  for (const char *p = string->name->text + 1; p < end; p++)
    {
      if (p[0] == '\\' && (p[1] == '\\' || p[1] == '"'))
        p++;
      g_string_append_c (pp->spelling, *p);
    }
  return hlsl_names_intern (pp->names, pp->spelling->str, pp->spelling->len);
}

/* Also runs "# 12 "file" 1", as other preprocessors write it, whose flags mean nothing here. */
static void
run_line (HlslPreprocessor *pp,
          const HlslToken  *number)
{
  const char *file = NULL;
  HlslToken token;
  guint64 line;

  if (number->kind != HLSL_TOKEN_NUMBER
      || !g_ascii_string_to_unsigned (number->name->text, 10, 0, G_MAXINT32, &line, NULL))
    {
      hlsl_pp_expected (pp, number, "a line number from 0 to 2147483647");
      return;
    }

  hlsl_pp_next (pp, &token);
  if (token.kind == HLSL_TOKEN_STRING)
    file = hlsl_pp_unquote (pp, &token)->text;
  else if (token.kind != HLSL_TOKEN_END)
    hlsl_pp_expected (pp, &token, "a file name in quotes");

  skip_line (pp);
  if (!pp->failed && pp->lexer.cursor != pp->lexer.end && !pp->options->ignore_line_directives)
    umber_module_mark_line (pp->module, hlsl_lexer_locate (&pp->lexer) + 1, file, line);
}

static void
run_message (HlslPreprocessor *pp,
             const HlslToken  *token,
             Directive         directive)
{
  gsize length;
  const char *text = hlsl_lexer_skip_line (&pp->lexer, &length);
  g_autofree char *message = length > 0 ? g_utf8_make_valid (text, (gssize) length)
                                        : g_strconcat ("#", token->name->text, NULL);

  if (directive == DIRECTIVE_ERROR)
    hlsl_pp_error (pp, token, "%s", message);
  else
    hlsl_pp_warning (pp, "#warnings", token, "%s", message);
}

/* Reads the rest of a line that opens a group. If all that it asks is that one macro be undefined,
 * that is left in @only_undefined. */
static gboolean
test_condition (HlslPreprocessor *pp,
                const HlslToken  *token,
                Directive         directive,
                HlslName        **only_undefined)
{
  gboolean negated = directive == DIRECTIVE_IFNDEF || directive == DIRECTIVE_ELIFNDEF;
  HlslToken name;

  if (directive == DIRECTIVE_IF || directive == DIRECTIVE_ELIF)
    return hlsl_pp_evaluate (pp, only_undefined);
  if (!hlsl_pp_read_macro_name (pp, &name))
    return FALSE;

  hlsl_pp_end_directive (pp, token);
  *only_undefined = negated ? name.name : NULL;
  return (name.name->macro != NULL) != negated;
}

/* This and the next return whether the lines that follow are to be read. */
static gboolean
open_conditional (HlslPreprocessor *pp,
                  const HlslToken  *hash,
                  const HlslToken  *token,
                  Directive         directive)
{
  HlslConditional conditional = { .directive = *token };

  conditional.taken = test_condition (pp, token, directive, &conditional.guard);
  if (hash->location != pp->inclusion->first_token)
    conditional.guard = NULL;

  g_array_append_val (pp->conditionals, conditional);
  return conditional.taken;
}

static gboolean
continue_conditional (HlslPreprocessor *pp,
                      const HlslToken  *token,
                      Directive         directive)
{
  guint depth = pp->conditionals->len;
  HlslConditional *conditional;
  HlslName *unused;

  if (depth == pp->inclusion->first_conditional)
    {
      hlsl_pp_error (pp, token, "#%s without #if", token->name->text);
      return TRUE;
    }

  conditional = &g_array_index (pp->conditionals, HlslConditional, depth - 1);
  if (directive == DIRECTIVE_ENDIF)
    {
      hlsl_pp_end_directive (pp, token);
      pp->lexer.in_directive = FALSE;
      if (conditional->guard != NULL && hlsl_lexer_peek (&pp->lexer) == '\0')
        pp->inclusion->file->guard = conditional->guard;
      g_array_set_size (pp->conditionals, depth - 1);
      return TRUE;
    }

  if (conditional->after_else)
    hlsl_pp_error (pp, token, "#%s after #else", token->name->text);
  conditional->after_else = directive == DIRECTIVE_ELSE;
  conditional->guard = NULL;

  if (directive == DIRECTIVE_ELSE)
    hlsl_pp_end_directive (pp, token);
  if (conditional->taken)
    return FALSE;

  conditional->taken = directive == DIRECTIVE_ELSE || test_condition (pp, token, directive, &unused);
  return conditional->taken;
}

/* Skips to the next group of the innermost conditional that is taken, or past its #endif. */
static void
skip_groups (HlslPreprocessor *pp)
{
  guint depth = 0;

  while (!pp->failed && hlsl_lexer_skip_to_directive (&pp->lexer))
    {
      HlslToken token;
      Directive directive;

      hlsl_lexer_next (&pp->lexer, &token);
      directive = identify (&token);

      if (directive <= DIRECTIVE_IFNDEF)
        depth++;
      else if (directive == DIRECTIVE_ENDIF && depth > 0)
        depth--;
      else if (directive <= DIRECTIVE_ENDIF && depth == 0
               && continue_conditional (pp, &token, directive))
        return;
    }
}

static void
refuse_unknown (HlslPreprocessor *pp,
                const HlslToken  *token)
{
  UmberSuggestion suggestion = { .typed = hlsl_token_spelling (token) };

  for (guint i = 0; i < G_N_ELEMENTS (directive_names); i++)
    umber_suggestion_consider (&suggestion, directive_names[i]);

  if (token->kind != HLSL_TOKEN_IDENTIFIER)
    hlsl_pp_expected (pp, token, "the name of a directive");
  else if (suggestion.likely != NULL)
    hlsl_pp_error (pp, token, "unknown directive #%s; did you mean #%s?", suggestion.typed,
                   suggestion.likely);
  else
    hlsl_pp_error (pp, token, "unknown directive #%s", suggestion.typed);
}

void
hlsl_pp_run_directive (HlslPreprocessor *pp,
                       const HlslToken  *hash)
{
  HlslToken token;
  HlslToken operand;
  Directive directive;

  pp->lexer.in_directive = TRUE;
  hlsl_pp_read (pp, &token);
  directive = identify (&token);

  switch (directive)
    {
    case DIRECTIVE_IF ... DIRECTIVE_IFNDEF:
      if (!open_conditional (pp, hash, &token, directive))
        skip_groups (pp);
      break;

    case DIRECTIVE_ELIF ... DIRECTIVE_ENDIF:
      if (!continue_conditional (pp, &token, directive))
        skip_groups (pp);
      break;

    case DIRECTIVE_DEFINE:
      hlsl_pp_define (pp);
      break;

    case DIRECTIVE_UNDEF:
      if (hlsl_pp_read_macro_name (pp, &operand))
        operand.name->macro = NULL;
      hlsl_pp_end_directive (pp, &token);
      break;

    case DIRECTIVE_INCLUDE:
      hlsl_pp_include (pp, &token);
      break;

    case DIRECTIVE_LINE:
      hlsl_pp_next (pp, &operand);
      run_line (pp, &operand);
      break;

    case DIRECTIVE_ERROR:
    case DIRECTIVE_WARNING:
      run_message (pp, &token, directive);
      break;

    case DIRECTIVE_PRAGMA:
      hlsl_pp_run_pragma (pp);
      skip_line (pp);
      break;

    case DIRECTIVE_UNKNOWN:
      if (token.kind == HLSL_TOKEN_NUMBER)
        run_line (pp, &token);
      else if (token.kind != HLSL_TOKEN_END)
        refuse_unknown (pp, &token);
      break;
    }

  pp->lexer.in_directive = FALSE;
}
