/* Sets the preprocessor up, pulls every token through it, and keeps its books: errors, the
 * expansion budget, and the token lists that it uses over and over. */

#include "preprocess.h"

#include "preprocessor.h"

void
hlsl_pp_error (HlslPreprocessor *pp,
               const HlslToken  *at,
               const char       *format,
               ...)
{
  va_list arguments;

  if (pp->failed)
    return;

  pp->failed = TRUE;
  va_start (arguments, format);
  umber_context_report_valist (pp->context, UMBER_SEVERITY_ERROR, at->location, at->length, format,
                               arguments);
  va_end (arguments);

  for (const HlslInclusion *in = pp->inclusion; in != NULL && in->parent != NULL; in = in->parent)
    if (in->depth + HLSL_MAX_INCLUDE_NOTES > pp->inclusion->depth)
      umber_context_report (pp->context, UMBER_SEVERITY_NOTE, in->included_at, 0,
                            "in the file included here");
}

void
hlsl_pp_warning (HlslPreprocessor *pp,
                 const char       *code,
                 const HlslToken  *at,
                 const char       *format,
                 ...)
{
  UmberWarnings treatment = hlsl_warning_rules_find (pp->warning_rules, code);
  g_autofree char *message = NULL;
  va_list arguments;

  if (pp->failed || treatment == UMBER_WARNINGS_IGNORE)
    return;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  umber_context_report_with_code (pp->context,
                                  treatment == UMBER_WARNINGS_ERROR ? UMBER_SEVERITY_ERROR
                                                                    : UMBER_SEVERITY_WARNING,
                                  code, at->location, at->length, message);
}

static void
report_stray (HlslPreprocessor *pp,
              const HlslToken  *token)
{
  const char *text = token->name->text;
  gunichar character = g_utf8_get_char_validated (text, token->name->length);

  if (*text == '"' || *text == '\'')
    hlsl_pp_error (pp, token, "missing terminating %c character", *text);
  else if (*text == '\0')
    hlsl_pp_error (pp, token, "stray NUL byte; a source is UTF-8, or UTF-16 with a byte order mark");
  else if (g_ascii_isgraph (*text))
    hlsl_pp_error (pp, token, "stray '%c' in the source", *text);
  else if (g_unichar_validate (character))
    hlsl_pp_error (pp, token, "stray character U+%04X outside a comment or a string", character);
  else
    hlsl_pp_error (pp, token, "stray byte 0x%02X, which is not UTF-8", (guchar) *text);
}

void
hlsl_pp_expected (HlslPreprocessor *pp,
                  const HlslToken  *found,
                  const char       *what)
{
  if (found->kind == HLSL_TOKEN_STRAY)
    report_stray (pp, found);
  else if (found->kind == HLSL_TOKEN_END)
    hlsl_pp_error (pp, found, "expected %s", what);
  else
    hlsl_pp_error (pp, found, "expected %s, not '%s'", what, hlsl_token_spelling (found));
}

gboolean
hlsl_pp_spend (HlslPreprocessor *pp,
               const HlslToken  *at,
               gsize             amount)
{
  pp->expansion += amount;
  if (pp->expansion > HLSL_MAX_EXPANSION)
    hlsl_pp_error (pp, at, "macro expansion passes the limit of %d tokens", HLSL_MAX_EXPANSION);
  return !pp->failed;
}

HlslTokenList
hlsl_pp_borrow_list (HlslPreprocessor *pp)
{
  return pp->n_spare_lists > 0 ? pp->spare_lists[--pp->n_spare_lists] : (HlslTokenList) { 0 };
}

void
hlsl_pp_return_list (HlslPreprocessor *pp,
                     HlslTokenList    *list)
{
  if (list->tokens != NULL && pp->n_spare_lists < G_N_ELEMENTS (pp->spare_lists))
    pp->spare_lists[pp->n_spare_lists++] = (HlslTokenList) { list->tokens, 0, list->capacity };
  else
    g_free (list->tokens);
}

gboolean
hlsl_pp_grow_list (HlslPreprocessor *pp,
                   HlslTokenList    *list)
{
  if (list->capacity >= HLSL_MAX_TOKENS)
    {
      hlsl_pp_error (pp, &list->tokens[list->count - 1], "the source passes the limit of %d tokens",
                     HLSL_MAX_TOKENS);
      return FALSE;
    }

  list->capacity = MAX (list->capacity * 2, 32);
  list->tokens = g_renew (HlslToken, list->tokens, list->capacity);
  return TRUE;
}

