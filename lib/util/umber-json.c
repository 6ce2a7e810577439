/* Walks a document, and checks it against what its reader expects. */

#include "umber-json.h"

#include <string.h>

static UmberJsonTypes
type_of (const UmberJson *json)
{
  JsonNode *node = json->node;

  if (json->literal != NULL)
    return json->literal->type | (json->literal->type == UMBER_JSON_ARRAY ? UMBER_JSON_STRINGS : 0);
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
umber_json_exists (const UmberJson *json)
{
  return json->node != NULL || json->literal != NULL;
}

gboolean
umber_json_is (const UmberJson *json,
               UmberJsonTypes   types)
{
  return umber_json_exists (json) && (type_of (json) & types) != 0;
}

UmberJson
umber_json_member (const UmberJson *object,
                   const char      *key)
{
  UmberJson member = { NULL, object->origin, object->code, object, key };

  if (!umber_json_is (object, UMBER_JSON_OBJECT))
    return member;

  if (object->node != NULL)
    member.node = json_object_get_member (json_node_get_object (object->node), key);
  for (guint i = 0; object->literal != NULL && i < object->literal->n_items; i++)
    if (g_str_equal (object->literal->items[i].key, key))
      member.literal = &object->literal->items[i];
  return member;
}

UmberJson
umber_json_element (const UmberJson *array,
                    guint            index)
{
  UmberJson element = { NULL, array->origin, array->code, array, NULL, index };

  if (array->literal != NULL)
    element.literal = &array->literal->items[index];
  else
    element.node = json_array_get_element (json_node_get_array (array->node), index);
  return element;
}

guint
umber_json_length (const UmberJson *array)
{
  if (!umber_json_is (array, UMBER_JSON_ARRAY))
    return 0;
  return array->literal != NULL ? array->literal->n_items
                                : json_array_get_length (json_node_get_array (array->node));
}

GList *
umber_json_keys (const UmberJson *object)
{
  GList *keys = NULL;

  if (!umber_json_is (object, UMBER_JSON_OBJECT))
    return NULL;
  if (object->literal == NULL)
    return json_object_get_members (json_node_get_object (object->node));

  for (guint i = object->literal->n_items; i-- > 0;)
    keys = g_list_prepend (keys, (char *) object->literal->items[i].key);
  return keys;
}

static void
build_literal (JsonBuilder            *builder,
               const UmberJsonLiteral *literal)
{
  gboolean is_object = literal->type == UMBER_JSON_OBJECT;

  if (literal->type == UMBER_JSON_BOOLEAN)
    json_builder_add_boolean_value (builder, literal->number != 0);
  else if (literal->type == UMBER_JSON_INTEGER)
    json_builder_add_int_value (builder, literal->number);
  else if (literal->type == UMBER_JSON_STRING)
    json_builder_add_string_value (builder, literal->string);
  else
    {
      (is_object ? json_builder_begin_object : json_builder_begin_array) (builder);
      for (guint i = 0; i < literal->n_items; i++)
        {
          if (is_object)
            json_builder_set_member_name (builder, literal->items[i].key);
          build_literal (builder, &literal->items[i]);
        }
      (is_object ? json_builder_end_object : json_builder_end_array) (builder);
    }
}

JsonNode *
umber_json_dup_node (const UmberJson *json)
{
  g_autoptr (JsonBuilder) builder = NULL;
  g_autoptr (JsonNode) list = NULL;

  if (json->literal == NULL)
    return json_node_copy (json->node);

  /* A builder takes a lone value only inside something. */
  builder = json_builder_new ();
  build_literal (builder, &(UmberJsonLiteral) { UMBER_JSON_ARRAY, 1, .items = json->literal });
  list = json_builder_get_root (builder);
  return json_array_dup_element (json_node_get_array (list), 0);
}

const char *
umber_json_as_string (const UmberJson *json)
{
  return json->literal != NULL ? json->literal->string : json_node_get_string (json->node);
}

gint64
umber_json_as_integer (const UmberJson *json)
{
  return json->literal != NULL ? json->literal->number : json_node_get_int (json->node);
}

gboolean
umber_json_as_boolean (const UmberJson *json)
{
  return json->literal != NULL ? json->literal->number != 0 : json_node_get_boolean (json->node);
}

const char *
umber_json_get_string (const UmberJson *object,
                       const char      *key)
{
  UmberJson member = umber_json_member (object, key);

  return umber_json_exists (&member) ? umber_json_as_string (&member) : NULL;
}

gboolean
umber_json_get_boolean (const UmberJson *object,
                        const char      *key,
                        gboolean         fallback)
{
  UmberJson member = umber_json_member (object, key);

  return umber_json_exists (&member) ? umber_json_as_boolean (&member) : fallback;
}

char **
umber_json_dup_strings (const UmberJson *array)
{
  guint length = umber_json_length (array);
  char **strings = g_new0 (char *, length + 1);

  for (guint i = 0; i < length; i++)
    {
      UmberJson element = umber_json_element (array, i);

      strings[i] = g_strdup (umber_json_as_string (&element));
    }
  return strings;
}

/* In "fx\new.spv", nobody means a line break. */
static gboolean
check_printable (const UmberJson  *json,
                 GError          **error)
{
  for (const char *c = umber_json_as_string (json); *c != '\0'; c++)
    if (g_ascii_iscntrl (*c))
      return umber_json_fail (json, error, "the path has a control character, as \\n and \\t are; "
                              "write a backslash as \\\\ or /");
  return TRUE;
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
                              nouns[g_bit_nth_lsf (type_of (json), -1)]);
    }

  for (guint i = 0; (types & UMBER_JSON_STRINGS) && i < umber_json_length (json); i++)
    {
      UmberJson element = umber_json_element (json, i);

      if (!umber_json_is (&element, UMBER_JSON_STRING))
        return umber_json_fail (&element, error, "expected a string");
      if ((types & UMBER_JSON_PRINTABLE) && !check_printable (&element, error))
        return FALSE;
    }

  return !(types & UMBER_JSON_PRINTABLE) || !umber_json_is (json, UMBER_JSON_STRING) ||
         check_printable (json, error);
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
  if (umber_json_is (&version, UMBER_JSON_INTEGER) && umber_json_as_integer (&version) != 1)
    return umber_json_fail (&version, error, "this release of Umber reads only version 1");

  for (GList *key = keys; key != NULL; key = key->next)
    {
      UmberJson member = umber_json_member (json, key->data);

      if (!check_member (&member, fields, error))
        return FALSE;
    }

  for (const UmberJsonField *field = fields; field->key != NULL; field++)
    if (field->required && g_list_find_custom (keys, field->key, (GCompareFunc) strcmp) == NULL)
      return umber_json_fail (json, error, "the key '%s' is missing", field->key);

  return TRUE;
}

