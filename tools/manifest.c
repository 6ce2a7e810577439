/* Reads a batch's manifest; docs/command.md has the format. What the manifest says at its top
 * holds for every shader, and what a shader says itself comes later and wins. */

#include "manifest.h"

#include "umber-file.h"
#include "umber-json.h"
#include "umber-profile.h"

#define SHARED_FIELDS                      \
  { "pipeline", UMBER_JSON_PATH },         \
  { "target", UMBER_JSON_STRING },         \
  { "optimize", UMBER_JSON_BOOLEAN },      \
  { "strip", UMBER_JSON_BOOLEAN },         \
  { "zero-initialize", UMBER_JSON_BOOLEAN }, \
  { "specialize", UMBER_JSON_OBJECT },     \
  { "set", UMBER_JSON_OBJECT },            \
  { "profile", UMBER_JSON_STRING },        \
  { "entry", UMBER_JSON_STRING },          \
  { "defines", UMBER_JSON_OBJECT },        \
  { "include-dirs", UMBER_JSON_PATHS }

static const UmberJsonField manifest_fields[] = {
  { "version", UMBER_JSON_INTEGER },
  { "$schema", UMBER_JSON_STRING },
  { "shaders", UMBER_JSON_ARRAY, TRUE },
  { "output-dir", UMBER_JSON_PATH },
  SHARED_FIELDS,
  { NULL },
};

static const UmberJsonField shader_fields[] = {
  { "source", UMBER_JSON_PATH, TRUE },
  { "output", UMBER_JSON_PATH },
  { "reflect", UMBER_JSON_PATH },
  { "depfile", UMBER_JSON_PATH },
  SHARED_FIELDS,
  { NULL },
};

/* Shaders that agree on these share a pipeline. */
static const char *const pipeline_keys[] = {
  "pipeline", "target", "optimize", "strip", "zero-initialize", "set",
};

#define SCALARS (UMBER_JSON_BOOLEAN | UMBER_JSON_INTEGER | UMBER_JSON_REAL | UMBER_JSON_STRING)

typedef struct
{
  UmberJson top;
  char *output_anchor; /* a name in the output folder */
  char *current_dir;
  GArray *jobs;
  GHashTable *pipelines; /* a description → a job that has its pipelines */
  GHashTable *claims;    /* a tidied path → the job that writes it */
  GError **error;
} Reader;

/* The shader's own member, or else the manifest's. */
static UmberJson
inherit (const Reader    *reader,
         const UmberJson *shader,
         const char      *key)
{
  UmberJson own = umber_json_member (shader, key);

  return own.node != NULL ? own : umber_json_member (&reader->top, key);
}

static const char *
inherit_string (const Reader    *reader,
                const UmberJson *shader,
                const char      *key)
{
  return umber_json_get_string (inherit (reader, shader, key).parent, key);
}

static gboolean
inherit_boolean (const Reader    *reader,
                 const UmberJson *shader,
                 const char      *key)
{
  return umber_json_get_boolean (inherit (reader, shader, key).parent, key, FALSE);
}

/* A string as it is, and anything else as JSON writes it. */
static char *
spell (const UmberJson *value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  double number;

  if (umber_json_is (value, UMBER_JSON_STRING))
    return json_node_dup_string (value->node);
  if (!umber_json_is (value, UMBER_JSON_REAL))
    return json_to_string (value->node, FALSE);

  /* As short as it was typed, and still a float to a shader. */
  number = json_node_get_double (value->node);
  if (g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, "%.15g", number), NULL) != number)
    g_ascii_dtostr (digits, sizeof digits, number);
  return g_strconcat (digits, strpbrk (digits, ".e") == NULL ? ".0" : "", NULL);
}

