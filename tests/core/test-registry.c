/* Finding plugins, opening them late, and surviving broken ones. */

#include <dlfcn.h>

#include "support.h"

static gboolean
is_probe_open (void)
{
  return dlopen (TEST_PLUGIN_DIR "/probe.so", RTLD_LAZY | RTLD_NOLOAD) != NULL;
}

/* This runs first. */
static void
test_plugins_open_on_demand (void)
{
  UmberFeature *probe = umber_registry_find_for_file (umber_registry_get_default (),
                                                      UMBER_FEATURE_BACKEND, "dir.uir/a.PROBE");
  g_autoptr (UmberPipelineBuilder) builder = umber_pipeline_builder_new (NULL);
  g_autofree char *json = requote (
    "{'backend': {'name': 'probe', 'bias': 1}, 'passes': [{'when-optimizing': ['peel']}]}");
  g_autoptr (UmberPipeline) pipeline = NULL;
  g_autoptr (GPtrArray) options = NULL;
  g_autoptr (GPtrArray) no_options = umber_feature_list_options (
    umber_registry_lookup (umber_registry_get_default (), UMBER_FEATURE_FRONTEND, "probe"), NULL);

  g_assert_cmpstr (umber_feature_get_summary (probe), ==, "List options and ops");
  g_assert_cmpstr (umber_feature_get_plugin_name (probe), ==, "probe");

  umber_pipeline_builder_load_json (builder, json, NULL);
  umber_pipeline_builder_set_target (builder, "text");
  umber_pipeline_builder_set_optimize (builder, FALSE);
  pipeline = umber_pipeline_builder_build (builder, NULL);
  g_assert_cmpstr (umber_feature_get_name (umber_pipeline_get_target (pipeline)), ==, "text");
  g_assert_cmpuint (no_options->len, ==, 0);
  g_assert_false (is_probe_open ());

  options = umber_feature_list_options (probe, NULL);
  g_assert_cmpuint (options->len, ==, 7);
  g_assert_true (is_probe_open ());
}

static void
assert_pass_fails (UmberRegistry *registry,
                   const char    *pass,
                   const char    *pattern)
{
  g_autoptr (UmberPipelineBuilder) builder = umber_pipeline_builder_new (registry);
  g_autoptr (GError) error = NULL;

  umber_pipeline_builder_set_target (builder, "text");
  umber_pipeline_builder_add_pass (builder, pass);
  g_assert_null (umber_pipeline_builder_build (builder, &error));
  if (!g_pattern_match_simple (pattern, error->message))
    g_assert_cmpstr (error->message, ==, pattern);
}

static void
test_broken_plugins (void)
{
  g_autoptr (UmberRegistry) registry = umber_registry_new ();
  g_autofree char *absent = requote (
    "{'name': 'absent', 'features': [{'name': 'a', 'kind': 'pass'}]}");
  g_autofree char *typo = requote ("{'name': 'typo', 'features': [{'name': 'b', 'kind': 'pas'}]}");
  g_auto (GStrv) problems = NULL;

  assert_pass_fails (NULL, "phantom", "the plugin 'probe' has no UmberPass called 'phantom'*");
  assert_pass_fails (NULL, "foresee", "the plugin 'future' was built for ABI version 2*");
  assert_pass_fails (registry, "peel", "unknown pass 'peel'*");

  enter_scratch_folder ();
  write_file ("plugins/absent.json", absent);
  write_file ("plugins/typo.json", typo);
  umber_registry_add_plugin_dir (registry, "plugins");

  problems = umber_registry_list_problems (registry);
  g_assert_cmpuint (g_strv_length (problems), ==, 1);
  assert_pass_fails (registry, "a", "cannot load the plugin 'absent': *absent.so*");
  assert_pass_fails (registry, "b", "*typo.json: $.features[0].kind: *did you mean 'pass'?*");
}

static gboolean
run_impostor (UmberContext *context)
{
  umber_context_report_literal (context, UMBER_SEVERITY_NOTE, UMBER_NONE, 0, "impostor");
  return TRUE;
}

static void
test_later_features_hide_earlier (void)
{
  static const UmberPassInfo info = { "idle", .run = run_impostor };
  UmberRegistry *registry = umber_registry_get_default ();
  g_autoptr (UmberPipeline) before = make_pipeline ("{'backend': 'text', 'passes': ['idle']}");
  g_autoptr (UmberPipeline) after = NULL;
  g_autoptr (UmberResult) old_result = NULL;
  g_autoptr (UmberResult) new_result = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_true (umber_registry_add_feature (registry, "idle", NULL,
                                             umber_pass_register_type (&info), 0, NULL));
  after = make_pipeline ("{'backend': 'text', 'passes': ['idle']}");
  old_result = compile_text (before, "");
  new_result = compile_text (after, "");
  assert_messages (umber_result_get_diagnostics (old_result), "idle");
  assert_messages (umber_result_get_diagnostics (new_result), "impostor");

  g_assert_false (umber_registry_add_feature (registry, "plain", NULL, G_TYPE_OBJECT, 0, &error));
  g_assert_error (error, UMBER_ERROR, UMBER_ERROR_PLUGIN);
}

/* Manifests and modules are written apart, and must agree. */
static void
test_bundled_features_load (void)
{
  g_autoptr (UmberRegistry) registry = umber_registry_new ();
  g_autoptr (GPtrArray) features = umber_registry_list_features (registry);
  g_auto (GStrv) problems = umber_registry_list_problems (registry);

  g_assert_cmpstr (problems[0], ==, NULL);
  g_assert_cmpuint (features->len, >, 0);
  for (guint i = 0; i < features->len; i++)
    {
      GError *error = NULL;
      g_autoptr (GPtrArray) options = umber_feature_list_options (features->pdata[i], &error);

      g_assert_no_error (error);
      g_assert_cmpstr (umber_feature_get_summary (features->pdata[i]), !=, "");
    }
}

static void
test_lookup (void)
{
  UmberRegistry *registry = umber_registry_get_default ();
  UmberFeature *peel = umber_registry_lookup (registry, UMBER_FEATURE_PASS, "peel");

  g_assert_cmpstr (umber_feature_get_summary (peel), ==, "Remove one negation");
  g_assert_null (umber_registry_lookup (registry, UMBER_FEATURE_BACKEND, "peel"));
}

static void
test_version (void)
{
  const int major = UMBER_MAJOR_VERSION, minor = UMBER_MINOR_VERSION, micro = UMBER_MICRO_VERSION;
  g_autofree char *version = g_strdup_printf ("%d.%d.%d", major, minor, micro);

  g_assert_cmpstr (umber_get_version (), ==, version);
  g_assert_true (umber_check_version (major, minor, micro));
  g_assert_true (umber_check_version (major - 1, minor + 1, micro + 1));
  g_assert_false (umber_check_version (major, minor, micro + 1));
  g_assert_false (umber_check_version (major, minor + 1, 0));
  g_assert_false (umber_check_version (major + 1, 0, 0));
}

int
main (int    argc,
      char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/registry/plugins-open-on-demand", test_plugins_open_on_demand);
  g_test_add_func ("/registry/broken-plugins", test_broken_plugins);
  g_test_add_func ("/registry/later-features-hide-earlier", test_later_features_hide_earlier);
  g_test_add_func ("/registry/bundled-features-load", test_bundled_features_load);
  g_test_add_func ("/registry/lookup", test_lookup);
  g_test_add_func ("/registry/version", test_version);
  return g_test_run ();
}
