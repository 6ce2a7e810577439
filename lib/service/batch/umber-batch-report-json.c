/* Writes a report as JSON, and reads those of shards back to merge them. */

#include "umber-batch-report-private.h"

#include "umber-core-enum-types.h"
#include "umber-diagnostic-private.h"
#include "umber-json.h"

static const UmberJsonField report_fields[] = {
  { "version", UMBER_JSON_INTEGER, TRUE },
  { "shaders", UMBER_JSON_INTEGER, TRUE },
  { "compiled", UMBER_JSON_INTEGER, TRUE },
  { "reused", UMBER_JSON_INTEGER, TRUE },
  { "failed", UMBER_JSON_INTEGER, TRUE },
  { "changed", UMBER_JSON_INTEGER, TRUE },
  { "problems", UMBER_JSON_ARRAY, TRUE },
  { "shard", UMBER_JSON_OBJECT, TRUE },
  { NULL },
};

static const UmberJsonField shard_fields[] = {
  { "index", UMBER_JSON_INTEGER, TRUE },
  { "count", UMBER_JSON_INTEGER, TRUE },
  { "batch", UMBER_JSON_STRING, TRUE },
  { "inputs", UMBER_JSON_STRINGS, TRUE },
  { NULL },
};

static const UmberJsonField problem_fields[] = {
  { "diagnostics", UMBER_JSON_ARRAY, TRUE },
  { "numbers", UMBER_JSON_ARRAY, TRUE },
  { "outputs", UMBER_JSON_STRINGS, TRUE },
  { NULL },
};

static const UmberJsonField diagnostic_fields[] = {
  { "severity", UMBER_JSON_STRING, TRUE },
  { "message", UMBER_JSON_STRING, TRUE },
  { "file", UMBER_JSON_STRING, TRUE },
  { "code", UMBER_JSON_STRING },
  { "excerpt", UMBER_JSON_STRING },
  { "line", UMBER_JSON_INTEGER },
  { "column", UMBER_JSON_INTEGER },
  { "length", UMBER_JSON_INTEGER },
  { "end-line", UMBER_JSON_INTEGER },
  { "end-column", UMBER_JSON_INTEGER },
  { NULL },
};

/* Shards fit together if they number the same shaders in the same way. */
static char *
identify_plan (const UmberPlan *plan)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  for (guint number = 0; number < plan->n_shaders; number++)
    {
      UmberShader shader = umber_plan_get_shader (plan, number);
      g_autofree char *output = umber_shader_name_output (&shader, UMBER_OUTPUT_CODE);

      umber_checksum_add_text (checksum, output);
    }
  return g_strdup (g_checksum_get_string (checksum));
}

static void
add_number (JsonBuilder *json,
            const char  *key,
            guint        number)
{
  json_builder_add_int_value (json_builder_set_member_name (json, key), number);
}

/* Without a @key, it is an array's element. */
static void
add_text (JsonBuilder *json,
          const char  *key,
          const char  *text)
{
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  if (valid != NULL)
    json_builder_add_string_value (key != NULL ? json_builder_set_member_name (json, key) : json,
                                   valid);
}

static void
add_diagnostic (JsonBuilder     *json,
                UmberDiagnostic *diagnostic)
{
  g_autoptr (GEnumClass) severities = g_type_class_ref (UMBER_TYPE_SEVERITY);
  UmberDiagnosticParts parts = umber_diagnostic_get_parts (diagnostic);

  json_builder_begin_object (json);
  add_text (json, "severity", g_enum_get_value (severities, parts.severity)->value_nick);
  add_text (json, "message", parts.message);
  add_text (json, "code", parts.code);
  add_text (json, "file", parts.file);
  if (parts.line > 0)
    {
      add_number (json, "line", parts.line);
      add_number (json, "column", parts.column);
      add_number (json, "length", parts.length);
      add_number (json, "end-line", parts.end_line);
      add_number (json, "end-column", parts.end_column);
    }
  add_text (json, "excerpt", parts.excerpt);
  json_builder_end_object (json);
}

