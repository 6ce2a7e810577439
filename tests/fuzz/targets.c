/* Compiles an input along the route that its first line gives. */

#include "fuzz.h"

#define MAX_KEPT_PIPELINES 512

/* A line that starts so ends one HLSL file, and names the next. */
#define FILE_MARK "\n//// "

/* From the binary form's header. */
#define CHECKSUM_AT 5
#define CHECKSUM_SIZE 4

typedef struct
{
  UmberRequest *request;
  GPtrArray *settings; /* the words that concern the pipeline */
  const char *target_env;
  gboolean reflects;
} Route;

Body
fuzz_get_body (const char *data,
               gsize       size)
{
  const char *end = size > 0 ? memchr (data, '\n', size) : NULL;
  gsize skipped = end != NULL ? (gsize) (end + 1 - data) : size;

  return (Body) { data + skipped, size - skipped };
}

/* What @word sets @key to, or NULL if it is about another. */
static const char *
get_value (const char *word,
           const char *key)
{
  return g_str_has_prefix (word, key) && word[strlen (key)] == '=' ? word + strlen (key) + 1 : NULL;
}

static void
read_word (Route *route,
           char  *word)
{
  g_auto (GStrv) parts = g_strsplit (word, "=", 3);
  guint n_parts = g_strv_length (parts);

  if (n_parts < 2)
    route->reflects |= g_str_equal (word, "reflect");
  else if (g_str_equal (parts[0], "profile"))
    umber_request_set_profile (route->request, parts[1]);
  else if (g_str_equal (parts[0], "entry"))
    umber_request_set_entry (route->request, parts[1]);
  else if (g_str_equal (parts[0], "define"))
    umber_request_add_define (route->request, parts[1], parts[2]);
  else if (g_str_equal (parts[0], "specialize") && n_parts == 3)
    umber_request_add_specialization (route->request, parts[1], parts[2]);
  else
    g_ptr_array_add (route->settings, word);

  if (get_value (word, "spirv.target-env") != NULL)
    route->target_env = get_value (word, "spirv.target-env");
}

static gboolean
apply_setting (UmberPipelineBuilder *builder,
               const char           *word)
{
  g_auto (GStrv) parts = g_strsplit (word, "=", 2);

  if (g_str_equal (parts[0], "target"))
    umber_pipeline_builder_set_target (builder, parts[1]);
  else if (g_str_equal (parts[0], "first-pass"))
    umber_pipeline_builder_add_first_pass (builder, parts[1]);
  else if (g_str_equal (parts[0], "pass"))
    umber_pipeline_builder_add_pass (builder, parts[1]);
  else if (g_str_equal (parts[0], "optimize"))
    umber_pipeline_builder_set_optimize (builder, g_str_equal (parts[1], "true"));
  else
    return umber_pipeline_builder_set_option (builder, parts[0], parts[1], NULL);
  return TRUE;
}

/* Or NULL, if the settings make none. Making one costs more than a compile, so they are kept. */
static UmberPipeline *
get_pipeline (char **settings)
{
  static GHashTable *kept;
  g_autofree char *key = g_strjoinv (" ", settings);
  g_autoptr (UmberPipelineBuilder) builder = NULL;
  UmberPipeline *pipeline;

  if (kept == NULL)
    kept = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
  if ((pipeline = g_hash_table_lookup (kept, key)) != NULL)
    return pipeline;

  builder = umber_pipeline_builder_new (NULL);
  if (!umber_pipeline_builder_load (builder, "vulkan", NULL))
    g_error ("the stock pipelines are missing");
  for (; *settings != NULL; settings++)
    if (!apply_setting (builder, *settings))
      return NULL;

  if (g_hash_table_size (kept) == MAX_KEPT_PIPELINES)
    g_hash_table_remove_all (kept);
  if ((pipeline = umber_pipeline_builder_build (builder, NULL)) != NULL)
    g_hash_table_insert (kept, g_steal_pointer (&key), pipeline);
  return pipeline;
}

static GBytes *
take_first_file (Body body)
{
  const char *end = g_strstr_len (body.data, (gssize) body.size, FILE_MARK);

  return g_bytes_new (body.data, end != NULL ? (gsize) (end + 1 - body.data) : body.size);
}

/* Every folder has the input's files, and no others. */
static GBytes *
resolve_include (const char  *path,
                 gpointer     data,
                 GError     **error)
{
  const Body *body = data;
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *mark = g_strconcat (FILE_MARK, name, "\n", NULL);
  const char *start = g_strstr_len (body->data, (gssize) body->size, mark);

  if (start == NULL)
    return NULL;
  start += strlen (mark);
  return take_first_file ((Body) { start, body->data + body->size - start });
}

