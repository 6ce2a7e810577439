#include "umber-json.h"

#include <string.h>

#include "umber-file.h"

#define MAX_DEPTH 64

/* Where the string or the number at @at ends, or else the next byte. */
static const char *
skip_token (const char *at)
{
  if (g_ascii_isdigit (*at))
    return at + strspn (at, G_CSET_DIGITS ".eE");

  if (*at == '"')
    for (at++; *at != '"' && *at != '\0'; at++)
      at += at[0] == '\\' && at[1] != '\0';
  return *at != '\0' ? at + 1 : at;
}

static gboolean
is_huge_integer (const char *at)
{
  char *end;

  return g_ascii_isdigit (*at) && g_ascii_strtoull (at, &end, 10) > G_MAXINT64 &&
         end == skip_token (at);
}

/* json-glib would recurse until the stack ran out, wrap a large number round, drop all but the last
 * of several documents in a row, and take some comments but not others. */
static char *
find_fault_of_shape (const char *text)
{
  const char *fault = NULL;
  gboolean ended = FALSE;
  guint depth = 0;
  guint line = 1;

  for (const char *at = text; *at != '\0' && fault == NULL; at = skip_token (at))
    {
      if (*at == '\n')
        line++;
      else if (*at == '/' || *at == '#')
        fault = "JSON has no comments";
      else if (*at == '\'' || *at == '`')
        fault = "JSON has only double quotes";
      else if (ended && !g_ascii_isspace (*at))
        fault = "text follows the bracket that ends the document";
      else if (is_huge_integer (at))
        fault = "a whole number does not fit in 64 bits with a sign";
      else if ((*at == '[' || *at == '{') && ++depth > MAX_DEPTH)
        fault = "brackets nest deeper than the limit of " G_STRINGIFY (MAX_DEPTH);
      else if ((*at == ']' || *at == '}') && depth > 0)
        ended = --depth == 0;
    }

  return fault != NULL ? g_strdup_printf (":%u: %s", line, fault) : NULL;
}

typedef struct
{
  GHashTable *sizes; /* JsonObject → how many members it had */
  char *fault;
} RepeatWatch;

/* json-glib keeps only the last of two members with one key, and the object then does not grow. */
static void
watch_member (JsonParser  *parser,
              JsonObject  *object,
              const char  *key,
              RepeatWatch *watch)
{
  gpointer size = GUINT_TO_POINTER (json_object_get_size (object));

  if (watch->fault == NULL && g_hash_table_lookup (watch->sizes, object) == size)
    watch->fault = g_strdup_printf (":%u: the key '%s' is given twice",
                                    json_parser_get_current_line (parser), key);
  g_hash_table_insert (watch->sizes, object, size);
}

/* What is wrong with @text, in words that follow its name; or NULL. */
static char *
load (JsonParser *parser,
      const char *text,
      gsize       size)
{
  g_autoptr (GHashTable) sizes = g_hash_table_new (NULL, NULL);
  g_autoptr (GError) cause = NULL;
  RepeatWatch watch = { sizes };

  if (!g_utf8_validate_len (text, size, NULL))
    return g_strdup (": is not in UTF-8, as JSON must be");
  if ((watch.fault = find_fault_of_shape (text)) != NULL)
    return watch.fault;

  g_signal_connect (parser, "object-member", G_CALLBACK (watch_member), &watch);
  if (size > 0 && !json_parser_load_from_data (parser, text, size, &cause) && watch.fault == NULL)
    return g_str_has_prefix (cause->message, "<data>")
             ? g_strdup (cause->message + strlen ("<data>"))
             : g_strconcat (": ", cause->message, NULL);

  if (watch.fault == NULL && json_parser_get_root (parser) == NULL)
    return g_strdup (": is empty");
  return watch.fault;
}

JsonNode *
umber_json_parse (const char  *origin,
                  GBytes      *text,
                  UmberError   code,
                  GError     **error)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  gsize size;
  const char *data = g_bytes_get_data (text, &size);
  g_autofree char *fault = load (parser, size > 0 ? data : "", size);

  if (fault == NULL)
    return json_parser_steal_root (parser);

  g_set_error (error, UMBER_ERROR, code, "%s%s", origin, fault);
  return NULL;
}