static void
add_problem (JsonBuilder        *json,
             const UmberPlan    *plan,
             const UmberProblem *problem)
{
  json_builder_begin_object (json);
  json_builder_begin_array (json_builder_set_member_name (json, "diagnostics"));
  for (guint i = 0; i < problem->diagnostics->len; i++)
    add_diagnostic (json, problem->diagnostics->pdata[i]);
  json_builder_end_array (json);

  json_builder_begin_array (json_builder_set_member_name (json, "outputs"));
  for (guint i = 0; i < problem->shaders->len; i++)
    {
      UmberShader shader = umber_plan_get_shader (plan, g_array_index (problem->shaders, guint, i));
      g_autofree char *output = umber_shader_name_output (&shader, UMBER_OUTPUT_CODE);

      add_text (json, NULL, output);
    }
  json_builder_end_array (json);

  json_builder_begin_array (json_builder_set_member_name (json, "numbers"));
  for (guint i = 0; i < problem->shaders->len; i++)
    json_builder_add_int_value (json, g_array_index (problem->shaders, guint, i));
  json_builder_end_array (json);
  json_builder_end_object (json);
}

static void
add_shard (JsonBuilder      *json,
           UmberBatchReport *self)
{
  g_autofree char *identity = identify_plan (self->plan);
  g_autofree char **inputs = umber_sort_paths (self->inputs);

  json_builder_begin_object (json_builder_set_member_name (json, "shard"));
  add_number (json, "index", self->shard);
  add_number (json, "count", self->n_shards);
  add_text (json, "batch", identity);
  json_builder_begin_array (json_builder_set_member_name (json, "inputs"));
  for (guint i = 0; inputs[i] != NULL; i++)
    add_text (json, NULL, inputs[i]);
  json_builder_end_array (json);
  json_builder_end_object (json);
}

/**
 * umber_batch_report_to_json:
 * @self: a report
 *
 * Returns: (transfer full): the report as JSON, with all the shaders that each problem has
 * Since: 1.0
 */
char *
umber_batch_report_to_json (UmberBatchReport *self)
{
  g_autoptr (JsonBuilder) json = NULL;

  g_return_val_if_fail (UMBER_IS_BATCH_REPORT (self), NULL);

  json = json_builder_begin_object (json_builder_new ());
  add_number (json, "version", 1);
  add_number (json, "shaders", umber_batch_report_get_n_shaders (self));
  add_number (json, "compiled", self->n_compiled);
  add_number (json, "reused", self->n_reused);
  add_number (json, "failed", self->failed->len);
  add_number (json, "changed", self->n_changed);

  json_builder_begin_array (json_builder_set_member_name (json, "problems"));
  for (guint i = 0; i < self->problems->len; i++)
    add_problem (json, self->plan, self->problems->pdata[i]);
  json_builder_end_array (json);

  if (self->n_shards > 0)
    add_shard (json, self);
  return umber_json_print (json_builder_end_object (json));
}

static guint
get_number (const UmberJson *object,
            const char      *key)
{
  UmberJson member = umber_json_member (object, key);

  return umber_json_exists (&member) ? CLAMP (umber_json_as_integer (&member), 0, G_MAXUINT) : 0;
}

static UmberDiagnostic *
read_diagnostic (const UmberJson  *json,
                 GError          **error)
{
  g_autoptr (GEnumClass) severities = g_type_class_ref (UMBER_TYPE_SEVERITY);
  UmberJson nick = umber_json_member (json, "severity");
  int severity;

  if (!umber_json_check_object (json, diagnostic_fields, error) ||
      !umber_json_read_nick (&nick, severities, &severity, error))
    return NULL;

  return umber_diagnostic_new_from_parts (&(UmberDiagnosticParts) {
    .severity = severity,
    .message = umber_json_get_string (json, "message"),
    .code = umber_json_get_string (json, "code"),
    .file = umber_json_get_string (json, "file"),
    .line = get_number (json, "line"),
    .column = get_number (json, "column"),
    .length = get_number (json, "length"),
    .end_line = get_number (json, "end-line"),
    .end_column = get_number (json, "end-column"),
    .excerpt = umber_json_get_string (json, "excerpt"),
  });
}

