/* Checks the arguments of Compile, and makes the request and the pipeline that they describe. */

#include "umber-call-private.h"

#include "umber-core-enum-types.h"
#include "umber-enum-types.h"
#include "umber-pipeline-builder-private.h"
#include "umber-variant-private.h"

#define DEFAULT_PIPELINE "vulkan"

typedef struct
{
  char name[16];
  char types[8]; /* with spaces between them */
  guint offset;
} Key;

static const Key request_keys[] = {
  { "name", "s ay", offsetof (UmberCall, name) },
  { "source", "s ay h", offsetof (UmberCall, source) },
  { "entry", "s ay", offsetof (UmberCall, entry) },
  { "profile", "s ay", offsetof (UmberCall, profile) },
  { "stage", "s", offsetof (UmberCall, stage) },
  { "defines", "as aay", offsetof (UmberCall, defines) },
  { "specializations", "as aay", offsetof (UmberCall, specializations) },
  { "include-dirs", "as aay", offsetof (UmberCall, include_dirs) },
  { "warnings", "a{ss}", offsetof (UmberCall, warnings) },
  { "files", "a{sv}", offsetof (UmberCall, files) },
  { "lender", "h", offsetof (UmberCall, lender) },
  { "" },
};

static const Key option_keys[] = {
  { "pipeline", "s", offsetof (UmberCall, pipeline) },
  { "layers", "a(ss)", offsetof (UmberCall, layers) },
  { "reflection", "b", offsetof (UmberCall, reflection) },
  { "text", "b", offsetof (UmberCall, text) },
  { "inline-limit", "u", offsetof (UmberCall, inline_limit) },
  { "id", "u", offsetof (UmberCall, id) },
  { "" },
};

static gboolean
refuse_unknown (const char             *what,
                const UmberSuggestion  *suggestion,
                GError                **error)
{
  g_autofree char *message = umber_describe_unknown (what, suggestion);

  g_set_error_literal (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST, message);
  return FALSE;
}

static gboolean
has_word (const char *words,
          const char *word)
{
  while (*words != '\0')
    {
      gsize length = strcspn (words, " ");

      if (strncmp (words, word, length) == 0 && word[length] == '\0')
        return TRUE;
      words += length + (words[length] == ' ');
    }

  return FALSE;
}

static const Key *
find_key (const Key   *keys,
          const char  *name,
          const char  *what,
          GError     **error)
{
  UmberSuggestion suggestion = { .typed = name };

  for (const Key *key = keys; key->name[0] != '\0'; key++)
    if (g_str_equal (key->name, name))
      return key;

  for (const Key *key = keys; key->name[0] != '\0'; key++)
    umber_suggestion_consider (&suggestion, key->name);
  refuse_unknown (what, &suggestion, error);
  return NULL;
}

static GVariant **
get_field (UmberCall *self,
           const Key *key)
{
  return G_STRUCT_MEMBER_P (self, key->offset);
}

static gboolean
read_entries (UmberCall   *self,
              GVariant    *dict,
              const Key   *keys,
              const char  *what,
              GError     **error)
{
  for (gsize i = 0, n = g_variant_n_children (dict); i < n; i++)
    {
      g_autoptr (GVariant) entry = g_variant_get_child_value (dict, i);
      g_autoptr (GVariant) name = g_variant_get_child_value (entry, 0);
      g_autoptr (GVariant) boxed = g_variant_get_child_value (entry, 1);
      g_autoptr (GVariant) value = g_variant_get_variant (boxed);
      const Key *key = find_key (keys, g_variant_get_string (name, NULL), what, error);

      if (key == NULL)
        return FALSE;
      if (!has_word (key->types, g_variant_get_type_string (value)))
        {
          g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST,
                       "the %s '%s' has the type %s, but takes: %s", what, key->name,
                       g_variant_get_type_string (value), key->types);
          return FALSE;
        }

      g_clear_pointer (get_field (self, key), g_variant_unref);
      *get_field (self, key) = g_steal_pointer (&value);
    }

  return TRUE;
}

gboolean
umber_call_read (UmberCall  *self,
                 GVariant   *arguments,
                 GError    **error)
{
  g_autoptr (GVariant) request = g_variant_get_child_value (arguments, 0);
  g_autoptr (GVariant) options = g_variant_get_child_value (arguments, 1);

  return read_entries (self, request, request_keys, "request key", error) &&
         read_entries (self, options, option_keys, "option", error);
}

static void
clear_fields (UmberCall *self,
              const Key *keys)
{
  for (const Key *key = keys; key->name[0] != '\0'; key++)
    g_clear_pointer (get_field (self, key), g_variant_unref);
}

void
umber_call_clear (UmberCall *self)
{
  clear_fields (self, request_keys);
  clear_fields (self, option_keys);
  g_clear_object (&self->descriptors);
}

