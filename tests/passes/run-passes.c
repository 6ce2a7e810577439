/* Runs every .uir file below this folder as a test. A file has three parts:
 *
 *   run: fold, dead-code        the passes, in order
 *   func @f () { … }            the input
 *   --- expect                  the output as it is printed, without its version line
 *
 * A case that must be refused ends in "--- error" and a "LINE: message" for each diagnostic.
 * UMBER_TEST_UPDATE=1 rewrites what follows either heading.
 *
 * After each pass the module must be valid and survive printing and parsing, and its text may have
 * changed only if its revision did. */

#include <umber.h>

#include "fixture.h"

#define VERSION_LINE "version 1\n\n"

static UmberRegistry *registry;

/* The module as the probe, a pass that runs between the others, last saw it. */
static char *last_text;
static guint64 last_revision;

static gboolean
probe (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);
  g_autofree char *text = print (module);
  g_autoptr (UmberModule) reread = NULL;
  g_autofree char *reprinted = NULL;

  assert_valid (module);
  reread = parse (text);
  reprinted = print (reread);
  g_assert_cmpstr (reprinted, ==, text);

  if (last_text != NULL && umber_module_get_revision (module) == last_revision &&
      !g_str_equal (text, last_text))
    g_test_fail_printf ("a pass changed the module, but not its revision");

  g_free (last_text);
  last_text = g_steal_pointer (&text);
  last_revision = umber_module_get_revision (module);
  return TRUE;
}

static const UmberPassInfo probe_pass = { "probe", probe };

static UmberResult *
run_passes (const char *passes,
            const char *path,
            const char *input,
            GError    **error)
{
  g_autoptr (UmberPipelineBuilder) builder = umber_pipeline_builder_new (registry);
  g_autoptr (UmberRequest) request = umber_request_new_for_text (path, input);
  g_autoptr (UmberPipeline) pipeline = NULL;
  g_auto (GStrv) names = g_strsplit (passes, ",", -1);

  umber_pipeline_builder_set_target (builder, "text");
  umber_pipeline_builder_add_pass (builder, probe_pass.name);
  for (char **name = names; *name != NULL; name++)
    {
      umber_pipeline_builder_add_pass (builder, g_strstrip (*name));
      umber_pipeline_builder_add_pass (builder, probe_pass.name);
    }

  g_clear_pointer (&last_text, g_free);
  pipeline = umber_pipeline_builder_build (builder, error);
  return pipeline ? umber_pipeline_compile (pipeline, request, NULL, error) : NULL;
}

static char *
describe_outcome (UmberResult *result)
{
  GListModel *diagnostics = umber_result_get_diagnostics (result);
  GString *outcome = g_string_new (NULL);

  for (guint i = 0; i < g_list_model_get_n_items (diagnostics); i++)
    {
      g_autoptr (UmberDiagnostic) diagnostic = g_list_model_get_item (diagnostics, i);

      g_string_append_printf (outcome, "%u: %s\n", umber_diagnostic_get_line (diagnostic),
                              umber_diagnostic_get_message (diagnostic));
    }

  if (umber_result_get_succeeded (result))
    {
      gsize size, skipped = strlen (VERSION_LINE);
      const char *code = g_bytes_get_data (umber_result_get_code (result), &size);

      g_string_append_len (outcome, code + skipped, (gssize) (size - skipped));
    }

  return g_string_free (outcome, FALSE);
}

static void
test_case (gconstpointer path)
{
  enum { ALL, COMMENTS, PASSES, INPUT, HEADING, EXPECTED };
  g_autoptr (GRegex) layout = g_regex_new ("\\A(.*?)^run:(\\N*)(.*)^--- (expect|error)\\n(.*)",
                                           G_REGEX_MULTILINE | G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autoptr (UmberResult) result = NULL;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) parts = NULL;
  g_autofree char *text = NULL;
  g_autofree char *input = NULL;
  g_autofree char *outcome = NULL;

  if (!g_file_get_contents (path, &text, NULL, NULL) || !g_regex_match (layout, text, 0, &match))
    {
      g_test_fail_printf ("a case needs a line 'run:', and a line '--- expect' or '--- error'");
      return;
    }

  parts = g_match_info_fetch_all (match);
  input = g_strconcat (parts[COMMENTS], parts[INPUT], NULL);
  result = run_passes (parts[PASSES], path, input, &error);
  if (result == NULL)
    {
      g_test_fail_printf ("%s", error->message);
      return;
    }

  outcome = describe_outcome (result);
  if (last_text == NULL ||
      umber_result_get_succeeded (result) != g_str_equal (parts[HEADING], "expect"))
    {
      g_printerr ("%s gives:\n%s", (const char *) path, outcome);
      g_test_fail_printf (last_text ? "its heading is not what happened" : "its input is not valid");
    }
  else if (g_strcmp0 (g_getenv ("UMBER_TEST_UPDATE"), "1") == 0)
    {
      g_autofree char *updated = g_strdup_printf ("%srun:%s%s--- %s\n%s", parts[COMMENTS],
                                                  parts[PASSES], parts[INPUT], parts[HEADING],
                                                  outcome);

      g_assert_true (g_file_set_contents (path, updated, -1, NULL));
    }
  else if (!g_str_equal (outcome, parts[EXPECTED]))
    {
      g_printerr ("%s expects:\n%s\nbut gives:\n%s", (const char *) path, parts[EXPECTED], outcome);
      g_test_fail_printf ("the outcome is not the expected one");
    }
}

static int
compare_names (gconstpointer a,
               gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

/* Returns how many there are. */
static guint
add_cases (const char *folder,
           const char *prefix)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  guint n_cases = 0;

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    g_ptr_array_add (names, g_strdup (name));
  g_ptr_array_sort (names, compare_names);

  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *path = g_build_filename (folder, names->pdata[i], NULL);
      g_autofree char *test = g_strconcat (prefix, "/", names->pdata[i], NULL);

      if (g_str_has_suffix (path, ".uir"))
        g_test_add_data_func_full (test, g_strdup (path), test_case, g_free);
      n_cases += g_str_has_suffix (path, ".uir") ? 1 : add_cases (path, test);
    }

  return n_cases;
}

int
main (int    argc,
      char **argv)
{
  g_autoptr (GError) error = NULL;
  int status;

  g_test_init (&argc, &argv, NULL);

  registry = umber_registry_new ();
  umber_registry_add_feature (registry, probe_pass.name, NULL,
                              umber_pass_register_type (&probe_pass),
                              UMBER_FEATURE_FLAGS_THREAD_SAFE, &error);
  g_assert_no_error (error);

  if (add_cases (CASES, "/passes") == 0)
    g_error ("there are no cases in " CASES);
  status = g_test_run ();

  g_object_unref (registry);
  g_free (last_text);
  return status;
}
