/* What must hold of every outcome, whatever the input. */

#include "fuzz.h"

#include <spirv-tools/libspirv.h>

/* Most changes to an input leave its code as it was. */
#define N_REMEMBERED 65536

static gboolean
judge_diagnostic (UmberDiagnostic *diagnostic)
{
  g_autofree char *formatted = umber_diagnostic_format (diagnostic);

  if (!g_utf8_validate (formatted, -1, NULL))
    fuzz_fail ("a diagnostic is not UTF-8: %s", umber_diagnostic_get_message (diagnostic));
  return umber_diagnostic_get_severity (diagnostic) == UMBER_SEVERITY_ERROR;
}

void
fuzz_judge_result (UmberResult  *result,
                   const GError *error)
{
  gboolean has_error = FALSE;

  /* The validator's findings come this way. */
  if (result == NULL && !g_error_matches (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST))
    fuzz_fail ("%s", error->message);
  if (result == NULL)
    return;

  for (guint i = 0; i < umber_result_get_n_diagnostics (result); i++)
    has_error |= judge_diagnostic (umber_result_get_diagnostic (result, i));
  if (has_error == umber_result_get_succeeded (result))
    fuzz_fail ("a compile must give either code or an error");
}

void
fuzz_judge_reflection (UmberResult *result)
{
  g_autofree char *json = umber_reflection_to_json (umber_result_get_reflection (result));
  g_autoptr (GError) error = NULL;
  g_autoptr (UmberReflection) again = umber_reflection_new_from_json (json, &error);

  if (again == NULL)
    fuzz_fail ("reflection does not read back: %s", error->message);
}

/* What spirv-val has against @code, or NULL. */
static char *
validate (GBytes     *code,
          const char *environment)
{
  spv_validator_options options = spvValidatorOptionsCreate ();
  spv_const_binary_t binary = { g_bytes_get_data (code, NULL), g_bytes_get_size (code) / 4 };
  spv_diagnostic diagnostic = NULL;
  spv_target_env parsed = SPV_ENV_VULKAN_1_3;
  spv_context context;
  char *fault = NULL;

  spvParseTargetEnv (environment, &parsed);
  context = spvContextCreate (parsed);

  /* Which layouts its device has is for the application to know. */
  spvValidatorOptionsSetScalarBlockLayout (options, true);
  spvValidatorOptionsSetAllowOffsetTextureOperand (options, true);
  if (spvValidateWithOptions (context, options, &binary, &diagnostic) != SPV_SUCCESS)
    fault = g_strdup (diagnostic != NULL ? diagnostic->error : "it does not say why");

  spvDiagnosticDestroy (diagnostic);
  spvContextDestroy (context);
  spvValidatorOptionsDestroy (options);
  return fault;
}

static const char *
name_environment (const char *target_env,
                  gboolean    follows_source)
{
  if (g_str_equal (target_env, "auto"))
    return follows_source ? "vulkan1.3" : "vulkan1.2";
  if (g_str_equal (target_env, "vulkan1.1spirv1.4"))
    return "vulkan1.1spv1.4";
  return g_str_equal (target_env, "universal1.5") ? "spv1.5" : target_env;
}

void
fuzz_judge_spirv (GBytes     *code,
                  const char *target_env,
                  GBytes     *source)
{
  static guint valid[N_REMEMBERED];
  const char *environment = name_environment (target_env, source != NULL);
  guint hash = g_bytes_hash (code) ^ g_str_hash (environment);
  g_autofree char *fault = NULL;
  g_autofree char *earlier_fault = NULL;

  if (valid[hash % N_REMEMBERED] == hash)
    return;

  if ((fault = validate (code, environment)) == NULL)
    valid[hash % N_REMEMBERED] = hash;
  else if (source == NULL || (earlier_fault = validate (source, environment)) == NULL)
    fuzz_fail ("spirv-val: %s", fault);
}
