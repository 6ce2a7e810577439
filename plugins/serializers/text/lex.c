/* Cuts the text into tokens, and holds the first fault. */

#include "parser.h"

UmberLocation
parser_locate (Parser      *parser,
               const Token *token)
{
  return parser->source_location + (UmberLocation) (token->start - parser->source);
}

guint32
parser_fail (Parser      *parser,
             const Token *token,
             const char  *format,
             ...)
{
  va_list arguments;

  if (parser->error != NULL)
    return UMBER_NONE;

  va_start (arguments, format);
  parser->error = g_error_new_valist (UMBER_ERROR, UMBER_ERROR_INVALID_DATA, format, arguments);
  va_end (arguments);

  parser->error_location = parser_locate (parser, token);
  parser->token.kind = parser->next.kind = TOKEN_END;

  return UMBER_NONE;
}

guint32
parser_fail_expecting (Parser     *parser,
                       const char *description)
{
  const Token *token = &parser->token;

  if (token->kind == TOKEN_END || token->kind == TOKEN_NEWLINE)
    return parser_fail (parser, token, "expected %s before the end of the %s", description,
                        token->kind == TOKEN_END ? "file" : "line");

  return parser_fail (parser, token, "expected %s, not '%s'", description, token->text);
}

guint32
parser_fail_unknown (Parser                *parser,
                     const Token           *token,
                     const char            *noun,
                     const UmberSuggestion *suggestion)
{
  if (suggestion->likely == NULL)
    return parser_fail (parser, token, "there is no %s '%s'", noun, suggestion->typed);

  return parser_fail (parser, token, "there is no %s '%s'; did you mean '%s'?", noun,
                      suggestion->typed, suggestion->likely);
}

/* The byte at @position, or 0 at the end. The source has no other 0. */
static char
byte_at (Parser     *parser,
         const char *position)
{
  return position < parser->source_end ? *position : (char) 0;
}

static char *
copy_text (Parser     *parser,
           const char *start,
           const char *end)
{
  return memcpy (umber_arena_alloc (parser->arena, end - start + 1), start, end - start);
}

/* Decodes the escapes in @text, in place. */
static gboolean
unescape (char *text)
{
  char *out = text;

  for (const char *c = text; *c != '\0'; c++)
    {
      char byte = *c;

      if (*c == '\\' && c[1] == 'x' && g_ascii_isxdigit (c[2]) && g_ascii_isxdigit (c[3]))
        {
          byte = (char) (g_ascii_xdigit_value (c[2]) * 16 + g_ascii_xdigit_value (c[3]));
          c += 3;
        }
      else if (*c == '\\')
        {
          c++;
          byte = (char) (*c == 'n' ? '\n' : *c == 't' ? '\t' : *c == '\\' || *c == '"' ? *c : 0);
        }

      if (byte == '\0')
        return FALSE;
      *out++ = byte;
    }

  *out = '\0';
  return TRUE;
}

/* Each of these scans from @c, and returns where it stopped. */

static const char *
scan_string (Parser     *parser,
             Token      *token,
             const char *c)
{
  const char *start = ++c;
  char *text;

  for (; byte_at (parser, c) != '"'; c++)
    {
      c += byte_at (parser, c) == '\\';
      if (byte_at (parser, c) == '\0' || *c == '\n')
        {
          parser_fail (parser, token, "this string is not closed");
          return c;
        }
    }

  text = copy_text (parser, start, c);
  if (!unescape (text))
    parser_fail (parser, token, "a string's escapes are \\\\, \\\", \\n, \\t and \\x01 to \\xff");

  token->name = text;
  return c + 1;
}

static const char *
scan_digits (Parser     *parser,
             const char *c)
{
  while (g_ascii_isdigit (byte_at (parser, c)))
    c++;

  return c;
}

static const char *
scan_name (Parser     *parser,
           Token      *token,
           const char *c)
{
  const char *start = c;

  if (g_ascii_isdigit (byte_at (parser, c)))
    return scan_digits (parser, c);

  if (byte_at (parser, c) == '"')
    {
      c = scan_string (parser, token, c);
    }
  else
    {
      while (text_is_name_char (byte_at (parser, c)))
        c++;
      if (c == start)
        parser_fail (parser, token, "expected a name after '%c'", token->kind);
      token->name = copy_text (parser, start, c);
    }

  if (byte_at (parser, c) == '\'' && g_ascii_isdigit (byte_at (parser, c + 1)))
    c = scan_digits (parser, c + 1);

  return c;
}

