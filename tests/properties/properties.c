/* Passes and pipelines keep a program's values. Serializers and SPIR-V keep its text too. */

#include "properties.h"

#define MAX_SHUFFLED 8

/* What a pass may need before it. */
#define PREPARATION "\"inline\", \"legalize\", "

static gboolean
check_after (const Subject *subject,
             const char    *preparation,
             const char    *passes,
             GString       *recipe,
             GError       **error)
{
  g_string_printf (recipe, "{\"passes\": [%s%s]}", preparation, passes);
  return check_values (subject, subject, recipe->str, error);
}

/* Passes may refuse calls, and pointers that do not lead back to one variable, but nothing else. */
static gboolean
check_passes (const Subject *subject,
              const char    *passes,
              GString       *recipe,
              GError       **error)
{
  if (check_after (subject, "", passes, recipe, error) ||
      !g_error_matches (*error, TRIAL_ERROR, TRIAL_ERROR_REFUSED))
    return *error == NULL;

  g_clear_error (error);
  return check_after (subject, PREPARATION, passes, recipe, error);
}

/* Every other program has its locals promoted first, which gives most passes far more to do. */
gboolean
check_pass (const Subject *subject,
            const char    *name,
            guint32        seed,
            GString       *recipe,
            GError       **error)
{
  g_autofree char *passes =
    g_strdup_printf (seed % 2 ? "\"inline\", \"promote-variables\", \"%s\"" : "\"%s\"", name);

  return check_passes (subject, passes, recipe, error);
}

gboolean
check_shuffled_passes (const Subject *subject,
                       const char    *name,
                       guint32        seed,
                       GString       *recipe,
                       GError       **error)
{
  g_autoptr (GPtrArray) features = umber_registry_list_features (get_registry ());
  g_autoptr (GRand) random = g_rand_new_with_seed (~seed);
  g_autoptr (GString) passes = g_string_new (seed % 2 ? "\"inline\"" : "");

  for (guint count = 0; count < MAX_SHUFFLED;)
    {
      UmberFeature *feature = features->pdata[g_rand_int (random) % features->len];

      if (umber_feature_get_kind (feature) == UMBER_FEATURE_PASS && !is_own_feature (feature))
        {
          g_string_append_printf (passes, "%s\"%s\"", passes->len > 0 ? ", " : "",
                                  umber_feature_get_name (feature));
          count++;
        }
    }

  /* One pass may well refuse what another has lowered. */
  if (!check_passes (subject, passes->str, recipe, error) && (*error)->domain == TRIAL_ERROR &&
      (*error)->code == TRIAL_ERROR_REFUSED)
    (*error)->code = TRIAL_ERROR_INCONCLUSIVE;
  return *error == NULL;
}

gboolean
check_pipeline (const Subject *subject,
                const char    *name,
                guint32        seed,
                GString       *recipe,
                GError       **error)
{
  g_string_printf (recipe, "{\"extends\": \"%s\"}", name);
  return check_values (subject, subject, recipe->str, error);
}

/* Every other program is optimized first. */
gboolean
check_executor (const Subject *subject,
                const char    *name,
                guint32        seed,
                GString       *recipe,
                GError       **error)
{
  g_autoptr (Subject) exact = convert (subject, "{\"passes\": [\"drop-inexact\"]}", "text", error);

  g_string_printf (recipe, "{%s\"set\": {\"%s.wave-size\": %u}}",
                   seed % 2 ? "\"extends\": \"vulkan\", " : "", name, wave_size);
  return exact != NULL && check_values_on (exact, exact, recipe->str, name, error);
}

/* The same for a GPU, whose waves have one size. Half of the programs are made to spill. */
gboolean
check_gpu (const Subject *subject,
           const char    *name,
           guint32        seed,
           GString       *recipe,
           GError       **error)
{
  g_autoptr (Subject) exact =
    convert (subject, "{\"passes\": [\"drop-inexact-on-gpus\"]}", "text", error);

  g_string_printf (recipe, "{%s\"set\": {\"%s.force-spills\": %s}}",
                   seed % 2 ? "\"extends\": \"vulkan\", " : "", name, seed & 2 ? "true" : "false");
  return exact != NULL && check_values_on (exact, exact, recipe->str, name, error);
}