static const GEnumValue *
read_nick (GType        type,
           const char  *what,
           const char  *nick,
           GError     **error)
{
  g_autoptr (GEnumClass) choices = g_type_class_ref (type);
  const GEnumValue *choice = g_enum_get_value_by_nick (choices, nick);
  UmberSuggestion suggestion = { .typed = nick };

  if (choice != NULL)
    return choice;

  for (guint i = 0; i < choices->n_values; i++)
    umber_suggestion_consider (&suggestion, choices->values[i].value_nick);
  refuse_unknown (what, &suggestion, error);
  return NULL;
}

static gboolean
read_stage (UmberRequest  *request,
            GVariant      *nick,
            GError       **error)
{
  const GEnumValue *stage = read_nick (UMBER_TYPE_STAGE, "stage", g_variant_get_string (nick, NULL),
                                       error);

  if (stage != NULL)
    umber_request_set_stage (request, stage->value);
  return stage != NULL;
}

static gboolean
read_warnings (UmberRequest  *request,
               GVariant      *policies,
               GError       **error)
{
  for (gsize i = 0; i < g_variant_n_children (policies); i++)
    {
      const GEnumValue *policy;
      const char *code;
      const char *nick;

      g_variant_get_child (policies, i, "{&s&s}", &code, &nick);
      if ((policy = read_nick (UMBER_TYPE_WARNINGS, "policy for warnings", nick, error)) == NULL)
        return FALSE;
      umber_request_set_warnings (request, code, policy->value);
    }

  return TRUE;
}

/* A word without a value gives 1. */
static void
read_pairs (UmberRequest *request,
            GVariant     *list,
            void        (*add) (UmberRequest *, const char *, const char *))
{
  g_auto (GStrv) words = umber_variant_dup_texts (list);

  for (guint i = 0; words != NULL && words[i] != NULL; i++)
    {
      const char *equals = strchr (words[i], '=');
      g_autofree char *name = g_strndup (words[i], strcspn (words[i], "="));

      add (request, name, equals != NULL ? equals + 1 : "1");
    }
}

static UmberRequest *
read_source (const UmberCall  *self,
             GError          **error)
{
  g_autofree char *name = umber_variant_dup_text (self->name);
  g_autoptr (GBytes) source = NULL;

  if (name == NULL)
    {
      g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST, "the request has no 'name'");
      return NULL;
    }
  if (self->source == NULL)
    return umber_request_new_for_path (name);

  source = umber_read_contents (self->source, self->descriptors, error);
  g_prefix_error (error, "cannot read '%s': ", name);
  return source != NULL ? umber_request_new_for_bytes (name, source) : NULL;
}

UmberRequest *
umber_call_make_request (const UmberCall  *self,
                         GError          **error)
{
  g_autoptr (UmberRequest) request = read_source (self, error);
  g_autofree char *entry = umber_variant_dup_text (self->entry);
  g_autofree char *profile = umber_variant_dup_text (self->profile);
  g_auto (GStrv) include_dirs = umber_variant_dup_texts (self->include_dirs);

  if (request == NULL || (self->stage != NULL && !read_stage (request, self->stage, error)) ||
      (self->warnings != NULL && !read_warnings (request, self->warnings, error)))
    return NULL;

  umber_request_set_entry (request, entry);
  umber_request_set_profile (request, profile);
  read_pairs (request, self->defines, umber_request_add_define);
  read_pairs (request, self->specializations, umber_request_add_specialization);
  for (guint i = 0; include_dirs != NULL && include_dirs[i] != NULL; i++)
    umber_request_add_include_dir (request, include_dirs[i]);
  return g_steal_pointer (&request);
}

UmberPipeline *
umber_call_make_pipeline (const UmberCall  *self,
                          GError          **error)
{
  g_autoptr (UmberPipelineBuilder) builder = umber_pipeline_builder_new (NULL);
  const char *first = self->pipeline != NULL ? g_variant_get_string (self->pipeline, NULL)
                      : self->layers == NULL ? DEFAULT_PIPELINE
                                             : NULL;

  umber_pipeline_builder_confine (builder);
  if (first != NULL && !(strchr (first, '{') != NULL
                           ? umber_pipeline_builder_load_json (builder, first, error)
                           : umber_pipeline_builder_load (builder, first, error)))
    return NULL;

  for (gsize i = 0; self->layers != NULL && i < g_variant_n_children (self->layers); i++)
    {
      const char *origin;
      const char *json;

      g_variant_get_child (self->layers, i, "(&s&s)", &origin, &json);
      if (!umber_pipeline_builder_add_layer (builder, origin[0] != '\0' ? origin : NULL, json, error))
        return NULL;
    }

  return umber_pipeline_builder_build (builder, error);
}