/* The next token of the translation, which ends only with the main file. */
static inline void
pull_token (HlslPreprocessor *pp,
            HlslToken        *token)
{
  for (;;)
    {
      hlsl_pp_next (pp, token);
      if (G_UNLIKELY (token->name != NULL && token->name->macro != NULL)
          && token->name->macro->kind == HLSL_MACRO_PRAGMA)
        hlsl_pp_run_pragma_operator (pp, token);
      else if (G_LIKELY (token->kind != HLSL_TOKEN_END) || !hlsl_pp_leave_file (pp))
        return;
    }
}

static void
pull_tokens (HlslPreprocessor *pp,
             HlslTokenList    *output)
{
  while (output->count < output->capacity || hlsl_pp_grow_list (pp, output))
    {
      HlslToken *token;

      /* One place is kept for the token that the fast path stops at. */
      if (pp->n_frames == 0 && !pp->failed)
        output->count += hlsl_lexer_next_plain (&pp->lexer, &output->tokens[output->count],
                                                output->capacity - output->count - 1,
                                                pp->majorness);

      token = &output->tokens[output->count];
      pull_token (pp, token);
      if (G_UNLIKELY (token->kind == HLSL_TOKEN_STRAY))
        report_stray (pp, token);

      token->flags |= pp->majorness;
      output->count++;
      if (G_UNLIKELY (token->kind == HLSL_TOKEN_END))
        return;
    }
}

static void
clear_preprocessor (HlslPreprocessor *pp)
{
  for (guint i = 0; i < pp->n_frames; i++)
    g_free (pp->frames[i].owned.tokens);
  for (guint i = 0; i < pp->n_spare_lists; i++)
    g_free (pp->spare_lists[i].tokens);

  hlsl_names_watch_reserved (pp->names, NULL, NULL);
  g_free (pp->frames);
  g_slist_free (pp->pushed_rules);
  g_array_unref (pp->arguments);
  g_array_unref (pp->conditionals);
  g_string_free (pp->spelling, TRUE);
  g_hash_table_unref (pp->files);
  g_clear_pointer (&pp->pushed_macros, g_hash_table_unref);
}

static void
start_preprocessor (HlslPreprocessor *pp,
                    HlslUnit         *unit)
{
  UmberRequest *request = umber_context_get_request (unit->context);

  *pp = (HlslPreprocessor) {
    .context = unit->context,
    .options = unit->options,
    .module = unit->module,
    .arena = unit->arena,
    .names = unit->names,
    .files = g_hash_table_new_full (NULL, NULL, NULL, hlsl_file_clear),
    .conditionals = g_array_new (FALSE, FALSE, sizeof (HlslConditional)),
    .arguments = g_array_new (FALSE, FALSE, sizeof (HlslArgument)),
    .spelling = g_string_new (NULL),
  };

  hlsl_pp_predefine (pp);
  hlsl_pp_enter_file (pp, &(HlslToken) { 0 }, umber_request_get_name (request),
                      umber_context_get_source (unit->context));
  for (const char *const *define = umber_request_get_defines (request);
       *define != NULL && !pp->failed; define++)
    hlsl_pp_define_option (pp, *define);
}

HlslToken *
hlsl_preprocess_to_tokens (HlslUnit *unit)
{
  HlslTokenList output = { .tokens = g_new (HlslToken, 2048), .capacity = 2048 };
  HlslPreprocessor pp;

  start_preprocessor (&pp, unit);
  pull_tokens (&pp, &output);
  clear_preprocessor (&pp);

  hlsl_source_map_sort (&pp.source_map);
  unit->source_map = pp.source_map;
  if (pp.failed)
    g_clear_pointer (&output.tokens, g_free);
  return output.tokens;
}

gboolean
hlsl_preprocess_to_text (HlslUnit *unit)
{
  HlslPrinter printer = { g_string_new (NULL) };
  g_autoptr (GBytes) text = NULL;
  HlslPreprocessor pp;
  HlslToken token;

  start_preprocessor (&pp, unit);
  pp.printer = &printer;
  do
    {
      pull_token (&pp, &token);
      hlsl_pp_print_token (&pp, &token);
    }
  while (token.kind != HLSL_TOKEN_END);
  clear_preprocessor (&pp);

  text = g_string_free_to_bytes (printer.text);
  if (!pp.failed)
    umber_context_set_code (unit->context, text);
  return !pp.failed;
}
