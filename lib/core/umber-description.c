/* Turns layers of JSON into a pipeline; docs/pipelines.md has the format. What a later layer
 * replaces is never looked up, so that its plugin stays closed. */

#include "umber-description-private.h"

#include "umber-core-enum-types.h"
#include "umber-option-private.h"

typedef struct
{
  UmberPipeline *pipeline;
  const UmberLayer *layers;
  guint n_layers;
  gboolean optimize;
  GError **error;
} Reader;

/* The front end or the target, of which a pipeline has one. */
typedef struct
{
  const char *key;
  guint kinds;
  const char *noun;
  UmberFeature *feature;
  guint first_layer; /* the layers before it speak of another feature */
} Role;

static const UmberJsonField layer_fields[] = {
  { "version", UMBER_JSON_INTEGER },
  { "$schema", UMBER_JSON_STRING },
  { "summary", UMBER_JSON_STRING },
  { "extends", UMBER_JSON_PATH },
  { "frontend", UMBER_JSON_STRING | UMBER_JSON_OBJECT },
  { "first-passes", UMBER_JSON_ARRAY },
  { "passes", UMBER_JSON_ARRAY },
  { "backend", UMBER_JSON_STRING | UMBER_JSON_OBJECT | UMBER_JSON_STRINGS },
  { "set", UMBER_JSON_OBJECT },
  { "optimize", UMBER_JSON_BOOLEAN },
  { "warnings", UMBER_JSON_STRING },
  { NULL },
};

static const UmberJsonField group_fields[] = {
  { "repeat", UMBER_JSON_ARRAY },
  { "when-optimizing", UMBER_JSON_ARRAY },
  { "name", UMBER_JSON_STRING }, /* to be suggested: with it, the object is a pass */
  { NULL },
};

gboolean
umber_description_check_layer (const UmberJson  *layer,
                               GError          **error)
{
  UmberJson target = umber_json_member (layer, "target");

  /* This is the word of manifests and of the command. */
  if (umber_json_exists (&target))
    return umber_json_fail (&target, error, "unknown key 'target'; did you mean 'backend'?");
  return umber_json_check_object (layer, layer_fields, error);
}

UmberJson
umber_layer_get_json (const UmberLayer *layer)
{
  return (UmberJson) { layer->root, layer->origin, UMBER_ERROR_INVALID_PIPELINE,
                       .literal = layer->literal };
}

static UmberJson
get_layer (const Reader *reader,
           guint         index)
{
  return umber_layer_get_json (&reader->layers[index]);
}

/* A feature is written as its name, or as an object with a "name" and its options. */
static UmberJson
get_name (const UmberJson *use)
{
  return umber_json_is (use, UMBER_JSON_OBJECT) ? umber_json_member (use, "name") : *use;
}

static UmberFeature *
find_feature (const Reader    *reader,
              const UmberJson *name,
              guint            kinds,
              const char      *noun)
{
  g_autoptr (GError) cause = NULL;
  UmberFeature *feature;

  if (!umber_json_check (name, UMBER_JSON_STRING, reader->error))
    return NULL;

  feature = umber_registry_find (reader->pipeline->registry, kinds, noun,
                                 umber_json_as_string (name), &cause);
  if (feature == NULL)
    umber_json_fail (name, reader->error, "%s", cause->message);
  return feature;
}

static gboolean
read_options (const Reader    *reader,
              const UmberJson *use,
              UmberFeature    *feature,
              const UmberStep *step)
{
  g_autoptr (GList) keys = umber_json_keys (use);

  for (GList *key = keys; key != NULL; key = key->next)
    {
      UmberJson value = umber_json_member (use, key->data);

      if (g_str_equal (key->data, "name"))
        continue;
      if (feature == NULL)
        return umber_json_fail (use, reader->error, "the key 'name' is missing, and nothing "
                                "earlier gives it; 'set' takes options without choosing a feature");
      if (!umber_option_read (reader->pipeline, feature, step, &value, reader->error))
        return FALSE;
    }

  return TRUE;
}

/* Of a list of back ends, the first that is installed; or else the last, to be refused by name. */
static UmberJson
choose_name (const Reader    *reader,
             const UmberJson *use)
{
  guint n_names = umber_json_length (use);

  for (guint i = 0; i < n_names; i++)
    {
      UmberJson name = umber_json_element (use, i);

      if (i + 1 == n_names ||
          umber_registry_lookup (reader->pipeline->registry, UMBER_FEATURE_BACKEND,
                                 umber_json_as_string (&name)))
        return name;
    }
  return get_name (use);
}

/* The last name wins, and options are kept as far back as the name stays the same. */
static gboolean
cast_role (const Reader *reader,
           Role         *role)
{
  guint first_named = 0;

  for (guint i = reader->n_layers; i-- > 0;)
    {
      UmberJson layer = get_layer (reader, i);
      UmberJson use = umber_json_member (&layer, role->key);
      UmberJson name = choose_name (reader, &use);

      if (!umber_json_exists (&name))
        continue;

      if (role->feature == NULL)
        role->feature = find_feature (reader, &name, role->kinds, role->noun);
      if (role->feature == NULL || !umber_json_check (&name, UMBER_JSON_STRING, reader->error))
        return FALSE;
      if (!g_str_equal (umber_json_as_string (&name), role->feature->name))
        {
          role->first_layer = first_named;
          break;
        }
      first_named = i;
    }

  return TRUE;
}

