/* Makes one use's tokens of a macro's body: parameters, #, ## and __VA_OPT__. The body was checked
 * when it was defined, so each operator has its operands. */

#include "preprocessor.h"

#include <string.h>

typedef struct
{
  HlslPreprocessor *pp;
  HlslMacroUse *use;
  HlslTokenList *result;
  gboolean has_placemarkers;
} Substitution;

static void substitute_range (Substitution *s, const HlslToken *token, const HlslToken *end);

void
hlsl_append_escaped (GString    *string,
                     const char *text,
                     gsize       length)
{
  for (gsize i = 0; i < length; i++)
    {
      if (text[i] == '"' || text[i] == '\\')
        g_string_append_c (string, '\\');
      g_string_append_c (string, text[i]);
    }
}

static void
append_spelling (GString         *string,
                 const HlslToken *token)
{
  g_string_append_len (string, hlsl_token_spelling (token),
                       (gssize) hlsl_token_spelling_length (token));
}

/* Makes @token of the spelling that was built up, and returns FALSE if that is not one token. */
static gboolean
respell (Substitution *s,
         HlslToken    *token)
{
  const GString *text = s->pp->spelling;
  gsize length;

  token->kind = hlsl_scan_token (text->str, text->str + text->len, &length);
  token->flags &= HLSL_TOKEN_AFTER_SPACE;
  token->length = s->use->name.length;
  token->location = s->use->name.location;
  token->name = token->kind <= HLSL_TOKEN_STRAY ? hlsl_names_intern (s->pp->names, text->str, length)
                                                : NULL;
  return length == text->len;
}

static void
append_from_body (Substitution *s,
                  guint8        kind,
                  HlslName     *name)
{
  HlslToken token = { kind, 0, s->use->name.length, s->use->name.location, name };

  hlsl_pp_append (s->pp, s->result, &token);
}

/* Turns the result's tokens from @start on into one string. */
static void
stringize (Substitution *s,
           guint         start)
{
  GString *text = g_string_assign (s->pp->spelling, "\"");
  gboolean space = FALSE;

  for (const HlslToken *token = s->result->tokens + start;
       token < s->result->tokens + s->result->count; token++)
    {
      space |= (token->flags & HLSL_TOKEN_AFTER_SPACE) != 0;
      if (token->kind == HLSL_TOKEN_PLACEMARKER)
        continue;
      if (!hlsl_pp_spend (s->pp, &s->use->name, hlsl_token_spelling_length (token)))
        return;

      if (space && text->len > 1)
        g_string_append_c (text, ' ');
      space = FALSE;

      if (token->kind == HLSL_TOKEN_STRING || token->kind == HLSL_TOKEN_CHARACTER)
        hlsl_append_escaped (text, token->name->text, token->name->length);
      else
        append_spelling (text, token);
    }
  g_string_append_c (text, '"');

  s->result->count = start + 1;
  if (!respell (s, &s->result->tokens[start]) || s->result->tokens[start].kind != HLSL_TOKEN_STRING)
    hlsl_pp_error (s->pp, &s->use->name, "'#' gives %s, which is not a string", text->str);
}

/* Joins the result's token at @index to the one before it. */
static void
paste (Substitution *s,
       guint         index)
{
  HlslToken *right = &s->result->tokens[index];
  HlslToken *left = right - 1;

  if (left->kind == HLSL_TOKEN_PLACEMARKER)
    {
      right->flags = (right->flags & ~HLSL_TOKEN_AFTER_SPACE) | left->flags;
      *left = *right;
    }
  else if (right->kind != HLSL_TOKEN_PLACEMARKER)
    {
      GString *text = g_string_truncate (s->pp->spelling, 0);

      append_spelling (text, left);
      append_spelling (text, right);
      if (hlsl_pp_spend (s->pp, &s->use->name, text->len) && !respell (s, left))
        hlsl_pp_error (s->pp, &s->use->name, "'##' gives '%s', which is not one token", text->str);
    }

  s->result->count--;
  memmove (right, right + 1, (s->result->count - index) * sizeof *right);
}

