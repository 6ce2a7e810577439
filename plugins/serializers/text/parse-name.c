/* Binds names to handles. Nothing is unbound when a region ends: the module's own tree says
 * whether a value can still be seen, and a name that cannot may be used again. */

#include "parser.h"

static GHashTable *
get_table (Parser      *parser,
           const Token *name)
{
  return name->kind == TOKEN_GLOBAL ? parser->globals : parser->locals;
}

static guint32
look_up (Parser      *parser,
         const Token *name)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (get_table (parser, name), name->text));
}

static gboolean
is_visible (Parser      *parser,
            const Token *name,
            guint32      handle)
{
  UmberModule *module = parser->module;
  UmberRegion region = umber_builder_get_region (parser->builder);

  if (name->kind == TOKEN_LOCAL)
    return umber_region_contains (module, umber_value_get_region (module, handle), region);
  if (name->kind == TOKEN_GLOBAL)
    return TRUE;

  while (region != UMBER_NONE && umber_region_get_owner (module, region) != handle)
    region = umber_region_get_parent (module, region);

  return region != UMBER_NONE;
}

void
parser_bind (Parser      *parser,
             const Token *name,
             guint32      handle)
{
  guint32 earlier = look_up (parser, name);

  if (earlier != UMBER_NONE && is_visible (parser, name, earlier))
    parser_fail (parser, name, "%s is already defined", name->text);

  g_hash_table_insert (get_table (parser, name), (gpointer) name->text, GUINT_TO_POINTER (handle));
}

guint32
parse_reference (Parser *parser)
{
  Token name = parser_take (parser);
  guint32 handle = look_up (parser, &name);

  if (handle == UMBER_NONE)
    return parser_fail (parser, &name, "%s is not defined", name.text);
  if (!is_visible (parser, &name, handle))
    return parser_fail (parser, &name, "%s cannot be seen outside its region", name.text);

  return handle;
}