JsonNode *
umber_json_read (const char  *path,
                 UmberError   code,
                 GError     **error)
{
  g_autoptr (GBytes) text = umber_read_file (path, NULL, error);

  return text != NULL ? umber_json_parse (path, text, code, error) : NULL;
}

char *
umber_json_print (JsonBuilder *builder)
{
  g_autoptr (JsonNode) root = json_builder_get_root (builder);
  g_autofree char *text = json_to_string (root, TRUE);

  return g_strconcat (text, "\n", NULL);
}

static UmberJsonTypes
type_of (JsonNode *node)
{
  if (JSON_NODE_HOLDS_OBJECT (node))
    return UMBER_JSON_OBJECT;
  if (JSON_NODE_HOLDS_ARRAY (node))
    return UMBER_JSON_ARRAY | UMBER_JSON_STRINGS;

  switch (json_node_get_value_type (node))
    {
    case G_TYPE_BOOLEAN:
      return UMBER_JSON_BOOLEAN;
    case G_TYPE_INT64:
      return UMBER_JSON_INTEGER;
    case G_TYPE_DOUBLE:
      return UMBER_JSON_REAL;
    case G_TYPE_STRING:
      return UMBER_JSON_STRING;
    default:
      return UMBER_JSON_NULL;
    }
}

gboolean
umber_json_is (const UmberJson *json,
               UmberJsonTypes   types)
{
  return json->node != NULL && (type_of (json->node) & types) != 0;
}

UmberJson
umber_json_member (const UmberJson *object,
                   const char      *key)
{
  UmberJson member = { NULL, object->origin, object->code, object, key };

  if (umber_json_is (object, UMBER_JSON_OBJECT))
    member.node = json_object_get_member (json_node_get_object (object->node), key);
  return member;
}

UmberJson
umber_json_element (const UmberJson *array,
                    guint            index)
{
  JsonNode *node = json_array_get_element (json_node_get_array (array->node), index);

  return (UmberJson) { node, array->origin, array->code, array, NULL, index };
}

guint
umber_json_length (const UmberJson *array)
{
  if (!umber_json_is (array, UMBER_JSON_ARRAY))
    return 0;
  return json_array_get_length (json_node_get_array (array->node));
}

GList *
umber_json_keys (const UmberJson *object)
{
  if (!umber_json_is (object, UMBER_JSON_OBJECT))
    return NULL;
  return json_object_get_members (json_node_get_object (object->node));
}

const char *
umber_json_get_string (const UmberJson *object,
                       const char      *key)
{
  UmberJson member = umber_json_member (object, key);

  return member.node != NULL ? json_node_get_string (member.node) : NULL;
}

gboolean
umber_json_get_boolean (const UmberJson *object,
                        const char      *key,
                        gboolean         fallback)
{
  UmberJson member = umber_json_member (object, key);

  return member.node != NULL ? json_node_get_boolean (member.node) : fallback;
}

char **
umber_json_dup_strings (const UmberJson *array)
{
  guint length = umber_json_length (array);
  char **strings = g_new0 (char *, length + 1);

  for (guint i = 0; i < length; i++)
    strings[i] = json_node_dup_string (umber_json_element (array, i).node);
  return strings;
}

gboolean
umber_json_check (const UmberJson  *json,
                  UmberJsonTypes    types,
                  GError          **error)
{
  static const char *const nouns[] = {
    "a boolean", "a whole number", "a fraction", "a string",
    "a list", "a list of strings", "an object", "null",
  };

  if (!umber_json_is (json, types))
    {
      g_autoptr (GString) wanted = g_string_new (NULL);

      for (guint i = 0; i < G_N_ELEMENTS (nouns); i++)
        if (types & (1u << i))
          g_string_append_printf (wanted, "%s%s", wanted->len > 0 ? " or " : "", nouns[i]);

      return umber_json_fail (json, error, "expected %s, not %s", wanted->str,
                              nouns[g_bit_nth_lsf (type_of (json->node), -1)]);
    }

  for (guint i = 0; (types & UMBER_JSON_STRINGS) && i < umber_json_length (json); i++)
    {
      UmberJson element = umber_json_element (json, i);

      if (!umber_json_is (&element, UMBER_JSON_STRING))
        return umber_json_fail (&element, error, "expected a string");
    }

  return TRUE;
}

