/* Reads a module in two sweeps. The first makes the values of the root region. The second reads
 * what may mention any of them: the bodies of functions, entry points and unused structs. */

#include "parser.h"

#define UTF8_MARK "\xef\xbb\xbf"

/* Something that is left for the second sweep. */
typedef struct
{
  const char *start;
  UmberValue before;   /* where an instruction goes */
  UmberValue function; /* whose body it is, if it is one */
  Receivers parameters;
} Deferred;

typedef struct
{
  Deferred *items;
  guint length;
  guint n_placed; /* those that know what they go before */
} Backlog;

static void
parse_version (Parser *parser)
{
  Token number;
  guint32 version;

  if (!parser_has_more (parser, TOKEN_END) || !parser_accept_word (parser, "version"))
    return;

  number = parser->token;
  version = parse_immediate (parser, G_TYPE_UINT);
  if (version == 0 || version > TEXT_VERSION)
    parser_fail (parser, &number, "this is version %u of the text format, and Umber reads up to %d",
                 version, TEXT_VERSION);
}

/* Notes where the parser is, and goes on to the end of the line that closes all braces. */
static void
defer (Parser   *parser,
       Backlog  *backlog,
       Deferred  deferred)
{
  int depth = 0;

  deferred.start = parser->token.start;
  umber_arena_append (parser->arena, backlog->items, backlog->length, deferred);

  while (parser->token.kind != TOKEN_END && (parser->token.kind != TOKEN_NEWLINE || depth > 0))
    {
      char kind = parser_take (parser).kind;

      depth += (kind == '{') - (kind == '}');
    }
}

static gboolean
sees_struct (Parser *parser)
{
  return parser_sees_word (parser, "struct") || parser_sees_word (parser, "block");
}

static gboolean
sees_function (Parser *parser)
{
  return parser_sees_word (parser, "func") ||
         (parser->token.kind == TOKEN_WORD && g_str_has_prefix (parser->token.text, "func."));
}

/* function = "func" @NAME parameters ["->" type] attributes region */
static UmberValue
parse_function (Parser  *parser,
                Backlog *backlog)
{
  Token keyword = parser_take (parser);
  UmberValueFlags flags = parse_flags (parser, &keyword, keyword.text + strlen ("func"));
  Token name = parser_expect (parser, TOKEN_GLOBAL, "a name that starts with '@'");
  Receivers parameters = parse_parameters (parser, FALSE);
  UmberType type = parser_accept (parser, TOKEN_ARROW) ? parse_type (parser) : UMBER_NONE;
  UmberValue function;

  if (parser->error != NULL)
    return UMBER_NONE;

  umber_builder_set_location (parser->builder, parser_locate (parser, &keyword));
  function = umber_build_verbatim (parser->builder, UMBER_OP_FUNCTION, type, flags, NULL, 0);
  umber_value_set_name (parser->module, function, name.name);
  parser_bind (parser, &name, function);
  parser_add_parameters (parser, umber_construct_get_region (parser->module, function, 0),
                         &parameters);
  parse_attributes (parser, function);

  if (parser->token.kind != '{')
    return parser_fail_expecting (parser, "'{'");

  defer (parser, backlog, (Deferred) { .function = function, .parameters = parameters });
  return function;
}

/* module = ["version" NUMBER] {struct | function | instruction} */
static void
parse_root (Parser  *parser,
            Backlog *backlog)
{
  parse_version (parser);

  while (parser_has_more (parser, TOKEN_END))
    {
      UmberValue value = UMBER_NONE;

      if (sees_struct (parser))
        parser_declare_struct (parser);

      if (sees_function (parser))
        value = parse_function (parser, backlog);
      else if (parser->token.kind == TOKEN_WORD)
        defer (parser, backlog, (Deferred) { 0 });
      else
        value = parse_instruction (parser);

      while (value != UMBER_NONE && backlog->n_placed < backlog->length)
        backlog->items[backlog->n_placed++].before = value;
    }
}

static void
parse_deferred (Parser         *parser,
                const Deferred *deferred)
{
  UmberModule *module = parser->module;

  parser_seek (parser, deferred->start);
  g_hash_table_remove_all (parser->locals);

  if (deferred->function != UMBER_NONE)
    {
      parse_region (parser, umber_construct_get_region (module, deferred->function, 0),
                    &deferred->parameters);
      if (parser->token.kind != TOKEN_END)
        parser_expect (parser, TOKEN_NEWLINE, "the end of the line");
    }
  else if (sees_struct (parser))
    {
      parse_struct (parser);
    }
  else
    {
      umber_builder_move (parser->builder, umber_module_get_root (module), deferred->before);
      parse_instruction (parser);
    }
}

static void
parse_module (Parser *parser)
{
  Token zero = { .start = memchr (parser->source, 0, parser->source_end - parser->source) };
  Backlog backlog = { 0 };

  if (zero.start != NULL)
    {
      parser_fail (parser, &zero, "a zero byte: this file is binary or UTF-16, and must be UTF-8");
      return;
    }

  parser_seek (parser, parser->source);
  parse_root (parser, &backlog);

  for (guint i = 0; i < backlog.length && parser->error == NULL; i++)
    parse_deferred (parser, &backlog.items[i]);
}

static GBytes *
drop_mark (GBytes *text)
{
  gsize size, mark_size = strlen (UTF8_MARK);
  const char *data = g_bytes_get_data (text, &size);

  if (size >= mark_size && memcmp (data, UTF8_MARK, mark_size) == 0)
    return g_bytes_new_from_bytes (text, mark_size, size - mark_size);

  return g_bytes_ref (text);
}

gboolean
text_parse (UmberModule    *module,
            const char     *name,
            GBytes         *text,
            UmberLocation  *where,
            GError        **error)
{
  g_autoptr (GBytes) source = drop_mark (text);
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  g_autoptr (GHashTable) globals = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) locals = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) structs = g_hash_table_new (g_str_hash, g_str_equal);
  gsize size = g_bytes_get_size (source);
  Parser parser = {
    .module = module,
    .types = umber_module_get_type_cache (module),
    .builder = builder,
    .arena = arena,
    .source = size > 0 ? g_bytes_get_data (source, NULL) : "",
    .source_location = umber_module_add_source (module, name, source),
    .globals = globals,
    .locals = locals,
    .structs = structs,
  };

  parser.source_end = parser.source + size;
  if (parser.source_location == UMBER_NONE)
    parser.error = g_error_new (UMBER_ERROR, UMBER_ERROR_INVALID_DATA, "the text is over 4 GiB");
  else
    parse_module (&parser);

  *where = parser.error_location;
  if (parser.error == NULL)
    return TRUE;

  g_propagate_error (error, parser.error);
  return FALSE;
}