static const char *
get_nick (gpointer klass,
          guint    index)
{
  return G_IS_ENUM_CLASS (klass) ? ((GEnumClass *) klass)->values[index].value_nick
                                 : ((GFlagsClass *) klass)->values[index].value_nick;
}

gboolean
umber_json_read_nick (const UmberJson  *json,
                      gpointer          klass,
                      int              *number,
                      GError          **error)
{
  const GEnumClass *choices = G_IS_ENUM_CLASS (klass) ? klass : NULL;
  const GFlagsClass *flags = klass;
  const char *typed;
  g_autofree char *digits = NULL;
  g_autofree char **nicks = NULL;
  g_autofree char *message = NULL;
  guint n_values = choices != NULL ? choices->n_values : flags->n_values;

  if (!umber_json_is (json, UMBER_JSON_INTEGER) &&
      !umber_json_check (json, UMBER_JSON_STRING, error))
    return FALSE;

  if (umber_json_is (json, UMBER_JSON_INTEGER))
    typed = digits = g_strdup_printf ("%" G_GINT64_FORMAT, umber_json_as_integer (json));
  else
    typed = umber_json_as_string (json);

  for (guint i = 0; i < n_values; i++)
    if (g_str_equal (get_nick (klass, i), typed))
      {
        *number = choices != NULL ? choices->values[i].value : (int) flags->values[i].value;
        return TRUE;
      }

  nicks = g_new0 (char *, n_values + 1);
  for (guint i = 0; i < n_values; i++)
    nicks[i] = (char *) get_nick (klass, i);
  message = umber_describe_unknown_among ("value", typed, nicks);
  return umber_json_fail (json, error, "%s", message);
}

char *
umber_json_describe_place (const UmberJson *json)
{
  g_autofree char *parent = NULL;

  if (json->parent == NULL)
    return g_strconcat (json->origin, ": $", NULL);

  parent = umber_json_describe_place (json->parent);
  if (json->key == NULL)
    return g_strdup_printf ("%s[%u]", parent, json->index);
  return g_strdup_printf (strchr (json->key, '.') != NULL ? "%s['%s']" : "%s.%s", parent,
                          json->key);
}

gboolean
umber_json_locate_error (const UmberJson  *json,
                         GError          **error)
{
  g_autofree char *place = json->origin != NULL ? umber_json_describe_place (json) : NULL;

  if (place != NULL)
    g_prefix_error (error, "%s: ", place);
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

gboolean
umber_json_fail_unknown (const UmberJson        *json,
                         GError                **error,
                         const char             *what,
                         const UmberSuggestion  *suggestion)
{
  g_autofree char *message = umber_describe_unknown (what, suggestion);

  return umber_json_fail (json, error, "%s", message);
}