void
fuzz_mend_checksum (char  *data,
                    gsize  size)
{
  g_autoptr (GChecksum) md5 = g_checksum_new (G_CHECKSUM_MD5);
  gsize header = CHECKSUM_AT + CHECKSUM_SIZE;
  guint8 digest[16];

  if (size < header)
    return;

  g_checksum_update (md5, (guint8 *) data + header, (gssize) (size - header));
  g_checksum_get_digest (md5, digest, &(gsize) { sizeof digest });
  memcpy (data + CHECKSUM_AT, digest, CHECKSUM_SIZE);
}

static GBytes *
take_source (const char *format,
             Body        body)
{
  char *copy;

  if (g_str_equal (format, "hlsl"))
    return take_first_file (body);

  copy = g_memdup2 (body.data, body.size);
  if (g_str_equal (format, "binary"))
    fuzz_mend_checksum (copy, body.size);
  return g_bytes_new_take (copy, body.size);
}

static const char *
name_source (const char *format)
{
  return g_str_equal (format, "hlsl")    ? "/fuzz/input.hlsl"
         : g_str_equal (format, "spirv") ? "/fuzz/input.spv"
         : g_str_equal (format, "text")  ? "/fuzz/input.uir"
                                         : "/fuzz/input.uib";
}

/* What a serializer wrote must read back as a module that it writes the same. */
static void
check_round_trip (const char *serializer,
                  GBytes     *code)
{
  g_autofree char *target = g_strconcat ("target=", serializer, NULL);
  UmberPipeline *pipeline = get_pipeline ((char *[]) { target, "optimize=false", NULL });
  g_autoptr (UmberRequest) request = umber_request_new_for_bytes (name_source (serializer), code);
  g_autoptr (GError) error = NULL;
  g_autoptr (UmberResult) again = umber_pipeline_compile (pipeline, request, NULL, &error);

  if (again == NULL)
    fuzz_fail ("%s does not read back: %s", serializer, error->message);
  else if (!umber_result_get_succeeded (again))
    fuzz_fail ("%s does not read back: %s", serializer,
               umber_diagnostic_get_message (umber_result_get_diagnostic (again, 0)));
  else if (!g_bytes_equal (code, umber_result_get_code (again)))
    fuzz_fail ("%s reads back as another module", serializer);
}

/* Running is left out: a shader may loop for ever. */
static void
make_executable (UmberResult *result)
{
  g_autoptr (GError) error = NULL;
  UmberExecutable *executable = umber_result_create_executable (result, NULL, &error);

  g_clear_object (&executable);
  if (g_error_matches (error, UMBER_ERROR, UMBER_ERROR_PLUGIN))
    fuzz_fail ("%s", error->message);
}

static gboolean
follow_route (const char  *format,
              GBytes      *source,
              const Route *route)
{
  UmberPipeline *pipeline = get_pipeline ((char **) route->settings->pdata);
  g_autoptr (UmberResult) result = NULL;
  g_autoptr (GError) error = NULL;
  const char *target;
  GBytes *code;

  if (pipeline == NULL)
    return FALSE;

  result = umber_pipeline_compile (pipeline, route->request, NULL, &error);
  fuzz_judge_result (result, error);
  if (result == NULL || (code = umber_result_get_code (result)) == NULL ||
      g_ptr_array_find_with_equal_func (route->settings, "hlsl.preprocess-only=true", g_str_equal,
                                        NULL))
    return FALSE;

  if (route->reflects)
    fuzz_judge_reflection (result);

  /* Stored IR may say what no front end would, and Vulkan forbids. */
  target = umber_feature_get_name (umber_pipeline_get_target (pipeline));
  if (g_str_equal (target, "spirv") && g_str_equal (format, "hlsl"))
    fuzz_judge_spirv (code, route->target_env, NULL);
  else if (g_str_equal (target, "spirv") && g_str_equal (format, "spirv"))
    fuzz_judge_spirv (code, route->target_env, source);
  else if (g_str_equal (target, "text") || g_str_equal (target, "binary"))
    check_round_trip (target, code);
  else if (g_str_equal (target, "interpreter") || g_str_equal (target, "cpu"))
    make_executable (result);
  return TRUE;
}

static gboolean
fuzz_source (const char *format,
             const char *line,
             Body        body)
{
  g_autoptr (GBytes) source = take_source (format, body);
  g_autoptr (UmberRequest) request = umber_request_new_for_bytes (name_source (format), source);
  g_autoptr (GPtrArray) settings = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_auto (GStrv) words = g_strsplit_set (line, " \n", -1);
  Route route = { request, settings, "auto" };

  umber_request_set_include_resolver (request, resolve_include, &body, NULL);
  for (guint i = 0; words[i] != NULL; i++)
    read_word (&route, words[i]);

  return follow_route (format, source, &route);
}

gboolean
fuzz_run (const char *target,
          const char *data,
          gsize       size)
{
  Body body = fuzz_get_body (data, size);
  g_autofree char *line = g_utf8_make_valid (data, body.data - data);

  return g_str_equal (target, "json") ? fuzz_description (body) : fuzz_source (target, line, body);
}