static gboolean read_steps (const Reader *reader, const UmberJson *list, GPtrArray *steps);

static gboolean
read_group (const Reader    *reader,
            const UmberJson *group,
            GPtrArray       *steps)
{
  UmberJson repeated = umber_json_member (group, "repeat");
  UmberJson optional = umber_json_member (group, "when-optimizing");
  guint n_steps = steps->len;
  guint n_settings = reader->pipeline->settings->len;

  if (!umber_json_check_object (group, group_fields, reader->error))
    return FALSE;
  if (umber_json_exists (&repeated) == umber_json_exists (&optional))
    return umber_json_fail (group, reader->error,
                            "expected one of the keys 'name', 'repeat' and 'when-optimizing'");

  if (umber_json_exists (&repeated))
    return read_steps (reader, &repeated, umber_steps_add_repeat (steps)->repeated);
  if (!read_steps (reader, &optional, steps))
    return FALSE;

  /* What will not run was read all the same, so that its mistakes show without optimizing too. */
  if (!reader->optimize)
    {
      g_ptr_array_set_size (steps, (int) n_steps);
      g_ptr_array_set_size (reader->pipeline->settings, (int) n_settings);
    }
  return TRUE;
}

static gboolean
read_step (const Reader    *reader,
           const UmberJson *use,
           GPtrArray       *steps)
{
  UmberJson name = get_name (use);
  UmberFeature *pass;

  if (!umber_json_check (use, UMBER_JSON_STRING | UMBER_JSON_OBJECT, reader->error))
    return FALSE;
  if (!umber_json_exists (&name))
    return read_group (reader, use, steps);

  pass = find_feature (reader, &name, UMBER_KINDS (PASS), "pass");
  return pass != NULL && read_options (reader, use, pass, umber_steps_add_pass (steps, pass));
}

static gboolean
read_steps (const Reader    *reader,
            const UmberJson *list,
            GPtrArray       *steps)
{
  for (guint i = 0; i < umber_json_length (list); i++)
    {
      UmberJson use = umber_json_element (list, i);

      if (!read_step (reader, &use, steps))
        return FALSE;
    }

  return TRUE;
}

static gboolean
read_role_options (const Reader *reader,
                   const Role   *role,
                   guint         index)
{
  UmberJson layer = get_layer (reader, index);
  UmberJson use = umber_json_member (&layer, role->key);

  return index < role->first_layer || read_options (reader, &use, role->feature, NULL);
}

static gboolean
read_settings (const Reader    *reader,
               const UmberJson *layer)
{
  g_autoptr (GEnumClass) policies = g_type_class_ref (UMBER_TYPE_WARNINGS);
  UmberJson warnings = umber_json_member (layer, "warnings");
  UmberJson set = umber_json_member (layer, "set");
  g_autoptr (GList) keys = umber_json_keys (&set);
  int policy = reader->pipeline->warnings;

  if (umber_json_exists (&warnings) &&
      !umber_json_read_nick (&warnings, policies, &policy, reader->error))
    return FALSE;
  reader->pipeline->warnings = policy;

  for (GList *key = keys; key != NULL; key = key->next)
    {
      UmberJson value = umber_json_member (&set, key->data);

      if (!umber_option_read_qualified (reader->pipeline, &value, reader->error))
        return FALSE;
    }

  return TRUE;
}

UmberPipeline *
umber_description_build (UmberRegistry     *registry,
                         const UmberLayer  *layers,
                         guint              n_layers,
                         GError           **error)
{
  g_autoptr (UmberPipeline) pipeline = umber_pipeline_new_empty (registry);
  Reader reader = { pipeline, layers, n_layers, TRUE, error };
  Role frontend = { "frontend", UMBER_KINDS_INPUT, "front end" };
  Role target = { "backend", UMBER_KINDS_TARGET, "target" };

  if (!cast_role (&reader, &frontend) || !cast_role (&reader, &target))
    return NULL;

  for (guint i = 0; i < n_layers; i++)
    {
      UmberJson layer = get_layer (&reader, i);

      reader.optimize = umber_json_get_boolean (&layer, "optimize", reader.optimize);
    }

  for (guint i = n_layers; i-- > 0;)
    {
      UmberJson layer = get_layer (&reader, i);
      UmberJson passes = umber_json_member (&layer, "first-passes");

      if (!read_steps (&reader, &passes, pipeline->steps))
        return NULL;
    }

  for (guint i = 0; i < n_layers; i++)
    {
      UmberJson layer = get_layer (&reader, i);
      UmberJson passes = umber_json_member (&layer, "passes");

      if (!read_role_options (&reader, &frontend, i) ||
          !read_steps (&reader, &passes, pipeline->steps) ||
          !read_role_options (&reader, &target, i) || !read_settings (&reader, &layer))
        return NULL;
    }

  if (target.feature == NULL)
    {
      UmberJson first = n_layers > 0 ? get_layer (&reader, 0)
                                     : (UmberJson) { .code = UMBER_ERROR_INVALID_PIPELINE };

      umber_json_fail (&first, error, "a pipeline needs a 'backend', or 'extends' to give it one");
      return NULL;
    }

  pipeline->frontend = frontend.feature;
  pipeline->target.feature = target.feature;
  return umber_pipeline_complete (pipeline, error) ? g_steal_pointer (&pipeline) : NULL;
}
