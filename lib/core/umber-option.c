/* Reads a feature's options from JSON, by what its GParamSpecs say. A value that came from no
 * document was typed as a word, as after --set, and is first given the option's type. */

#include "umber-option-private.h"

static GType
classify (GParamSpec *option)
{
  return option->value_type == G_TYPE_STRV ? G_TYPE_STRV : G_TYPE_FUNDAMENTAL (option->value_type);
}

static gboolean
read_integer (const UmberJson  *json,
              gint64            minimum,
              gint64            maximum,
              GValue           *value,
              GError          **error)
{
  GValue number = G_VALUE_INIT;

  if (!umber_json_check (json, UMBER_JSON_INTEGER, error))
    return FALSE;

  g_value_set_int64 (g_value_init (&number, G_TYPE_INT64), umber_json_as_integer (json));
  if (g_value_get_int64 (&number) < minimum || g_value_get_int64 (&number) > maximum)
    return umber_json_fail (json, error,
                            "expected a number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                            minimum, maximum);

  return g_value_transform (&number, value);
}

static gboolean
read_real (const UmberJson  *json,
           double            minimum,
           double            maximum,
           GValue           *value,
           GError          **error)
{
  GValue number = G_VALUE_INIT;

  if (!umber_json_check (json, UMBER_JSON_INTEGER | UMBER_JSON_REAL, error))
    return FALSE;

  g_value_set_double (g_value_init (&number, G_TYPE_DOUBLE),
                      json->node != NULL ? json_node_get_double (json->node)
                                         : (double) umber_json_as_integer (json));
  if (g_value_get_double (&number) < minimum || g_value_get_double (&number) > maximum)
    return umber_json_fail (json, error, "expected a number from %g to %g", minimum, maximum);

  return g_value_transform (&number, value);
}

static gboolean
read_flags (const UmberJson  *json,
            GFlagsClass      *klass,
            GValue           *value,
            GError          **error)
{
  if (!umber_json_check (json, UMBER_JSON_STRINGS, error))
    return FALSE;

  for (guint i = 0; i < umber_json_length (json); i++)
    {
      UmberJson element = umber_json_element (json, i);
      int flag;

      if (!umber_json_read_nick (&element, klass, &flag, error))
        return FALSE;
      g_value_set_flags (value, g_value_get_flags (value) | (guint) flag);
    }

  return TRUE;
}

static gboolean
read_value (const UmberJson  *json,
            GParamSpec       *option,
            GValue           *value,
            GError          **error)
{
  GType type = classify (option);
  int choice;

  if (G_IS_PARAM_SPEC_INT (option))
    return read_integer (json, G_PARAM_SPEC_INT (option)->minimum,
                         G_PARAM_SPEC_INT (option)->maximum, value, error);
  if (G_IS_PARAM_SPEC_UINT (option))
    return read_integer (json, G_PARAM_SPEC_UINT (option)->minimum,
                         G_PARAM_SPEC_UINT (option)->maximum, value, error);
  if (G_IS_PARAM_SPEC_DOUBLE (option))
    return read_real (json, G_PARAM_SPEC_DOUBLE (option)->minimum,
                      G_PARAM_SPEC_DOUBLE (option)->maximum, value, error);
  if (G_IS_PARAM_SPEC_FLOAT (option))
    return read_real (json, G_PARAM_SPEC_FLOAT (option)->minimum,
                      G_PARAM_SPEC_FLOAT (option)->maximum, value, error);
  if (G_IS_PARAM_SPEC_FLAGS (option))
    return read_flags (json, G_PARAM_SPEC_FLAGS (option)->flags_class, value, error);

  if (G_IS_PARAM_SPEC_ENUM (option))
    {
      if (!umber_json_read_nick (json, G_PARAM_SPEC_ENUM (option)->enum_class, &choice, error))
        return FALSE;
      g_value_set_enum (value, choice);
    }
  else if (type == G_TYPE_BOOLEAN)
    {
      if (!umber_json_check (json, UMBER_JSON_BOOLEAN, error))
        return FALSE;
      g_value_set_boolean (value, umber_json_as_boolean (json));
    }
  else if (type == G_TYPE_STRING)
    {
      if (!umber_json_check (json, UMBER_JSON_STRING, error))
        return FALSE;
      g_value_set_string (value, umber_json_as_string (json));
    }
  else if (type == G_TYPE_STRV)
    {
      if (!umber_json_check (json, UMBER_JSON_STRINGS, error))
        return FALSE;
      g_value_take_boxed (value, umber_json_dup_strings (json));
    }
  else
    return umber_json_fail (json, error, "an option of type %s cannot be set",
                            g_type_name (option->value_type));

  return TRUE;
}

/* Reads a string as the JSON that it stands for. One that does not fit is refused as a string. */
static gboolean
read_word (const UmberJson  *json,
           GParamSpec       *option,
           GValue           *value,
           GError          **error)
{
  const char *word = umber_json_as_string (json);
  GType type = classify (option);
  gboolean is_list = type == G_TYPE_STRV || type == G_TYPE_FLAGS;
  UmberJsonLiteral literal = { UMBER_JSON_STRING, .string = word };
  UmberJson typed = *json;
  g_auto (GStrv) parts = NULL;
  g_autofree UmberJsonLiteral *items = NULL;
  g_autoptr (JsonNode) parsed = NULL;
  gint64 number;

  if ((type == G_TYPE_INT || type == G_TYPE_UINT) &&
      g_ascii_string_to_signed (word, 10, G_MININT64, G_MAXINT64, &number, NULL))
    literal = (UmberJsonLiteral) { UMBER_JSON_INTEGER, .number = number };
  else if (type == G_TYPE_BOOLEAN && (g_str_equal (word, "true") || g_str_equal (word, "false")))
    literal = (UmberJsonLiteral) { UMBER_JSON_BOOLEAN, .number = word[0] == 't' };
  else if (is_list && word[0] != '[')
    {
      parts = g_strsplit (word, ",", -1);
      items = g_new (UmberJsonLiteral, g_strv_length (parts));
      literal = (UmberJsonLiteral) { UMBER_JSON_ARRAY, g_strv_length (parts), .items = items };
      for (guint i = 0; i < literal.n_items; i++)
        items[i] = (UmberJsonLiteral) { UMBER_JSON_STRING, .string = parts[i] };
    }
  else if (is_list || type == G_TYPE_BOOLEAN || type == G_TYPE_DOUBLE || type == G_TYPE_FLOAT)
    {
      g_autoptr (GBytes) text = g_bytes_new_static (word, strlen (word));

      parsed = umber_json_parse ("", text, UMBER_ERROR_INVALID_PIPELINE, NULL);
    }

  typed.node = parsed;
  typed.literal = parsed == NULL ? &literal : NULL;
  return read_value (&typed, option, value, error);
}

static gboolean
add_setting (UmberPipeline    *pipeline,
             UmberFeature     *feature,
             const UmberStep  *step,
             GParamSpec       *option,
             const UmberJson  *json,
             GError          **error)
{
  UmberSetting *setting = g_new0 (UmberSetting, 1);

  *setting = (UmberSetting) { feature, step, option };
  setting->place = json->origin != NULL ? umber_json_describe_place (json) : g_strdup (json->key);
  g_value_init (&setting->value, option->value_type);
  g_ptr_array_add (pipeline->settings, setting);

  if (json->origin == NULL && umber_json_is (json, UMBER_JSON_STRING))
    return read_word (json, option, &setting->value, error);
  return read_value (json, option, &setting->value, error);
}

/* Sets the option @name of each of @features that has one. */
static gboolean
read_for_any (UmberPipeline    *pipeline,
              UmberFeature    **features,
              guint             n_features,
              const UmberStep  *step,
              const char       *name,
              const UmberJson  *json,
              GError          **error)
{
  UmberSuggestion suggestion = { .typed = name };
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *what = NULL;
  guint n_settings = pipeline->settings->len;

  for (guint i = 0; i < n_features; i++)
    {
      g_autoptr (GPtrArray) options = umber_feature_list_options (features[i], error);

      if (options == NULL)
        return FALSE;

      for (guint j = 0; j < options->len; j++)
        {
          GParamSpec *option = options->pdata[j];

          g_ptr_array_add (names, (char *) option->name);
          if (g_str_equal (option->name, name) &&
              !add_setting (pipeline, features[i], step, option, json, error))
            return FALSE;
        }
    }

  if (pipeline->settings->len > n_settings)
    return TRUE;

  for (guint i = 0; i < names->len; i++)
    umber_suggestion_consider (&suggestion, names->pdata[i]);
  what = g_strconcat (features[0]->name, " option", NULL);
  return umber_json_fail_unknown (json, error, what, &suggestion);
}

gboolean
umber_option_read (UmberPipeline    *pipeline,
                   UmberFeature     *feature,
                   const UmberStep  *step,
                   const UmberJson  *value,
                   GError          **error)
{
  return read_for_any (pipeline, &feature, 1, step, value->key, value, error);
}

gboolean
umber_option_read_qualified (UmberPipeline    *pipeline,
                             const UmberJson  *value,
                             GError          **error)
{
  const char *dot = strrchr (value->key, '.');
  UmberFeature *features[UMBER_N_FEATURE_KINDS];
  g_autofree char *name = NULL;
  g_autoptr (GError) cause = NULL;
  guint n_features = 0;

  if (dot == NULL)
    return umber_json_fail (value, error, "an option's name reads FEATURE.KEY");

  name = g_strndup (value->key, dot - value->key);
  if (umber_registry_find (pipeline->registry, UMBER_KINDS_ALL, "feature", name, &cause) == NULL)
    return umber_json_fail (value, error, "%s", cause->message);

  for (guint kind = 0; kind < UMBER_N_FEATURE_KINDS; kind++)
    {
      features[n_features] = umber_registry_lookup (pipeline->registry, kind, name);
      n_features += features[n_features] != NULL;
    }

  return read_for_any (pipeline, features, n_features, NULL, dot + 1, value, error);
}
