/* Digests all that decides a compile's result, apart from what its trail covers. */

#include "umber-cache-private.h"

#include "umber-build-id-private.h"
#include "umber-pipeline-private.h"

/* These change what a compile does. */
static const char variables[][12] = { "UMBER_DEBUG", "UMBER_SKIP" };

/* A pass that is skipped for what its manifest says leaves no step in the trail. */
static void
add_feature (GChecksum          *checksum,
             const UmberFeature *feature)
{
  umber_checksum_add_text (checksum, feature != NULL ? feature->name : NULL);
  if (feature == NULL)
    return;

  umber_checksum_add_number (checksum, feature->kind);
  umber_checksum_add_texts (checksum, (const char *const *) feature->acts_on);
}

static double
get_real (const GValue *value)
{
  return G_VALUE_HOLDS_FLOAT (value) ? g_value_get_float (value) : g_value_get_double (value);
}

static void
add_value (GChecksum    *checksum,
           const GValue *value)
{
  g_autofree char *text = NULL;
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  /* GLib would round a real number to six decimals. */
  if (G_VALUE_HOLDS_DOUBLE (value) || G_VALUE_HOLDS_FLOAT (value))
    umber_checksum_add_text (checksum, g_ascii_dtostr (digits, sizeof digits, get_real (value)));
  else if (G_VALUE_HOLDS (value, G_TYPE_STRV))
    umber_checksum_add_texts (checksum, g_value_get_boxed (value));
  else
    umber_checksum_add_text (checksum, text = g_strdup_value_contents (value));
}

/* Those of @step, or with NULL those that hold everywhere. Their order tells which wins. */
static void
add_settings (GChecksum       *checksum,
              UmberPipeline   *pipeline,
              const UmberStep *step)
{
  for (guint i = 0; i < pipeline->settings->len; i++)
    {
      const UmberSetting *setting = pipeline->settings->pdata[i];

      if (setting->step != step)
        continue;

      add_feature (checksum, setting->feature);
      umber_checksum_add_number (checksum, i);
      umber_checksum_add_text (checksum, setting->option->name);
      add_value (checksum, &setting->value);
    }
  umber_checksum_add_text (checksum, NULL);
}

static void
add_steps (GChecksum     *checksum,
           UmberPipeline *pipeline,
           GPtrArray     *steps)
{
  umber_checksum_add_number (checksum, steps->len);
  for (guint i = 0; i < steps->len; i++)
    {
      const UmberStep *step = steps->pdata[i];

      add_feature (checksum, step->pass.feature);
      add_settings (checksum, pipeline, step);
      if (step->repeated != NULL)
        add_steps (checksum, pipeline, step->repeated);
    }
}

/* The registry decides which pass lowers an op. */
static void
add_lowerings (GChecksum     *checksum,
               UmberPipeline *pipeline)
{
  g_autoptr (GPtrArray) features = umber_registry_list_features (pipeline->registry);

  umber_checksum_add_number (checksum, pipeline->lowerings->len);
  for (guint i = 0; i < pipeline->lowerings->len; i++)
    add_feature (checksum, pipeline->lowerings->pdata[i]);

  for (guint i = 0; i < features->len; i++)
    for (char **op = UMBER_FEATURE (features->pdata[i])->lowers; op != NULL && *op != NULL; op++)
      {
        umber_checksum_add_text (checksum, *op);
        add_feature (checksum, umber_registry_find_lowering (pipeline->registry, *op));
      }
  umber_checksum_add_text (checksum, NULL);
}

gboolean
umber_checksum_add_pipeline (GChecksum     *checksum,
                             UmberPipeline *pipeline)
{
  for (guint i = 0; i < G_N_ELEMENTS (variables); i++)
    umber_checksum_add_text (checksum, g_getenv (variables[i]));

  umber_checksum_add_texts (checksum, umber_pipeline_get_dependencies (pipeline));
  umber_checksum_add_number (checksum, pipeline->warnings);
  add_feature (checksum, pipeline->frontend);
  add_steps (checksum, pipeline, pipeline->steps);
  add_lowerings (checksum, pipeline);
  add_feature (checksum, pipeline->target.feature);
  add_settings (checksum, pipeline, NULL);
  return umber_checksum_add_build (checksum, variables);
}

/* It covers all that a manifest can put in a request. */
UmberDigest
umber_cache_make_slot (const UmberDigest *pipelines,
                       UmberRequest      *request)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  umber_checksum_add_digest (checksum, pipelines);
  umber_checksum_add_text (checksum, umber_request_get_name (request));
  umber_checksum_add_text (checksum, umber_request_get_entry (request));
  umber_checksum_add_text (checksum, umber_request_get_profile (request));
  umber_checksum_add_texts (checksum, umber_request_get_defines (request));
  umber_checksum_add_texts (checksum, umber_request_get_specializations (request));
  umber_checksum_add_texts (checksum, umber_request_get_include_dirs (request));
  return umber_checksum_finish (checksum);
}

UmberDigest
umber_cache_make_key (const UmberDigest *slot,
                      const UmberDigest *state)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  umber_checksum_add_digest (checksum, slot);
  umber_checksum_add_digest (checksum, state);
  return umber_checksum_finish (checksum);
}