static gboolean
is_word_char (char c)
{
  return text_is_name_char (c) || c == '-' || c == '+';
}

/* A CR alone is a line's end, and one before an LF is a blank. */
static gboolean
ends_line (Parser     *parser,
           const char *c)
{
  return *c == '\n' || (*c == '\r' && byte_at (parser, c + 1) != '\n');
}

static const char *
skip_blanks (Parser     *parser,
             const char *c,
             gboolean    newlines_too)
{
  gboolean in_comment = FALSE;

  for (; c < parser->source_end; c++)
    {
      in_comment = !ends_line (parser, c) && (in_comment || *c == '#');
      if (ends_line (parser, c) ? !newlines_too : !in_comment && !g_ascii_isspace (*c))
        break;
    }

  return c;
}

static Token
scan (Parser      *parser,
      const Token *previous)
{
  gboolean line_goes_on = previous->kind == ',' || previous->kind == '(';
  const char *c = skip_blanks (parser, previous->end, line_goes_on);
  Token token = { .kind = byte_at (parser, c), .start = c, .end = c, .text = "" };

  if (token.kind == TOKEN_END)
    return token;

  if (*c == '"')
    {
      c = scan_string (parser, &token, c);
    }
  else if (strchr ("%@$^", *c))
    {
      c = scan_name (parser, &token, c + 1);
    }
  else if (*c == '-' && byte_at (parser, c + 1) == '>')
    {
      token.kind = TOKEN_ARROW;
      c += 2;
    }
  else if (is_word_char (*c))
    {
      token.kind = TOKEN_WORD;
      while (is_word_char (byte_at (parser, c)))
        c++;
    }
  else if (ends_line (parser, c))
    {
      token.kind = TOKEN_NEWLINE;
      c++;
    }
  else if (strchr (",:=|(){}[]<>", *c))
    {
      c++;
    }
  else
    {
      parser_fail (parser, &token, g_ascii_isprint (*c) ? "stray '%c'" : "stray byte 0x%02x",
                   (guchar) *c);
    }

  token.end = c;
  token.text = copy_text (parser, token.start, c);
  return token;
}

Token
parser_take (Parser *parser)
{
  Token taken = parser->token;

  if (parser->error == NULL)
    {
      parser->token = parser->next;
      parser->next = scan (parser, &parser->token);
    }
  if (parser->error != NULL)
    parser->token.kind = parser->next.kind = TOKEN_END;

  return taken;
}

void
parser_seek (Parser     *parser,
             const char *position)
{
  parser->next = (Token) { .start = position, .end = position, .text = "" };
  parser_take (parser);
  parser_take (parser);
}

Lookahead
parser_mark (Parser *parser)
{
  return (Lookahead) { parser->token, parser->next };
}

void
parser_return (Parser          *parser,
               const Lookahead *mark)
{
  if (parser->error != NULL)
    return;

  parser->token = mark->token;
  parser->next = mark->next;
}

gboolean
parser_accept (Parser *parser,
               char    kind)
{
  if (parser->token.kind != kind)
    return FALSE;

  parser_take (parser);
  return TRUE;
}

Token
parser_expect (Parser     *parser,
               char        kind,
               const char *description)
{
  if (parser->token.kind != kind)
    parser_fail_expecting (parser, description);

  return parser_take (parser);
}

gboolean
parser_sees_word (Parser     *parser,
                  const char *word)
{
  return parser->token.kind == TOKEN_WORD && g_str_equal (parser->token.text, word);
}

gboolean
parser_accept_word (Parser     *parser,
                    const char *word)
{
  return parser_sees_word (parser, word) && parser_accept (parser, TOKEN_WORD);
}

gboolean
parser_sees_key (Parser *parser)
{
  return parser->token.kind == TOKEN_WORD && parser->next.kind == ':';
}

gboolean
parser_accept_key (Parser     *parser,
                   const char *key)
{
  return parser_sees_key (parser) && parser_accept_word (parser, key) &&
         parser_accept (parser, ':');
}

gboolean
parser_has_more (Parser *parser,
                 char    closer)
{
  while (parser->token.kind == TOKEN_NEWLINE)
    parser_take (parser);

  return parser->token.kind != closer && parser->token.kind != TOKEN_END;
}
