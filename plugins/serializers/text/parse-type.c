/* Reads types, and the numbers and nicks that they share with instructions. */

#include "parser.h"

/* A struct is read when it is first needed, since the length of an array in it may be a value. */
typedef struct
{
  const char *start;
  gboolean is_open;
  UmberType type;
} Declaration;

static UmberType find_struct (Parser *parser, const Token *name);

guint32
parser_read_nick (Parser      *parser,
                  const Token *word,
                  GType        type,
                  const char  *nick)
{
  g_autoptr (GTypeClass) class = NULL;
  UmberSuggestion suggestion = { .typed = nick };
  guint32 number = 0;

  if (text_find_nick (type, nick, &number))
    return number;

  class = g_type_class_ref (type);
  for (guint i = 0; G_IS_ENUM_CLASS (class) && i < G_ENUM_CLASS (class)->n_values; i++)
    umber_suggestion_consider (&suggestion, G_ENUM_CLASS (class)->values[i].value_nick);
  for (guint i = 0; G_IS_FLAGS_CLASS (class) && i < G_FLAGS_CLASS (class)->n_values; i++)
    umber_suggestion_consider (&suggestion, G_FLAGS_CLASS (class)->values[i].value_nick);

  return parser_fail_unknown (parser, word, G_IS_FLAGS_CLASS (class) ? "flag" : g_type_name (type),
                              &suggestion);
}

static guint32
parse_number_or_nick (Parser *parser,
                      GType   type)
{
  Token word = parser->token;
  guint64 number = 0;

  if (type != G_TYPE_UINT)
    parser_expect (parser, TOKEN_WORD, "a nick");
  else if (g_ascii_string_to_unsigned (word.text, 10, 0, G_MAXUINT32, &number, NULL))
    parser_take (parser);
  else
    parser_fail_expecting (parser, "a plain number of at most 32 bits");

  return type == G_TYPE_UINT ? number : parser_read_nick (parser, &word, type, word.text);
}

/* immediate = NUMBER | NICK {"|" NICK} | "none" */
guint32
parse_immediate (Parser *parser,
                 GType   type)
{
  guint32 number = 0;

  if (G_TYPE_IS_FLAGS (type) && parser_accept_word (parser, "none"))
    return 0;

  do
    number |= parse_number_or_nick (parser, type);
  while (G_TYPE_IS_FLAGS (type) && parser_accept (parser, '|'));

  return number;
}

/* Takes a last "x2" to "x4" off @word, and returns its number, or else 1. */
static guint
take_extent (char *word)
{
  char *x = strrchr (word, 'x');

  if (x == NULL || x[1] < '2' || x[1] > '4' || x[2] != '\0')
    return 1;

  *x = '\0';
  return x[1] - '0';
}

/* numeric = BASE ["x" LANES ["x" COLUMNS]] */
static UmberType
parse_numeric (Parser *parser)
{
  char word[16] = "";
  guint last, first;
  guint32 base;
  UmberType type;

  if (parser->token.kind == TOKEN_WORD)
    g_strlcpy (word, parser->token.text, sizeof word);
  last = take_extent (word);
  first = take_extent (word);

  if (!text_find_nick (UMBER_TYPE_BASE, word, &base))
    return parser_fail_expecting (parser, "a type");

  type = first == 1 ? UMBER_VECTOR (base, last) : umber_matrix_type (base, last, first);
  if (type == UMBER_NONE)
    return parser_fail (parser, &parser->token, "a matrix is made of floats");

  parser_take (parser);
  return type;
}

/* array = type ["," (NUMBER | @NAME)] ["," "stride" ":" NUMBER] */
static UmberType
parse_array (Parser *parser)
{
  UmberType element = parse_type (parser);
  gboolean more = parser_accept (parser, ','), is_open = TRUE;
  UmberValue length_value = UMBER_NONE;
  guint32 length = 0, stride = 0;

  if (more && !parser_sees_key (parser))
    {
      is_open = parser->token.kind == TOKEN_GLOBAL;
      if (is_open)
        length_value = parse_reference (parser);
      else
        length = parse_immediate (parser, G_TYPE_UINT);
      more = parser_accept (parser, ',');
    }

  if (more && !parser_accept_key (parser, "stride"))
    parser_fail_expecting (parser, "'stride:'");
  if (more)
    stride = parse_immediate (parser, G_TYPE_UINT);

  if (parser->error != NULL)
    return UMBER_NONE;

  return is_open ? umber_type_cache_get_open_array (parser->types, element, length_value, stride)
                 : umber_type_cache_get_array (parser->types, element, length, stride);
}

/* pointer = MODE "," type */
static UmberType
parse_pointer (Parser *parser)
{
  UmberMode mode = parse_immediate (parser, UMBER_TYPE_MODE);
  UmberType pointee;

  parser_expect (parser, ',', "','");
  pointee = parse_type (parser);

  return parser->error ? UMBER_NONE : umber_type_cache_get_pointer (parser->types, mode, pointee);
}

/* image = DIMENSION "," BASE ["," FLAGS] ["," "format" ":" FORMAT] */
static UmberType
parse_image (Parser *parser)
{
  UmberDimension dimension = parse_immediate (parser, UMBER_TYPE_DIMENSION);
  UmberFormat format = UMBER_FORMAT_UNKNOWN;
  UmberImageFlags flags = 0;
  UmberBase texel;

  parser_expect (parser, ',', "','");
  texel = parse_immediate (parser, UMBER_TYPE_BASE);

  while (parser_accept (parser, ','))
    {
      if (parser_accept_key (parser, "format"))
        format = parse_immediate (parser, UMBER_TYPE_FORMAT);
      else
        flags |= parse_immediate (parser, UMBER_TYPE_IMAGE_FLAGS);
    }

  if (parser->error != NULL)
    return UMBER_NONE;

  return umber_type_cache_get_image (parser->types, dimension, texel, flags, format);
}

