/* What the printer and the parser must agree on. docs/text-format.md has the grammar. */

#pragma once

#include <umber-plugin.h>

#define TEXT_VERSION 1

/* Whether @c may be part of a name that has no quotes. */
static inline gboolean
text_is_name_char (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '.' || c == '$';
}

/* Appends the nick of an enum's value, or those of a set of flags with @separator between them.
 * What has no nick, as in G_TYPE_UINT, is a number. */
void text_append_nicks (GString *out, GType type, guint32 number, char separator);
gboolean text_find_nick (GType type, const char *nick, guint32 *number);

/* The innermost construct around @region that has the op @kind; UMBER_OP_NONE takes any. */
UmberValue text_find_construct (UmberModule *module, UmberRegion region, UmberOp kind);
/* The kind of construct that a jump goes to when it names none, or UMBER_OP_NONE for any. */
UmberOp text_get_default_target (UmberOp jump);

/* The word before the second region of an if or a loop. */
const char *text_get_region_keyword (UmberOp construct);

/* The bits of the NaN that is written `nan`, in a float of that width. */
guint64 text_get_plain_nan (guint bits);

/* Constants share their parts, but text spells each of them out. */
#define TEXT_MAX_CONSTANT_PARTS 1048576

/* Returns FALSE if constant arrays and structs have more parts than that, and some became `?`. */
gboolean text_print (UmberModule *module, GString *out);

/* Fills an empty module. On failure, @where is the place that @error speaks of. */
gboolean text_parse (UmberModule *module, const char *name, GBytes *text, UmberLocation *where,
                     GError **error);