static gboolean
check_member (const UmberJson       *member,
              const UmberJsonField  *fields,
              GError               **error)
{
  UmberSuggestion suggestion = { .typed = member->key };

  for (const UmberJsonField *field = fields; field->key != NULL; field++)
    if (g_str_equal (field->key, member->key))
      return umber_json_check (member, field->types, error);

  for (const UmberJsonField *field = fields; field->key != NULL; field++)
    umber_suggestion_consider (&suggestion, field->key);
  return umber_json_fail_unknown (member, error, "key", &suggestion);
}

gboolean
umber_json_check_object (const UmberJson       *json,
                         const UmberJsonField  *fields,
                         GError               **error)
{
  UmberJson version = umber_json_member (json, "version");
  g_autoptr (GList) keys = umber_json_keys (json);

  if (!umber_json_check (json, UMBER_JSON_OBJECT, error))
    return FALSE;

  /* This comes first, because it explains any unknown key. */
  if (umber_json_is (&version, UMBER_JSON_INTEGER) && json_node_get_int (version.node) != 1)
    return umber_json_fail (&version, error, "this release of Umber reads only version 1");

  for (GList *key = keys; key != NULL; key = key->next)
    {
      UmberJson member = umber_json_member (json, key->data);

      if (!check_member (&member, fields, error))
        return FALSE;
    }

  for (const UmberJsonField *field = fields; field->key != NULL; field++)
    if (field->required && umber_json_member (json, field->key).node == NULL)
      return umber_json_fail (json, error, "the key '%s' is missing", field->key);

  return TRUE;
}

gboolean
umber_json_read_nick (const UmberJson  *json,
                      gpointer          klass,
                      int              *number,
                      GError          **error)
{
  const GEnumClass *choices = G_IS_ENUM_CLASS (klass) ? klass : NULL;
  const GFlagsClass *flags = klass;
  UmberSuggestion suggestion = { 0 };

  if (!umber_json_check (json, UMBER_JSON_STRING, error))
    return FALSE;

  suggestion.typed = json_node_get_string (json->node);
  for (guint i = 0; i < (choices != NULL ? choices->n_values : flags->n_values); i++)
    {
      const char *nick = choices ? choices->values[i].value_nick : flags->values[i].value_nick;

      if (g_str_equal (nick, suggestion.typed))
        {
          *number = choices != NULL ? choices->values[i].value : (int) flags->values[i].value;
          return TRUE;
        }
      umber_suggestion_consider (&suggestion, nick);
    }

  return umber_json_fail_unknown (json, error, "value", &suggestion);
}

gboolean
umber_json_locate_error (const UmberJson  *json,
                         GError          **error)
{
  if (json->origin == NULL)
    return FALSE;

  g_prefix_error (error, ": ");
  for (; json->parent != NULL; json = json->parent)
    {
      if (json->key == NULL)
        g_prefix_error (error, "[%u]", json->index);
      else if (strchr (json->key, '.') != NULL)
        g_prefix_error (error, "['%s']", json->key);
      else
        g_prefix_error (error, ".%s", json->key);
    }
  g_prefix_error (error, "%s: $", json->origin);
  return FALSE;
}

gboolean
umber_json_fail (const UmberJson  *json,
                 GError          **error,
                 const char       *format,
                 ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (UMBER_ERROR, json->code, format, arguments));
  va_end (arguments);

  return umber_json_locate_error (json, error);
}

char *
umber_describe_unknown (const char            *what,
                        const UmberSuggestion *suggestion)
{
  if (suggestion->nearest == NULL)
    return g_strdup_printf ("unknown %s '%s'; there are none", what, suggestion->typed);

  return g_strdup_printf (suggestion->likely != NULL ? "unknown %s '%s'; did you mean '%s'?"
                                                     : "unknown %s '%s'; the nearest is '%s'",
                          what, suggestion->typed, suggestion->nearest);
}

gboolean
umber_json_fail_unknown (const UmberJson        *json,
                         GError                **error,
                         const char             *what,
                         const UmberSuggestion  *suggestion)
{
  g_autofree char *message = umber_describe_unknown (what, suggestion);

  return umber_json_fail (json, error, "%s", message);
}
