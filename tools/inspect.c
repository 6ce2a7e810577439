/* umber inspect. What it finds is gathered as JSON, which is then printed as it is or as text. */

#include <getopt.h>
#include <stdio.h>

#include "command.h"
#include "umber-json.h"

static const char usage[] =
  "Usage: umber inspect [FEATURE] [--json]\n"
  "\n"
  "Lists the features and the stock pipelines, or the options of one feature.\n";

static const struct option long_options[] = {
  { "help", no_argument, NULL, 'h' },
  { "json", no_argument, NULL, 'J' },
  { NULL },
};

static void
add_string (JsonBuilder *json,
            const char  *key,
            const char  *text)
{
  json_builder_set_member_name (json, key);
  json_builder_add_string_value (json, text != NULL ? text : "");
}

static void
add_strings (JsonBuilder       *json,
             const char        *key,
             const char *const *strings)
{
  json_builder_begin_array (json_builder_set_member_name (json, key));
  for (; strings != NULL && *strings != NULL; strings++)
    json_builder_add_string_value (json, *strings);
  json_builder_end_array (json);
}

/* The nicks of the flags that are in @mask. */
static void
add_flags (JsonBuilder *json,
           const char  *key,
           GFlagsClass *klass,
           guint        mask)
{
  json_builder_begin_array (json_builder_set_member_name (json, key));
  for (guint i = 0; i < klass->n_values; i++)
    if (klass->values[i].value & mask)
      json_builder_add_string_value (json, klass->values[i].value_nick);
  json_builder_end_array (json);
}

static void
add_choice (JsonBuilder    *json,
            GParamSpecEnum *option)
{
  GEnumClass *klass = option->enum_class;

  add_string (json, "type", "choice");
  json_builder_begin_array (json_builder_set_member_name (json, "values"));
  for (guint i = 0; i < klass->n_values; i++)
    json_builder_add_string_value (json, klass->values[i].value_nick);
  json_builder_end_array (json);
  add_string (json, "default", g_enum_get_value (klass, option->default_value)->value_nick);
}

static void
add_integer (JsonBuilder *json,
             gint64       minimum,
             gint64       maximum,
             gint64       initial)
{
  add_string (json, "type", "integer");
  json_builder_add_int_value (json_builder_set_member_name (json, "minimum"), minimum);
  json_builder_add_int_value (json_builder_set_member_name (json, "maximum"), maximum);
  json_builder_add_int_value (json_builder_set_member_name (json, "default"), initial);
}

static void
add_number (JsonBuilder *json,
            double       minimum,
            double       maximum,
            double       initial)
{
  add_string (json, "type", "number");
  json_builder_add_double_value (json_builder_set_member_name (json, "minimum"), minimum);
  json_builder_add_double_value (json_builder_set_member_name (json, "maximum"), maximum);
  json_builder_add_double_value (json_builder_set_member_name (json, "default"), initial);
}