static gboolean
add_defines (const Reader    *reader,
             const UmberJson *owner,
             UmberRequest    *request)
{
  UmberJson defines = umber_json_member (owner, "defines");
  g_autoptr (GList) names = umber_json_keys (&defines);

  for (GList *name = names; name != NULL; name = name->next)
    {
      UmberJson value = umber_json_member (&defines, name->data);
      g_autofree char *text = NULL;

      if (umber_json_is (&value, UMBER_JSON_ARRAY))
        return umber_json_fail (&value, reader->error, "permutations, from a list of values, are "
                                "not supported; give each value a shader of its own");
      if (!umber_json_check (&value, SCALARS, reader->error))
        return FALSE;

      /* "#if" takes numbers. */
      if (umber_json_is (&value, UMBER_JSON_BOOLEAN))
        text = g_strdup (json_node_get_boolean (value.node) ? "1" : "0");
      else
        text = spell (&value);
      umber_request_add_define (request, name->data, text);
    }

  return names == NULL || umber_request_validate (request, reader->error) ||
         umber_json_locate_error (&defines, reader->error);
}

static gboolean
add_specializations (const Reader    *reader,
                     const UmberJson *owner,
                     UmberRequest    *request)
{
  UmberJson values = umber_json_member (owner, "specialize");
  g_autoptr (GList) keys = umber_json_keys (&values);

  for (GList *key = keys; key != NULL; key = key->next)
    {
      UmberJson value = umber_json_member (&values, key->data);
      g_autofree char *text = NULL;

      if (!umber_json_check (&value, SCALARS, reader->error))
        return FALSE;
      umber_request_add_specialization (request, key->data, text = spell (&value));
    }
  return TRUE;
}

static void
add_include_dirs (const UmberJson *owner,
                  UmberRequest    *request)
{
  UmberJson folders = umber_json_member (owner, "include-dirs");

  for (guint i = 0; i < umber_json_length (&folders); i++)
    {
      const char *written = json_node_get_string (umber_json_element (&folders, i).node);
      g_autofree char *folder = umber_path_beside (owner->origin, written);

      umber_request_add_include_dir (request, folder);
    }
}

static gboolean
read_request (const Reader    *reader,
              const UmberJson *shader,
              Job             *job)
{
  g_autofree char *path = umber_path_beside (shader->origin,
                                             umber_json_get_string (shader, "source"));
  UmberJson profile = inherit (reader, shader, "profile");

  job->request = umber_request_new_for_path (path);
  umber_request_set_entry (job->request, inherit_string (reader, shader, "entry"));
  umber_request_set_profile (job->request, inherit_string (reader, shader, "profile"));
  if (!umber_request_validate (job->request, reader->error))
    return umber_json_locate_error (&profile, reader->error);

  /* Among folders the first wins, and among defines the last. */
  add_include_dirs (shader, job->request);
  add_include_dirs (&reader->top, job->request);
  return add_defines (reader, &reader->top, job->request) &&
         add_defines (reader, shader, job->request) &&
         add_specializations (reader, &reader->top, job->request) &&
         add_specializations (reader, shader, job->request);
}

static gboolean
set_options (const Reader         *reader,
             const UmberJson      *owner,
             UmberPipelineBuilder *builder)
{
  UmberJson set = umber_json_member (owner, "set");
  g_autoptr (GList) names = umber_json_keys (&set);

  for (GList *name = names; name != NULL; name = name->next)
    {
      UmberJson value = umber_json_member (&set, name->data);
      g_autofree char *text = NULL;

      if (!umber_json_check (&value, SCALARS | UMBER_JSON_STRINGS, reader->error))
        return FALSE;

      text = spell (&value);
      if (!umber_pipeline_builder_set_option (builder, name->data, text, reader->error))
        return umber_json_locate_error (&value, reader->error);
    }

  return TRUE;
}

static gboolean
load_pipeline (const Reader         *reader,
               const UmberJson      *shader,
               UmberPipelineBuilder *builder)
{
  UmberJson member = inherit (reader, shader, "pipeline");
  const char *name = member.node != NULL ? json_node_get_string (member.node) : DEFAULT_PIPELINE;
  g_autofree char *path = NULL;

  if (strpbrk (name, "/\\.") != NULL)
    name = path = umber_path_beside (shader->origin, name);
  return umber_pipeline_builder_load (builder, name, reader->error) ||
         umber_json_locate_error (&member, reader->error);
}

