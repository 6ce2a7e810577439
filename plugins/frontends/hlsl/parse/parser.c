/* What all rules of the grammar need: errors, recovery, limits and the roles of names. */

#include "parser.h"

void
parser_fail (Parser     *p,
             HlslSpan    span,
             const char *format,
             ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  if (p->fault != NULL)
    return;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  hlsl_error (p->unit, span, "%s", message);
  p->fault = p->token;
  p->token = p->end;
}

/* Goes on after the item that starts at @item, if the error was in that: at its semicolon, or at
 * the brace that closes its body. After an error about nesting there is nothing to go on with. */
void
parser_recover (Parser    *p,
                HlslToken *item)
{
  int braces = 0, parentheses = 0;
  HlslToken *token;

  if (p->fault == NULL || p->fault == p->end || p->is_hopeless ||
      umber_context_has_too_many_errors (p->unit->context))
    return;

  for (token = item; token < p->end; token++)
    {
      braces += (token->kind == HLSL_TOKEN_OPEN_BRACE) - (token->kind == HLSL_TOKEN_CLOSE_BRACE);
      parentheses += (token->kind == HLSL_TOKEN_OPEN_PAREN) -
                     (token->kind == HLSL_TOKEN_CLOSE_PAREN);
      if (braces < 0)
        break;

      if (token >= p->fault && braces == 0 && keyword_of (token + 1) != KEYWORD_ELSE &&
          (token->kind == HLSL_TOKEN_CLOSE_BRACE ||
           (token->kind == HLSL_TOKEN_SEMICOLON &&
            (parentheses <= 0 || token[1].flags & HLSL_TOKEN_STARTS_LINE))))
        break;
    }

  if (token < p->end)
    {
      p->token = token + (braces == 0 || token == item);
      p->fault = NULL;
      p->declares_template = p->in_template_arguments = FALSE;
    }
}

/* Whether the last token starts its statement, and is a name that nothing has declared. */
static gboolean
follows_unknown_word (const Parser *p)
{
  const HlslToken *word = p->token - 1;

  return p->token > p->first + 1 && is_name (word) && word->name->classified == SEEN_AT_ALL &&
         (word->flags & HLSL_TOKEN_STARTS_LINE || word[-1].kind == HLSL_TOKEN_SEMICOLON ||
          word[-1].kind == HLSL_TOKEN_OPEN_BRACE);
}

static const char *
suggest_keyword (const Parser *p)
{
  UmberSuggestion suggestion = { .typed = p->token[-1].name->text };

  hlsl_suggest_keywords (&suggestion);
  return hlsl_suggest (p->unit, &suggestion);
}

void
parser_fail_expecting (Parser     *p,
                       const char *what)
{
  if (at (p, HLSL_TOKEN_END))
    parser_fail (p, span_of (p->token), "expected %s, but the file ends", what);
  else if (keyword_of (p->token) == KEYWORD_RESERVED)
    parser_fail (p, span_of (p->token), "'%s' is a reserved word in HLSL", p->token->name->text);
  else if (follows_unknown_word (p) && suggest_keyword (p)[0] != '\0')
    parser_fail (p, span_of (p->token - 1), "unknown word '%s'%s", p->token[-1].name->text,
                 suggest_keyword (p));
  else
    parser_fail (p, span_of (p->token), "expected %s before '%s'", what,
                 hlsl_token_spelling (p->token));
}

void
parser_refuse (Parser     *p,
               const char *what)
{
  parser_fail (p, span_of (p->token), "%s are not supported", what);
}

void
parser_expect (Parser        *p,
               HlslTokenKind  kind)
{
  if (consume (p, kind) || p->fault != NULL)
    return;

  /* A missing semicolon belongs to the line that lacks it, not to the next. */
  if (kind == HLSL_TOKEN_SEMICOLON && p->token > p->first &&
      (p->token->flags & HLSL_TOKEN_STARTS_LINE || at (p, HLSL_TOKEN_END)))
    parser_fail (p, (HlslSpan) { p->token[-1].location + p->token[-1].length }, "expected ';'");
  else
    parser_fail_expecting (p, umber_arena_printf (p->unit->arena, "'%s'",
                                                  hlsl_token_kind_spelling (kind)));
}

void
parser_close_brace (Parser          *p,
                    const HlslToken *open)
{
  gboolean is_unmatched = at (p, HLSL_TOKEN_END) && p->fault == NULL;

  parser_expect (p, HLSL_TOKEN_CLOSE_BRACE);
  if (is_unmatched)
    hlsl_note (p->unit, span_of (open), "it would close this '{'");
}

HlslName *
parser_expect_name (Parser *p)
{
  if (is_name (p->token))
    return advance (p)->name;

  parser_fail_expecting (p, "a name");
  return hlsl_intern (p->unit, "");
}

void
parser_fail_too_deep (Parser *p)
{
  parser_fail (p, span_of (p->token), "the code nests more than %d levels deep", HLSL_MAX_NESTING);
  p->is_hopeless = TRUE;
}

void
parser_set_role (Parser   *p,
                 HlslName *name,
                 Role      role)
{
  if (name == NULL)
    return;

  name->classified |= role != 0 ? role : SEEN_VALUE;
  if (name->role == role)
    return;

  umber_arena_append (p->unit->arena, p->shadows, p->n_shadows, { name, name->role });
  name->role = role;
}

void
parser_end_scope (Parser *p,
                  guint   n_shadows)
{
  while (p->n_shadows > n_shadows)
    {
      const Shadow *shadow = &p->shadows[--p->n_shadows];

      shadow->name->role = shadow->role;
    }
}

void
parser_skip_past (Parser        *p,
                  HlslTokenKind  open,
                  HlslTokenKind  close)
{
  guint depth = 1;

  parser_expect (p, open);
  for (; !at (p, HLSL_TOKEN_END); advance (p))
    if (at (p, open))
      depth++;
    else if (at (p, close) && --depth == 0)
      break;
  parser_expect (p, close);
}

gboolean
hlsl_parse (HlslUnit   *unit,
            HlslToken  *tokens,
            AstDecl   **declarations)
{
  Parser parser = { unit, tokens, tokens, tokens };

  unit->tokens = tokens;
  if (unit->options->version >= HLSL_202X)
    {
      HlslName *word = hlsl_intern (unit, "static_assert");

      word->classified = SEEN_AT_ALL;
      word->keyword = KEYWORD_ASSERT;
    }

  while (parser.end->kind != HLSL_TOKEN_END)
    parser.end++;
  *declarations = parse_declarations (&parser, HLSL_TOKEN_END);
  return unit->n_errors == parser.n_contained;
}