static UmberType
parse_nested (Parser    *parser,
              UmberType (*parse_inside) (Parser *parser))
{
  Token start = parser->token;
  UmberType type = UMBER_NONE;

  if (++parser->type_depth <= UMBER_MAX_NESTING + 1)
    type = parse_inside (parser);
  parser->type_depth--;

  if (type == UMBER_NONE || umber_module_describe (parser->module, type)->depth > UMBER_MAX_NESTING)
    return parser_fail (parser, &start, "types nest more than %d deep", UMBER_MAX_NESTING);

  return type;
}

static UmberType
parse_bracketed (Parser    *parser,
                 UmberType (*parse_inside) (Parser *parser))
{
  UmberType type;

  parser_expect (parser, '<', "'<'");
  type = parse_nested (parser, parse_inside);
  parser_expect (parser, '>', "'>'");

  return type;
}

/* type = $NAME | "sampler" | "acceleration-structure" | "ray-query"
 *      | ("array" | "ptr" | "image") "<" … ">" | numeric */
UmberType
parse_type (Parser *parser)
{
  if (parser->token.kind == TOKEN_STRUCT)
    {
      Token name = parser_take (parser);

      return find_struct (parser, &name);
    }

  if (parser_accept_word (parser, "sampler"))
    return umber_type_cache_get_sampler (parser->types);
  if (parser_accept_word (parser, "acceleration-structure"))
    return umber_type_cache_get_acceleration_structure (parser->types);
  if (parser_accept_word (parser, "ray-query"))
    return umber_type_cache_get_ray_query (parser->types);
  if (parser_accept_word (parser, "array"))
    return parse_bracketed (parser, parse_array);
  if (parser_accept_word (parser, "ptr"))
    return parse_bracketed (parser, parse_pointer);
  if (parser_accept_word (parser, "image"))
    return parse_bracketed (parser, parse_image);

  return parse_numeric (parser);
}

/* member = [(WORD | STRING) ":"] type [layout] */
static UmberMember
parse_member (Parser *parser)
{
  UmberMember member = { .offset = UMBER_NO_OFFSET };

  if (parser_sees_key (parser) || parser->token.kind == TOKEN_STRING)
    {
      Token name = parser_take (parser);

      member.name = name.kind == TOKEN_STRING ? name.name : name.text;
      parser_expect (parser, ':', "':'");
    }

  member.type = parse_type (parser);
  if (!parser_accept (parser, '['))
    return member;

  do
    {
      if (parser_accept_key (parser, "offset"))
        member.offset = parse_immediate (parser, G_TYPE_UINT);
      else if (parser_accept_key (parser, "matrix-stride"))
        member.matrix_stride = parse_immediate (parser, G_TYPE_UINT);
      else if (parser_accept_word (parser, "row-major"))
        member.row_major = TRUE;
      else
        parser_fail_expecting (parser, "'offset:', 'matrix-stride:' or 'row-major'");
    }
  while (parser_accept (parser, ','));

  parser_expect (parser, ']', "']'");
  return member;
}

/* struct = ("struct" | "block") $NAME "{" {member ("," | NEWLINE)} "}" */
static UmberType
parse_declaration (Parser *parser)
{
  gboolean is_block = g_str_equal (parser_take (parser).text, "block");
  Token name = parser_take (parser);
  UmberMember *members = NULL;
  guint n_members = 0;

  parser_expect (parser, '{', "'{'");
  while (parser_has_more (parser, '}'))
    {
      umber_arena_append (parser->arena, members, n_members, parse_member (parser));
      if (parser->token.kind != '}' && !parser_accept (parser, ','))
        parser_expect (parser, TOKEN_NEWLINE, "',' or '}'");
    }
  parser_expect (parser, '}', "'}'");

  if (parser->token.kind != TOKEN_END)
    parser_expect (parser, TOKEN_NEWLINE, "the end of the line");

  if (parser->error != NULL)
    return UMBER_NONE;

  return umber_type_cache_get_struct (parser->types, name.name, members, n_members, is_block);
}

static UmberType
find_struct (Parser      *parser,
             const Token *name)
{
  Declaration *declaration = g_hash_table_lookup (parser->structs, name->text);
  Lookahead here = parser_mark (parser);

  if (declaration == NULL)
    return parser_fail (parser, name, "%s is not defined", name->text);
  if (declaration->type != UMBER_NONE)
    return declaration->type;
  if (declaration->is_open)
    return parser_fail (parser, name, "%s contains itself", name->text);

  declaration->is_open = TRUE;
  parser_seek (parser, declaration->start);
  declaration->type = parse_nested (parser, parse_declaration);
  parser_return (parser, &here);

  return declaration->type;
}

void
parser_declare_struct (Parser *parser)
{
  Declaration *declaration = umber_arena_new0 (parser->arena, Declaration, 1);
  Token name = parser->next;

  declaration->start = parser->token.start;
  if (name.kind != TOKEN_STRUCT)
    parser_fail (parser, &name, "expected a name that starts with '$'");
  else if (!g_hash_table_insert (parser->structs, (gpointer) name.text, declaration))
    parser_fail (parser, &name, "%s is already defined", name.text);
}

void
parse_struct (Parser *parser)
{
  Token name = parser->next;

  find_struct (parser, &name);
}
