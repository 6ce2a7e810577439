/* Reads constants. A number that does not fit its type is refused, never wrapped. */

#include <math.h>

#include "parser.h"

static gboolean
is_decimal (const char *text)
{
  text += *text == '-';
  return g_ascii_isdigit (*text) && !g_str_has_prefix (text, "0x");
}

/* The type of a literal that stands alone, or UMBER_NONE if @token is no literal. */
static UmberType
get_literal_type (const Token *token)
{
  const char *text = token->text;

  if (token->kind != TOKEN_WORD)
    return UMBER_NONE;
  if (g_str_equal (text, "true") || g_str_equal (text, "false"))
    return UMBER_BOOL;
  if (g_str_equal (text, "nan") || g_str_equal (text + (*text == '-'), "inf") ||
      (is_decimal (text) && strpbrk (text, ".eE") != NULL))
    return UMBER_F32;
  if (is_decimal (text) || g_str_has_prefix (text, "0x"))
    return g_str_has_suffix (text, "u") ? UMBER_U32 : UMBER_I32;

  return UMBER_NONE;
}

/* These give UMBER_NONE if @text is no such number. */

static UmberValue
read_float (UmberModule *module,
            UmberType    type,
            const char  *text)
{
  UmberValue constant;
  char *end = NULL;

  if (g_str_equal (text, "nan"))
    return umber_constant_from_bits (module, type,
                                     text_get_plain_nan (umber_module_describe (module, type)->bits));
  if (g_str_equal (text + (*text == '-'), "inf"))
    return umber_constant_from_float (module, type, *text == '-' ? -INFINITY : INFINITY);
  if (!is_decimal (text) || strchr (text, 'X') != NULL)
    return UMBER_NONE;

  constant = umber_constant_from_float (module, type, g_ascii_strtod (text, &end));
  return *end == '\0' && isfinite (umber_constant_get_float (module, constant)) ? constant
                                                                                : UMBER_NONE;
}

static UmberValue
read_scalar (Parser     *parser,
             UmberType   type,
             const char *text)
{
  UmberModule *module = parser->module;
  const UmberTypeInfo *info = umber_module_describe (module, type);
  guint64 all_bits = G_MAXUINT64 >> (64 - info->bits), bits = 0;
  gint64 highest = (gint64) (all_bits / 2), number = 0;
  gboolean fits;

  if ((info->traits & UMBER_TRAIT_UNSIGNED) && g_str_has_suffix (text, "u"))
    text = umber_arena_printf (parser->arena, "%.*s", (int) strlen (text) - 1, text);

  if (info->traits & UMBER_TRAIT_BOOL)
    {
      bits = g_str_equal (text, "true");
      fits = bits || g_str_equal (text, "false");
    }
  else if (g_str_has_prefix (text, "0x"))
    {
      fits = g_ascii_string_to_unsigned (text + 2, 16, 0, all_bits, &bits, NULL);
    }
  else if (info->traits & UMBER_TRAIT_UNSIGNED)
    {
      fits = g_ascii_string_to_unsigned (text, 10, 0, all_bits, &bits, NULL);
    }
  else if (info->traits & UMBER_TRAIT_SIGNED)
    {
      fits = g_ascii_string_to_signed (text, 10, -highest - 1, highest, &number, NULL);
      bits = number;
    }
  else
    {
      return read_float (module, type, text);
    }

  return fits ? umber_constant_from_bits (module, type, bits) : UMBER_NONE;
}

static UmberValue
parse_literal (Parser   *parser,
               UmberType type)
{
  Token word = parser_expect (parser, TOKEN_WORD, "a literal");
  UmberValue constant = parser->error ? UMBER_NONE : read_scalar (parser, type, word.text);
  g_autoptr (GString) base = NULL;

  if (constant != UMBER_NONE)
    return constant;

  base = g_string_new (NULL);
  text_append_nicks (base, UMBER_TYPE_BASE, umber_module_describe (parser->module, type)->base, 0);
  return parser_fail (parser, &word, "'%s' is not a value of %s", word.text, base->str);
}

static UmberValue parse_parts (Parser *parser, UmberType type);

/* part = LITERAL | [type] parts */
static UmberValue
parse_part (Parser   *parser,
            UmberType type)
{
  gboolean is_scalar = umber_module_describe (parser->module, type)->kind == UMBER_KIND_SCALAR;
  Token start = parser->token;

  if (is_scalar && get_literal_type (&start) != UMBER_NONE)
    return parse_literal (parser, type);

  if (start.kind == '(' || (get_literal_type (&start) == UMBER_NONE && parse_type (parser) == type))
    return parse_parts (parser, type);

  return parser_fail (parser, &start, "this part has the wrong type");
}

/* parts = "(" (LITERAL | [part {"," part}]) ")"
 *
 * A part's type is inside that of the whole, so the limit on types bounds the recursion. */
static UmberValue
parse_parts (Parser   *parser,
             UmberType type)
{
  const UmberTypeInfo *info = umber_module_describe (parser->module, type);
  Token opening = parser_expect (parser, '(', "'('");
  UmberValue *parts = NULL;
  guint n_parts = 0;

  if (info->traits & (UMBER_TRAIT_HOLDS_RESOURCE | UMBER_TRAIT_UNSIZED | UMBER_TRAIT_SPECIALIZED))
    return parser_fail (parser, &opening, "a constant has a known size, and holds no resource");

  if (info->kind == UMBER_KIND_SCALAR)
    {
      UmberValue scalar = parse_literal (parser, type);

      parser_expect (parser, ')', "')'");
      return scalar;
    }

  while (n_parts < info->length && parser_has_more (parser, ')'))
    {
      UmberType part_type = umber_type_cache_get_part (parser->types, type, n_parts);

      if (n_parts > 0)
        parser_expect (parser, ',', "',' or ')'");
      umber_arena_append (parser->arena, parts, n_parts, parse_part (parser, part_type));
    }

  if (n_parts == 1 && info->kind == UMBER_KIND_VECTOR)
    while (n_parts < info->length)
      umber_arena_append (parser->arena, parts, n_parts, parts[0]);

  if (parser_has_more (parser, ')') || n_parts != info->length)
    return parser_fail (parser, &opening, "this constant needs %u parts", info->length);

  parser_expect (parser, ')', "')'");
  if (parser->error != NULL)
    return UMBER_NONE;

  return umber_constant_from_parts (parser->module, type, parts, n_parts);
}

/* constant = LITERAL | STRING | "undefined" "<" type ">" | type parts */
static UmberValue
parse_constant (Parser *parser)
{
  UmberType type = get_literal_type (&parser->token);

  if (type != UMBER_NONE)
    return parse_literal (parser, type);
  if (parser->token.kind == TOKEN_STRING)
    return umber_constant_string (parser->module, parser_take (parser).name);

  if (parser_accept_word (parser, "undefined"))
    {
      parser_expect (parser, '<', "'<'");
      type = parse_type (parser);
      parser_expect (parser, '>', "'>'");

      return parser->error ? UMBER_NONE : umber_constant_undefined (parser->module, type);
    }

  if (parser->next.kind != '(' && parser->next.kind != '<')
    return parser_fail_expecting (parser, "an operand");

  type = parse_type (parser);
  return parser->error ? UMBER_NONE : parse_parts (parser, type);
}

/* operand = %NAME | @NAME | constant */
UmberValue
parse_operand (Parser *parser)
{
  if (parser->token.kind == TOKEN_LOCAL || parser->token.kind == TOKEN_GLOBAL)
    return parse_reference (parser);

  return parse_constant (parser);
}