static gboolean
merge_problem (UmberBatchReport  *self,
               const UmberJson   *json,
               GError           **error)
{
  UmberJson diagnostics = umber_json_member (json, "diagnostics");
  UmberJson numbers = umber_json_member (json, "numbers");
  g_autoptr (GPtrArray) group = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree guint *shaders = g_new (guint, umber_json_length (&numbers));

  if (!umber_json_check_object (json, problem_fields, error))
    return FALSE;
  if (umber_json_length (&diagnostics) == 0 || umber_json_length (&numbers) == 0)
    return umber_json_fail (json, error, "a problem needs a diagnostic and a shader");

  for (guint i = 0; i < umber_json_length (&diagnostics); i++)
    {
      UmberJson element = umber_json_element (&diagnostics, i);
      UmberDiagnostic *diagnostic = read_diagnostic (&element, error);

      if (diagnostic == NULL)
        return FALSE;
      g_ptr_array_add (group, diagnostic);
    }

  for (guint i = 0; i < umber_json_length (&numbers); i++)
    {
      UmberJson number = umber_json_element (&numbers, i);

      if (!umber_json_is (&number, UMBER_JSON_INTEGER) ||
          (guint64) umber_json_as_integer (&number) >= self->plan->n_shaders)
        return umber_json_fail (&number, error, "the manifest has no such shader");
      shaders[i] = umber_json_as_integer (&number);
    }

  if (umber_diagnostic_get_severity (group->pdata[0]) == UMBER_SEVERITY_ERROR)
    g_array_append_vals (self->failed, shaders, umber_json_length (&numbers));
  umber_batch_report_add_problem (self, shaders, umber_json_length (&numbers), json->index,
                                  g_steal_pointer (&group));
  return TRUE;
}

typedef struct
{
  UmberBatchReport *report;
  const char *identity;
  guint n_shards;
  gboolean *seen;
} Merge;

static gboolean
check_shard (const Merge      *merge,
             const UmberJson  *shard,
             GError          **error)
{
  guint index;

  if (!umber_json_check_object (shard, shard_fields, error))
    return FALSE;
  if (!g_str_equal (umber_json_get_string (shard, "batch"), merge->identity))
    return umber_json_fail (shard, error, "it has other shaders than the manifest has now");
  if (get_number (shard, "count") != merge->n_shards)
    return umber_json_fail (shard, error, "there are %u shards, but %u reports",
                            get_number (shard, "count"), merge->n_shards);

  index = get_number (shard, "index");
  if (index >= merge->n_shards || merge->seen[index])
    return umber_json_fail (shard, error, "shard %u is one too many", index);
  return merge->seen[index] = TRUE;
}

static gboolean
merge_file (const Merge  *merge,
            const char   *path,
            GError      **error)
{
  g_autoptr (JsonNode) root = umber_json_read (path, UMBER_ERROR_INVALID_DATA, error);
  UmberJson json = { root, path, UMBER_ERROR_INVALID_DATA };
  UmberJson shard = umber_json_member (&json, "shard");
  UmberJson inputs = umber_json_member (&shard, "inputs");
  UmberJson problems = umber_json_member (&json, "problems");
  UmberBatchReport *self = merge->report;

  if (root == NULL || !umber_json_check_object (&json, report_fields, error) ||
      !check_shard (merge, &shard, error))
    return FALSE;

  self->n_compiled += get_number (&json, "compiled");
  self->n_reused += get_number (&json, "reused");
  self->n_changed += get_number (&json, "changed");
  for (guint i = 0; i < umber_json_length (&inputs); i++)
    {
      UmberJson input = umber_json_element (&inputs, i);

      g_hash_table_add (self->inputs, g_strdup (umber_json_as_string (&input)));
    }

  for (guint i = 0; i < umber_json_length (&problems); i++)
    {
      UmberJson problem = umber_json_element (&problems, i);

      if (!merge_problem (self, &problem, error))
        return FALSE;
    }
  return TRUE;
}

UmberBatchReport *
umber_batch_report_merge (UmberPlan          *plan,
                          const char *const  *paths,
                          GError            **error)
{
  g_autoptr (UmberBatchReport) self = umber_batch_report_new (plan, 0, 0);
  g_autofree char *identity = identify_plan (plan);
  guint n_shards = g_strv_length ((char **) paths);
  g_autofree gboolean *seen = g_new0 (gboolean, n_shards);

  for (guint i = 0; i < n_shards; i++)
    if (!merge_file (&(Merge) { self, identity, n_shards, seen }, paths[i], error))
      return NULL;

  umber_batch_report_finish (self);
  if (umber_batch_report_get_n_shaders (self) != plan->n_shaders)
    {
      g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_DATA,
                   "the reports account for %u shaders, but the manifest has %u",
                   umber_batch_report_get_n_shaders (self), plan->n_shaders);
      return NULL;
    }
  return g_steal_pointer (&self);
}