static void
add_option (JsonBuilder *json,
            GParamSpec  *option)
{
  const GValue *initial = g_param_spec_get_default_value (option);

  json_builder_begin_object (json);
  add_string (json, "name", option->name);
  add_string (json, "summary", g_param_spec_get_blurb (option));

  if (G_IS_PARAM_SPEC_BOOLEAN (option))
    {
      add_string (json, "type", "boolean");
      json_builder_add_boolean_value (json_builder_set_member_name (json, "default"),
                                      g_value_get_boolean (initial));
    }
  else if (G_IS_PARAM_SPEC_INT (option))
    add_integer (json, G_PARAM_SPEC_INT (option)->minimum, G_PARAM_SPEC_INT (option)->maximum,
                 g_value_get_int (initial));
  else if (G_IS_PARAM_SPEC_UINT (option))
    add_integer (json, G_PARAM_SPEC_UINT (option)->minimum, G_PARAM_SPEC_UINT (option)->maximum,
                 g_value_get_uint (initial));
  else if (G_IS_PARAM_SPEC_DOUBLE (option))
    add_number (json, G_PARAM_SPEC_DOUBLE (option)->minimum, G_PARAM_SPEC_DOUBLE (option)->maximum,
                g_value_get_double (initial));
  else if (G_IS_PARAM_SPEC_FLOAT (option))
    add_number (json, G_PARAM_SPEC_FLOAT (option)->minimum, G_PARAM_SPEC_FLOAT (option)->maximum,
                g_value_get_float (initial));
  else if (G_IS_PARAM_SPEC_ENUM (option))
    add_choice (json, G_PARAM_SPEC_ENUM (option));
  else if (G_IS_PARAM_SPEC_FLAGS (option))
    {
      GFlagsClass *klass = G_PARAM_SPEC_FLAGS (option)->flags_class;

      add_string (json, "type", "flags");
      add_flags (json, "values", klass, G_MAXUINT);
      add_flags (json, "default", klass, g_value_get_flags (initial));
    }
  else if (G_IS_PARAM_SPEC_STRING (option))
    {
      add_string (json, "type", "string");
      if (g_value_get_string (initial) != NULL)
        add_string (json, "default", g_value_get_string (initial));
    }
  else
    add_string (json, "type", option->value_type == G_TYPE_STRV ? "list" : "unsupported");

  json_builder_end_object (json);
}

/* Only the options need the plugin to be opened. */
static gboolean
add_feature (JsonBuilder   *json,
             UmberFeature  *feature,
             gboolean       with_options,
             GError       **error)
{
  g_autoptr (GEnumClass) kinds = g_type_class_ref (UMBER_TYPE_FEATURE_KIND);
  g_autoptr (GPtrArray) options = NULL;

  if (with_options && (options = umber_feature_list_options (feature, error)) == NULL)
    return FALSE;

  json_builder_begin_object (json);
  add_string (json, "name", umber_feature_get_name (feature));
  add_string (json, "kind", g_enum_get_value (kinds, umber_feature_get_kind (feature))->value_nick);
  add_string (json, "summary", umber_feature_get_summary (feature));
  add_string (json, "plugin", umber_feature_get_plugin_name (feature));
  add_strings (json, "extensions", umber_feature_get_extensions (feature));

  if (options != NULL)
    {
      json_builder_begin_array (json_builder_set_member_name (json, "options"));
      for (guint i = 0; i < options->len; i++)
        add_option (json, options->pdata[i]);
      json_builder_end_array (json);
    }

  json_builder_end_object (json);
  return TRUE;
}

static gboolean
add_pipeline (JsonBuilder  *json,
              const char   *name,
              GError      **error)
{
  g_autofree char *summary = umber_registry_dup_pipeline_summary (umber_registry_get_default (),
                                                                  name, error);

  json_builder_begin_object (json);
  add_string (json, "name", name);
  add_string (json, "summary", summary);
  json_builder_end_object (json);
  return summary != NULL;
}

static gboolean
is_wanted (UmberSuggestion *wanted,
           const char      *name)
{
  if (wanted->typed != NULL)
    umber_suggestion_consider (wanted, name);
  return wanted->typed == NULL || g_str_equal (wanted->typed, name);
}

/* All features and stock pipelines, or those called @name with their options. */
static gboolean
gather (JsonBuilder  *json,
        const char   *name,
        GError      **error)
{
  UmberRegistry *registry = umber_registry_get_default ();
  g_autoptr (GPtrArray) features = umber_registry_list_features (registry);
  g_auto (GStrv) pipelines = umber_registry_list_pipelines (registry);
  UmberSuggestion suggestion = { .typed = name };

  json_builder_begin_object (json);
  json_builder_begin_array (json_builder_set_member_name (json, "features"));
  for (guint i = 0; i < features->len; i++)
    if (is_wanted (&suggestion, umber_feature_get_name (features->pdata[i])) &&
        !add_feature (json, features->pdata[i], name != NULL, error))
      return FALSE;
  json_builder_end_array (json);

  json_builder_begin_array (json_builder_set_member_name (json, "pipelines"));
  for (guint i = 0; pipelines[i] != NULL; i++)
    if (is_wanted (&suggestion, pipelines[i]) && !add_pipeline (json, pipelines[i], error))
      return FALSE;
  json_builder_end_array (json);
  json_builder_end_object (json);

  if (name != NULL && g_strcmp0 (name, suggestion.nearest) != 0)
    return umber_json_fail_unknown (&(UmberJson) { .code = UMBER_ERROR_NOT_FOUND }, error,
                                    "feature", &suggestion);
  return TRUE;
}