static gboolean
build_pipelines (const Reader    *reader,
                 const UmberJson *shader,
                 Job             *job)
{
  g_autoptr (UmberPipelineBuilder) builder = umber_pipeline_builder_new (NULL);
  UmberJson target = inherit (reader, shader, "target");
  UmberJson optimize = inherit (reader, shader, "optimize");
  Also also = (inherit_boolean (reader, shader, "strip") ? ALSO_STRIP : 0) |
              (inherit_boolean (reader, shader, "zero-initialize") ? ALSO_ZERO_INITIALIZE : 0);
  const char *target_name = target.node != NULL ? json_node_get_string (target.node)
                                                : job_guess_target (job);

  if (!load_pipeline (reader, shader, builder) || !set_options (reader, &reader->top, builder) ||
      !set_options (reader, shader, builder))
    return FALSE;

  if (target_name != NULL)
    umber_pipeline_builder_set_target (builder, target_name);
  if (optimize.node != NULL)
    umber_pipeline_builder_set_optimize (builder, json_node_get_boolean (optimize.node));

  return job_build_pipelines (job, builder, also, reader->error) ||
         umber_json_locate_error (target.node != NULL ? &target : shader, reader->error);
}

static char *
describe_pipelines (const UmberJson *shader,
                    const Job       *job)
{
  GString *description = g_string_new (job_guess_target (job));

  g_string_append (description, job->reflect != NULL ? " reflect" : "");
  if (umber_request_get_specializations (job->request)[0] != NULL)
    g_string_append (description, " specialize");
  for (guint i = 0; i < G_N_ELEMENTS (pipeline_keys); i++)
    {
      JsonNode *node = umber_json_member (shader, pipeline_keys[i]).node;
      g_autofree char *text = node != NULL ? json_to_string (node, FALSE) : NULL;

      if (text != NULL)
        g_string_append_printf (description, " %s=%s", pipeline_keys[i], text);
    }

  return g_string_free (description, FALSE);
}

static gboolean
find_pipelines (const Reader    *reader,
                const UmberJson *shader,
                Job             *job)
{
  g_autofree char *description = describe_pipelines (shader, job);
  const Job *twin = g_hash_table_lookup (reader->pipelines, description);

  if (twin == NULL)
    {
      g_hash_table_insert (reader->pipelines, g_steal_pointer (&description), job);
      return build_pipelines (reader, shader, job);
    }

  g_set_object (&job->pipeline, twin->pipeline);
  g_set_object (&job->unstripped, twin->unstripped);
  return TRUE;
}

/* "lit/sky.hlsl" gives "lit/sky.spv". An extension that tells the stage is kept, as in
 * "sky.frag.spv", and a folder that would lead out of the output folder is not. */
static char *
name_output (const Reader *reader,
             const char   *source,
             const Job    *job)
{
  UmberFeature *target = umber_pipeline_get_target (job->pipeline);
  const char *extension = umber_feature_get_extensions (target)[0];
  g_autofree char *stem = umber_path_beside ("", source);
  const char *old_extension = umber_path_get_extension (stem);
  const char *slash = strrchr (stem, '/');
  g_autofree char *name = NULL;

  if (old_extension[0] != '\0' &&
      umber_stage_from_file_name (old_extension - 1) == UMBER_STAGE_NONE)
    stem[old_extension - 1 - stem] = '\0';

  name = g_strconcat (stem[0] == '/' || strstr (stem, "../") != NULL ? slash + 1 : stem, ".",
                      extension != NULL ? extension : umber_feature_get_name (target), NULL);
  return umber_path_beside (reader->output_anchor, name);
}

static char *
get_output_path (const Reader    *reader,
                 const UmberJson *shader,
                 const char      *key)
{
  const char *name = umber_json_get_string (shader, key);

  return name != NULL ? umber_path_beside (reader->output_anchor, name) : NULL;
}