/* The same for a back end with nothing to set, whose waves are as large as a GPU's. */
gboolean
check_fixed_executor (const Subject *subject,
                      const char    *name,
                      guint32        seed,
                      GString       *recipe,
                      GError       **error)
{
  g_autoptr (Subject) exact = convert (subject, "{\"passes\": [\"drop-inexact\"]}", "text", error);

  g_string_assign (recipe, seed % 2 ? "{\"extends\": \"vulkan\"}" : "{}");
  return exact != NULL && check_values_on (exact, exact, recipe->str, name, error);
}

/* Text that lost something would be the same on both sides, so the values are compared too. Every
 * third program is optimized and lowered first, for the IR that only passes make. */
gboolean
check_serializer (const Subject *subject,
                  const char    *name,
                  guint32        seed,
                  GString       *recipe,
                  GError       **error)
{
  g_autoptr (Subject) stored = NULL;
  g_autoptr (Subject) text = NULL;

  g_string_assign (recipe, seed % 3 ? "{}"
                                    : "{\"extends\": \"vulkan\", \"passes\": [" PREPARATION
                                      "\"lower-exits\"]}");
  return (stored = convert (subject, recipe->str, name, error)) != NULL &&
         (text = convert (subject, recipe->str, "text", error)) != NULL &&
         check_text (seed % 3 ? subject : text, stored, error) &&
         check_values (subject, stored, "{}", error);
}

static gboolean
validate_spirv (const Subject *spirv,
                const char    *environment,
                GError       **error)
{
  g_autoptr (GBytes) complaint = NULL;
  g_autoptr (GSubprocess) validator = g_subprocess_new (
    G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, error, "spirv-val",
    "--scalar-block-layout", "--target-env", environment, "-", NULL);

  if (validator == NULL ||
      !g_subprocess_communicate (validator, spirv->code, NULL, NULL, &complaint, error))
    return FALSE;

  if (!g_subprocess_get_successful (validator))
    g_set_error (error, TRIAL_ERROR, TRIAL_ERROR_INVALID_SPIRV, "spirv-val says: %.*s",
                 (int) g_bytes_get_size (complaint), (const char *) g_bytes_get_data (complaint, NULL));
  return *error == NULL;
}

/* SPIR-V has no call that is not inlined, and fewer jumps, so the first trip changes the text. */
gboolean
check_spirv (const Subject *subject,
             const char    *name,
             guint32        seed,
             GString       *recipe,
             GError       **error)
{
  static const char *const environments[] = { "vulkan1.1", "vulkan1.2", "vulkan1.3" };
  const char *environment = environments[seed % G_N_ELEMENTS (environments)];
  g_autofree char *plain = g_strdup_printf ("{\"set\": {\"spirv.target-env\": \"%s\"}}", environment);
  g_autoptr (Subject) first = NULL;
  g_autoptr (Subject) second = NULL;
  g_autoptr (Subject) third = NULL;

  g_string_printf (recipe, "{\"extends\": \"vulkan\", \"optimize\": %s, "
                           "\"backend\": {\"target-env\": \"%s\"}}",
                   seed % 2 ? "true" : "false", environment);
  if ((first = convert (subject, recipe->str, "spirv", error)) == NULL ||
      !validate_spirv (first, environment, error))
    return FALSE;
  if (g_str_equal (name, "out"))
    return TRUE;

  g_string_append (recipe, ", and read back");
  if (g_str_equal (name, "optimized"))
    return check_values (subject, first, "{\"extends\": \"vulkan\"}", error);
  if (g_str_equal (name, "values"))
    return check_values (subject, first, "{}", error);

  g_string_append (recipe, " twice");
  return (second = convert (first, plain, "spirv", error)) != NULL &&
         validate_spirv (second, environment, error) && check_values (subject, second, "{}", error) &&
         (third = convert (second, plain, "spirv", error)) != NULL &&
         check_text (second, third, error);
}
