/* What decorates a declaration: attributes in brackets before it, and semantics, registers and
 * offsets after its colons. */

#include "parser.h"

const AstAnnotations hlsl_no_annotations;

static HlslName *
expect_word (Parser *p)
{
  return at (p, HLSL_TOKEN_IDENTIFIER) ? advance (p)->name : parser_expect_name (p);
}

/* attribute: (identifier "::")? identifier arguments? */
static AstAttribute *
parse_attribute (Parser *p)
{
  AstAttribute *attribute = hlsl_new (p->unit, AstAttribute, .span = span_of (p->token));

  attribute->name = expect_word (p);
  if (consume (p, HLSL_TOKEN_SCOPE))
    {
      attribute->space = attribute->name;
      attribute->span = span_of (p->token);
      attribute->name = expect_word (p);
    }

  /* Vulkan has no use for a root signature, and they are long. */
  if (at (p, HLSL_TOKEN_OPEN_PAREN) &&
      g_ascii_strcasecmp (attribute->name->text, "RootSignature") == 0)
    parser_skip_past (p, HLSL_TOKEN_OPEN_PAREN, HLSL_TOKEN_CLOSE_PAREN);
  else if (at (p, HLSL_TOKEN_OPEN_PAREN))
    attribute->arguments = parse_arguments (p);
  return attribute;
}

/* attributes: ("[" attribute "]" | "[[" attribute ("," attribute)* "]]")* */
AstAttribute *
parse_attributes (Parser *p)
{
  AstAttribute *first = NULL, **link = &first;

  while (consume (p, HLSL_TOKEN_OPEN_BRACKET))
    {
      gboolean is_doubled = consume (p, HLSL_TOKEN_OPEN_BRACKET);

      do
        {
          *link = parse_attribute (p);
          link = &(*link)->next;
        }
      while (is_doubled && consume (p, HLSL_TOKEN_COMMA));

      parser_expect (p, HLSL_TOKEN_CLOSE_BRACKET);
      if (is_doubled)
        parser_expect (p, HLSL_TOKEN_CLOSE_BRACKET);
    }
  return first;
}

/* Whether @token is @prefix and then a number, as in space2. Without digits, that is 0. */
static gboolean
is_numbered (const HlslToken *token,
             const char      *prefix,
             guint32         *number)
{
  gsize length = strlen (prefix);
  guint64 parsed = 0;

  if (token->kind != HLSL_TOKEN_IDENTIFIER ||
      g_ascii_strncasecmp (token->name->text, prefix, length) != 0 ||
      (token->name->length > length &&
       !g_ascii_string_to_unsigned (token->name->text + length, 10, 0, G_MAXUINT32, &parsed, NULL)))
    return FALSE;

  *number = (guint32) parsed;
  return TRUE;
}

static gboolean
consume_register (Parser         *p,
                 AstAnnotations *annotations)
{
  static const char *const classes[] = { "t", "u", "b", "s", "c" };

  for (guint i = 0; i < G_N_ELEMENTS (classes); i++)
    if (is_numbered (p->token, classes[i], &annotations->register_number))
      {
        annotations->register_class = classes[i][0];
        advance (p);
        return TRUE;
      }
  return FALSE;
}

/* The register before this one, of the same declarator. */
typedef struct
{
  const char *profile;
  AstAnnotations annotations;
} Reservation;