static void
render_list (GString         *text,
             const UmberJson *object,
             const char      *key,
             const char      *before,
             const char      *between)
{
  UmberJson list = umber_json_member (object, key);

  for (guint i = 0; i < umber_json_length (&list); i++)
    {
      UmberJson item = umber_json_element (&list, i);

      g_string_append_printf (text, "%s%s", i == 0 ? before : between,
                              umber_json_as_string (&item));
    }
}

static void
render_option (GString         *text,
               const UmberJson *option)
{
  UmberJson initial = umber_json_member (option, "default");
  g_autofree char *shown = umber_json_exists (&initial) ? json_to_string (initial.node, FALSE)
                                                        : NULL;

  g_string_append_printf (text, "\n  %s: %s", umber_json_get_string (option, "name"),
                          umber_json_get_string (option, "type"));
  render_list (text, option, "values", " of ", ", ");
  if (shown != NULL)
    g_string_append_printf (text, "; %s by default", shown);
  g_string_append_printf (text, "\n      %s\n", umber_json_get_string (option, "summary"));
}

static void
render_feature (GString         *text,
                const UmberJson *feature)
{
  UmberJson options = umber_json_member (feature, "options");

  g_string_append_printf (text, "%-11s %-18s %s", umber_json_get_string (feature, "kind"),
                          umber_json_get_string (feature, "name"),
                          umber_json_get_string (feature, "summary"));
  render_list (text, feature, "extensions", "  .", " .");
  g_string_append_c (text, '\n');

  for (guint i = 0; i < umber_json_length (&options); i++)
    {
      UmberJson option = umber_json_element (&options, i);

      render_option (text, &option);
    }
}

static char *
render (JsonBuilder *json)
{
  g_autoptr (JsonNode) root = json_builder_get_root (json);
  UmberJson document = { root };
  UmberJson features = umber_json_member (&document, "features");
  UmberJson pipelines = umber_json_member (&document, "pipelines");
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < umber_json_length (&features); i++)
    {
      UmberJson feature = umber_json_element (&features, i);

      render_feature (text, &feature);
    }

  for (guint i = 0; i < umber_json_length (&pipelines); i++)
    {
      UmberJson pipeline = umber_json_element (&pipelines, i);

      g_string_append_printf (text, "%-11s %-18s %s\n", "pipeline",
                              umber_json_get_string (&pipeline, "name"),
                              umber_json_get_string (&pipeline, "summary"));
    }

  return g_string_free (text, FALSE);
}

Status
run_inspect (int    argc,
             char **argv)
{
  g_autoptr (JsonBuilder) json = json_builder_new ();
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) problems = NULL;
  g_autofree char *text = NULL;
  gboolean as_json = FALSE;
  int option;

  while ((option = getopt_long (argc, argv, ":h", long_options, NULL)) != -1)
    {
      if (option == 'h')
        return print (usage);
      if (option != 'J')
        return fail_option (option, argv);
      as_json = TRUE;
    }
  if (optind < argc - 1)
    return fail_usage ("'%s' is a second feature", argv[optind + 1]);

  problems = umber_registry_list_problems (umber_registry_get_default ());
  for (guint i = 0; problems[i] != NULL; i++)
    fprintf (stderr, "umber: warning: a plugin was passed over: %s\n", problems[i]);

  if (!gather (json, argv[optind], &error))
    return fail ("%s", error->message);

  text = as_json ? umber_json_print (json) : render (json);
  return print (text);
}