static void
append_argument (Substitution *s,
                 guint         index,
                 gboolean      expanded)
{
  const HlslArgument *argument = hlsl_pp_get_argument (s->pp, s->use, index, expanded);
  const HlslTokenList *list = expanded ? &s->use->expanded : &s->use->written;
  guint start = expanded ? argument->expanded_start : argument->start;
  guint count = expanded ? argument->expanded_count : argument->count;

  if (hlsl_pp_spend (s->pp, &s->use->name, count))
    for (guint i = 0; i < count; i++)
      hlsl_pp_append (s->pp, s->result, &list->tokens[start + i]);
}

/* Appends at least one token for the operand at @token, and returns what follows it. */
static const HlslToken *
append_operand (Substitution    *s,
                const HlslToken *token,
                gboolean         expanded)
{
  guint start = s->result->count;
  const HlslToken *next = token + 1;

  if (token->kind == HLSL_TOKEN_PARAMETER)
    append_argument (s, token->location, expanded);
  else if (token->kind == HLSL_TOKEN_VA_OPT)
    {
      guint rest = s->use->macro->n_parameters - 1;

      next += token->location;
      if (hlsl_pp_get_argument (s->pp, s->use, rest, TRUE)->expanded_count > 0)
        substitute_range (s, token + 1, next);
    }
  else
    append_from_body (s, token->kind, token->name);

  if (s->result->count == start)
    {
      append_from_body (s, HLSL_TOKEN_PLACEMARKER, NULL);
      s->has_placemarkers = TRUE;
    }
  return next;
}

/* GNU's ", ## __VA_ARGS__" pastes nothing, and drops the comma if the use has no such argument. */
static gboolean
is_optional_comma (const Substitution *s,
                   const HlslToken    *operand)
{
  const HlslMacro *macro = s->use->macro;

  return macro->variadic && operand->kind == HLSL_TOKEN_PARAMETER
         && operand->location + 1 == macro->n_parameters
         && s->result->tokens[s->result->count - 1].kind == HLSL_TOKEN_COMMA;
}

static void
substitute_range (Substitution    *s,
                  const HlslToken *token,
                  const HlslToken *end)
{
  while (token < end && !s->pp->failed)
    {
      gboolean pasted = token->kind == HLSL_TOKEN_PASTE;
      const HlslToken *operand = token + pasted;
      gboolean stringized = operand->kind == HLSL_TOKEN_HASH
                            && s->use->macro->kind == HLSL_MACRO_FUNCTION;
      gboolean is_joined = pasted || (operand + 1 < end && operand[1].kind == HLSL_TOKEN_PASTE);
      gboolean as_written = stringized || (is_joined && !s->pp->options->legacy_macro_expansion);
      guint start = s->result->count;
      HlslToken *first;

      if (pasted && is_optional_comma (s, operand))
        {
          if (s->use->omits_rest)
            s->result->tokens[start - 1] = (HlslToken) { HLSL_TOKEN_PLACEMARKER };
          token = append_operand (s, operand, FALSE);
          continue;
        }

      token = append_operand (s, operand + stringized, !as_written);
      if (stringized && !s->pp->failed)
        stringize (s, start);
      if (s->pp->failed)
        return;

      first = &s->result->tokens[start];
      first->flags = (first->flags & HLSL_TOKEN_NO_EXPAND) | operand->flags;
      if (pasted)
        paste (s, start);
    }
}

static void
remove_placemarkers (HlslTokenList *list)
{
  guint8 spacing = 0;
  guint kept = 0;

  for (guint i = 0; i < list->count; i++)
    {
      HlslToken token = list->tokens[i];

      token.flags |= spacing;
      spacing = token.kind == HLSL_TOKEN_PLACEMARKER ? token.flags : 0;
      if (token.kind != HLSL_TOKEN_PLACEMARKER)
        list->tokens[kept++] = token;
    }
  list->count = kept;
}

void
hlsl_pp_substitute (HlslPreprocessor *pp,
                    HlslMacroUse     *use,
                    HlslTokenList    *result)
{
  Substitution s = { pp, use, result };

  substitute_range (&s, use->macro->body, use->macro->body + use->macro->n_tokens);
  if (s.has_placemarkers)
    remove_placemarkers (result);
}