static const Job *
find_writer (const Reader *reader,
             const char   *path)
{
  g_autofree char *tidied = g_canonicalize_filename (path, reader->current_dir);

  return g_hash_table_lookup (reader->claims, tidied);
}

static guint
get_index (const Reader *reader,
           const Job    *job)
{
  return job - &g_array_index (reader->jobs, Job, 0);
}

static gboolean
claim (const Reader    *reader,
       const UmberJson *shader,
       const char      *path,
       Job             *job)
{
  g_autofree char *tidied = NULL;
  const Job *rival;

  if (path == NULL || g_str_equal (path, "/dev/null"))
    return TRUE;

  tidied = g_canonicalize_filename (path, reader->current_dir);
  rival = g_hash_table_lookup (reader->claims, tidied);
  if (rival != NULL)
    return umber_json_fail (shader, reader->error, "'%s' is also an output of $.shaders[%u]", path,
                            get_index (reader, rival));

  g_hash_table_insert (reader->claims, g_steal_pointer (&tidied), job);
  return TRUE;
}

static gboolean
read_shader (const Reader    *reader,
             const UmberJson *shader,
             Job             *job)
{
  if (!umber_json_check_object (shader, shader_fields, reader->error))
    return FALSE;

  job->output = get_output_path (reader, shader, "output");
  job->reflect = get_output_path (reader, shader, "reflect");
  job->depfile = get_output_path (reader, shader, "depfile");
  job->make_folders = TRUE;
  if (!read_request (reader, shader, job) || !find_pipelines (reader, shader, job))
    return FALSE;

  if (job->output == NULL)
    job->output = name_output (reader, umber_json_get_string (shader, "source"), job);
  return claim (reader, shader, job->output, job) && claim (reader, shader, job->reflect, job) &&
         claim (reader, shader, job->depfile, job);
}

static gboolean
read_shaders (const Reader *reader)
{
  UmberJson shaders = umber_json_member (&reader->top, "shaders");

  g_array_set_size (reader->jobs, umber_json_length (&shaders));
  for (guint i = 0; i < reader->jobs->len; i++)
    {
      UmberJson shader = umber_json_element (&shaders, i);

      if (!read_shader (reader, &shader, &g_array_index (reader->jobs, Job, i)))
        return FALSE;
    }

  /* The inputs are the sources, and last the manifest. */
  for (guint i = 0; i <= reader->jobs->len; i++)
    {
      const char *input = i < reader->jobs->len
                            ? umber_request_get_name (g_array_index (reader->jobs, Job, i).request)
                            : shaders.origin;
      const Job *writer = find_writer (reader, input);

      if (writer != NULL)
        {
          UmberJson shader = umber_json_element (&shaders, get_index (reader, writer));

          return umber_json_fail (&shader, reader->error, "it would overwrite the input '%s'",
                                  input);
        }
    }

  return TRUE;
}

GArray *
read_manifest (const char  *path,
               GError     **error)
{
  g_autoptr (JsonNode) root = umber_json_read (path, UMBER_ERROR_INVALID_DATA, error);
  g_autoptr (GArray) jobs = g_array_new (FALSE, TRUE, sizeof (Job));
  g_autoptr (GHashTable) pipelines = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) claims = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *current_dir = g_get_current_dir ();
  UmberJson top = { root, path, UMBER_ERROR_INVALID_DATA };
  g_autofree char *in_output_dir = NULL;
  g_autofree char *output_anchor = NULL;
  const char *output_dir;

  if (root == NULL || !umber_json_check_object (&top, manifest_fields, error))
    return NULL;

  output_dir = umber_json_get_string (&top, "output-dir");
  in_output_dir = g_build_filename (output_dir != NULL ? output_dir : "", "-", NULL);
  output_anchor = umber_path_beside (path, in_output_dir);

  g_array_set_clear_func (jobs, (GDestroyNotify) job_clear);
  if (!read_shaders (&(Reader) { top, output_anchor, current_dir, jobs, pipelines, claims, error }))
    return NULL;
  return g_steal_pointer (&jobs);
}