/* register: "(" (profile ",")? (register ("[" … "]")? ("," space)? | space) ")" */
static void
parse_register (Parser         *p,
                AstAnnotations *annotations,
                Reservation    *last)
{
  AstAnnotations parsed = *annotations;
  const char *profile = NULL;
  gboolean wants_space = TRUE;

  parser_expect (p, HLSL_TOKEN_OPEN_PAREN);
  if (at (p, HLSL_TOKEN_IDENTIFIER) && p->token[1].kind == HLSL_TOKEN_COMMA &&
      p->token->name->text[1] == 's')
    {
      profile = advance (p)->name->text;
      advance (p);
    }

  parsed.register_span = span_of (p->token);
  if (consume_register (p, &parsed))
    {
      /* DXC too makes nothing of the index in t0[2]. */
      if (at (p, HLSL_TOKEN_OPEN_BRACKET))
        parser_skip_past (p, HLSL_TOKEN_OPEN_BRACKET, HLSL_TOKEN_CLOSE_BRACKET);
      wants_space = consume (p, HLSL_TOKEN_COMMA);
    }

  if (wants_space && is_numbered (p->token, "space", &parsed.space) &&
      g_str_has_prefix (p->token->name->text, "space"))
    parsed.has_space = advance (p) != NULL;
  else if (wants_space)
    parser_fail_expecting (p, parsed.register_class ? "a space such as space1"
                                                    : "a register such as t0");
  parser_expect (p, HLSL_TOKEN_CLOSE_PAREN);

  if (parsed.register_class != 0 && parsed.register_class == last->annotations.register_class &&
      parsed.register_number != last->annotations.register_number && profile == last->profile)
    parser_fail (p, parsed.register_span, "there is already another register");
  *last = (Reservation) { profile, parsed };

  /* A register may be meant for one stage alone. */
  if (profile == NULL || g_ascii_strncasecmp (profile, hlsl_stage_prefix (p->unit->stage), 2) == 0)
    *annotations = parsed;
}

/* packoffset: "(" register ("." component)? ")" */
static void
parse_packoffset (Parser         *p,
                  AstAnnotations *annotations)
{
  static const char components[] = "xyzwrgba";
  guint32 number = 0;

  parser_expect (p, HLSL_TOKEN_OPEN_PAREN);
  annotations->register_span = span_of (p->token);
  if (!is_numbered (p->token, "c", &number) || number > G_MAXUINT16)
    parser_fail_expecting (p, "a constant register such as c0");
  advance (p);

  annotations->has_offset = TRUE;
  annotations->offset = number * 16;
  if (consume (p, HLSL_TOKEN_DOT))
    {
      const char *found = at (p, HLSL_TOKEN_IDENTIFIER) && p->token->name->length == 1
                            ? strchr (components, p->token->name->text[0]) : NULL;

      if (found == NULL)
        parser_fail_expecting (p, "x, y, z or w");
      else
        annotations->offset += (found - components) % 4 * 4;
      advance (p);
    }
  parser_expect (p, HLSL_TOKEN_CLOSE_PAREN);
}

/* access: ("read" | "write") "(" (stage ("," stage)*)? ")". It says which stages use a field of a
 * ray's payload, which Vulkan does not ask. */
static void
parse_access (Parser *p)
{
  static const char stages[][12] = { "caller", "anyhit", "closesthit", "miss" };

  if (strcmp (p->token->name->text, "read") != 0 && strcmp (p->token->name->text, "write") != 0)
    parser_fail_expecting (p, "'read' or 'write'");
  advance (p);

  for (const AstExpr *stage = parse_arguments (p); stage != NULL; stage = stage->next)
    {
      gboolean is_known = FALSE;

      for (guint i = 0; i < G_N_ELEMENTS (stages); i++)
        is_known |= stage->kind == AST_NAME && strcmp (stage->name->text, stages[i]) == 0;
      if (!is_known)
        parser_fail (p, stage->span, "expected caller, anyhit, closesthit or miss");
    }
}

/* annotations: (":" ("register" register | "packoffset" packoffset | access | identifier
 *                   | assignment))*
 * Of several semantics, the first counts. */
const AstAnnotations *
parse_annotations (Parser *p)
{
  AstAnnotations *annotations;
  Reservation last;

  if (!at (p, HLSL_TOKEN_COLON))
    return &hlsl_no_annotations;

  last = (Reservation) { NULL };
  annotations = hlsl_new (p->unit, AstAnnotations, 0);
  while (consume (p, HLSL_TOKEN_COLON))
    if (consume_keyword (p, KEYWORD_REGISTER))
      parse_register (p, annotations, &last);
    else if (consume_keyword (p, KEYWORD_PACKOFFSET))
      parse_packoffset (p, annotations);
    else if (!at (p, HLSL_TOKEN_IDENTIFIER) || keyword_of (p->token) == KEYWORD_SIZEOF)
      annotations->bits = parse_assignment (p);
    else if (p->token[1].kind == HLSL_TOKEN_OPEN_PAREN)
      parse_access (p);
    else if (annotations->semantic != NULL)
      advance (p);
    else
      {
        annotations->semantic_span = span_of (p->token);
        annotations->semantic = expect_word (p);
      }
  return annotations;
}
