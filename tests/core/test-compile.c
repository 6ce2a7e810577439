/* The course of a compile: lowering for a back end, failures, threads and cancellation. */

#include "support.h"

static void
test_lowerings_are_added (void)
{
  g_autoptr (UmberPipeline) pipeline = make_pipeline ("{'backend': 'probe'}");
  g_autoptr (UmberResult) result = compile_text (
    pipeline, "func @f (%x: f32) -> f32 {\n %0 = fsat %x\n return %0\n}\n");

  assert_code (result, "fabs");
  assert_messages (umber_result_get_diagnostics (result), "lower-fsat lower-step last");
  g_assert_cmpuint (umber_result_get_n_diagnostics (result), ==, 3);
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "func @f (%x: f32) {\n %0 = fdiv %x, %x\n %1 = fdiv %0, %x\n return\n}\n",
      "a.uir:2:*: error: the target 'probe' does not support the op 'fdiv'\n %0 = fdiv %x, %x\n*" },
    { "func @f (%x: f32x2) {\n\n %0: f64x2 = float_to_float %x\n return\n}\n",
      "a.uir:3:*: error: the target 'probe' does not support the type 'f64'\n*" },
    { "@x: ptr<private, f32> = variable [spirv: \"Coherent\"]\n"
      "func @f () {\n store @x, 1.0\n store @x, 2.0\n return\n}\n",
      "a.uir:1:*: error: the target 'probe' does not support what SPIR-V says with 'Coherent'\n*" },
  };
  g_autoptr (UmberPipeline) pipeline = make_pipeline ("{'backend': 'probe'}");

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (UmberResult) result = compile_text (pipeline, cases[i][0]);
      GListModel *diagnostics = umber_result_get_diagnostics (result);
      g_autoptr (UmberDiagnostic) refusal = g_list_model_get_item (diagnostics, 1);
      g_autofree char *text = umber_diagnostic_format (refusal);

      g_assert_false (umber_result_get_succeeded (result));
      g_assert_cmpuint (g_list_model_get_n_items (diagnostics), ==, 2);
      if (!g_pattern_match_simple (cases[i][1], text))
        g_assert_cmpstr (text, ==, cases[i][1]);
    }
}

/* Neither the op nor a lowering's note comes with it. */
static void
test_stage_is_refused_first (void)
{
  g_autoptr (UmberPipeline) pipeline = make_pipeline ("{'backend': 'probe'}");
  g_autoptr (UmberResult) result =
    compile_text (pipeline, "@x: ptr<private, f32> = variable\n"
                            "func @f () {\n %0 = load @x\n %1 = fdiv %0, %0\n return\n}\n"
                            "entry_point @f [name: \"main\", stage: vertex]\n");
  g_autofree char *text = umber_diagnostic_format (umber_result_get_diagnostic (result, 0));

  g_assert_false (umber_result_get_succeeded (result));
  g_assert_cmpuint (umber_result_get_n_diagnostics (result), ==, 1);
  g_assert_true (g_pattern_match_simple (
    "a.uir:7:*: error: the target 'probe' does not support the stage 'vertex'\n*", text));
}

static void
test_specializations_must_be_taken (void)
{
  g_autoptr (UmberPipeline) pipeline = make_pipeline ("{'backend': 'text'}");
  g_autoptr (UmberRequest) request = umber_request_new_for_text ("a.uir", "");
  g_autoptr (UmberResult) result = NULL;

  umber_request_add_specialization (request, "7", "true");
  g_assert_cmpstrv (umber_request_get_specializations (request),
                    ((const char *[]) { "7=true", NULL }));
  result = umber_pipeline_compile (pipeline, request, NULL, NULL);
  g_assert_false (umber_result_get_succeeded (result));
  assert_messages (umber_result_get_diagnostics (result),
                   "values are given for specialization constants, but no pass of the pipeline "
                   "takes them");
}

/* The probe's front end hands what follows its first line to HLSL's. */
static void
test_first_word_picks_a_front_end (void)
{
  static const char *const cases[][3] = {
    { "a.frag", "%probe\nfloat4 main () : SV_Target { return 1; }", "probed" },
    { "a.frag", "/* c */ % probe\nfloat4 main () : SV_Target { return 1; }", "probed" },
    { "a.frag", "// %probe\nfloat4 main () : SV_Target { return 1; }", "" },
    { "a.frag", "%probe\nfloat4 main () : SV_Target { return x; }", "probed unknown name 'x'" },
  };
  g_autoptr (UmberPipeline) pipeline = make_pipeline ("{'backend': 'text'}");

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (UmberRequest) request = umber_request_new_for_text (cases[i][0], cases[i][1]);
      g_autoptr (UmberResult) result = umber_pipeline_compile (pipeline, request, NULL, NULL);

      assert_messages (umber_result_get_diagnostics (result), cases[i][2]);
      g_assert_cmpint (umber_result_get_succeeded (result), ==, !strstr (cases[i][2], "'x'"));
    }
}

static void
test_unused_global_is_not_refused (void)
{
  g_autoptr (UmberPipeline) pipeline = make_pipeline ("{'backend': 'probe'}");
  g_autoptr (UmberResult) result = compile_text (pipeline, "@d: ptr<private, f64> = variable\n");

  assert_code (result, "");
}

static void
test_stored_ir_is_validated (void)
{
  g_autoptr (UmberPipeline) pipeline = make_pipeline ("{'backend': 'probe'}");
  g_autoptr (UmberResult) result = compile_text (pipeline,
                                                 "func @f (%x: i32) -> f32 {\n\n return %x\n}\n");
  GListModel *diagnostics = umber_result_get_diagnostics (result);
  g_autoptr (UmberDiagnostic) fault = g_list_model_get_item (diagnostics, 0);

  g_assert_false (umber_result_get_succeeded (result));
  g_assert_cmpint (umber_diagnostic_get_severity (fault), ==, UMBER_SEVERITY_ERROR);
  g_assert_cmpuint (umber_diagnostic_get_line (fault), ==, 3);
}

static GError *
compile_for_error (const char *pass,
                   const char *name)
{
  g_autofree char *json = g_strdup_printf ("{'backend': 'probe', 'passes': ['%s']}", pass);
  g_autoptr (UmberPipeline) pipeline = make_pipeline (json);
  g_autoptr (UmberRequest) request = umber_request_new_for_text (name, NEGATIONS);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  GError *error = NULL;

  g_assert_null (umber_pipeline_compile (pipeline, request, cancellable, &error));
  return error;
}

static void
test_faults_are_errors (void)
{
  g_autoptr (GError) mute = compile_for_error ("mute", "a.uir");
  g_autoptr (GError) broken = compile_for_error ("vandal", "a.uir");
  g_autoptr (GError) stopped = compile_for_error ("cancel", "a.uir");
  g_autoptr (GError) unread = compile_for_error ("idle", "a.probe");

  g_assert_error (mute, UMBER_ERROR, UMBER_ERROR_PLUGIN);
  g_assert_cmpstr (mute->message, ==, "the pass 'mute' failed without saying why");
  g_assert_error (broken, UMBER_ERROR, UMBER_ERROR_INVALID_IR);
  g_assert_true (g_str_has_prefix (broken->message, "the pass 'vandal' left invalid IR: "));
  g_assert_error (stopped, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_error (unread, UMBER_ERROR, UMBER_ERROR_NOT_FOUND);
}

static gpointer
compile_often (gpointer pipeline)
{
  for (guint i = 0; i < 200; i++)
    {
      g_autoptr (UmberResult) result = compile_text (pipeline, NEGATIONS);

      assert_code (result, "bias=2 fneg");
    }

  return NULL;
}

static void
test_threads_share_a_pipeline (void)
{
  g_autoptr (UmberPipeline) pipeline = make_pipeline (
    "{'backend': {'name': 'probe', 'bias': 2}, 'passes': ['peel']}");
  GThread *threads[8];

  for (guint i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new (NULL, compile_often, pipeline);
  for (guint i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
}

static void
store_result (GObject      *source,
              GAsyncResult *result,
              gpointer      place)
{
  *(GAsyncResult **) place = g_object_ref (result);
}

static UmberResult *
compile_async (UmberPipeline  *pipeline,
               GCancellable   *cancellable,
               GError        **error)
{
  g_autoptr (UmberRequest) request = umber_request_new_for_text ("a.uir", NEGATIONS);
  g_autoptr (GAsyncResult) done = NULL;

  umber_pipeline_compile_async (pipeline, request, cancellable, store_result, &done);
  umber_request_set_profile (request, "too late to matter");
  while (done == NULL)
    g_main_context_iteration (NULL, TRUE);
  return umber_pipeline_compile_finish (pipeline, done, error);
}

static void
test_async (void)
{
  g_autoptr (UmberPipeline) pipeline = make_pipeline ("{'backend': 'probe'}");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (UmberResult) result = compile_async (pipeline, cancellable, NULL);
  g_autoptr (GError) error = NULL;

  assert_code (result, "fneg fneg");

  g_cancellable_cancel (cancellable);
  g_assert_null (compile_async (pipeline, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static GThread *main_thread;

static gboolean
tell_thread (UmberContext *context)
{
  umber_context_report_literal (context, UMBER_SEVERITY_NOTE, UMBER_NONE, 0,
                                g_thread_self () == main_thread ? "main" : "worker");
  return TRUE;
}

static void
test_thread_safety_is_honoured (void)
{
  static const UmberPassInfo info = { "tell", .run = tell_thread };
  UmberRegistry *registry = umber_registry_get_default ();
  GType type = umber_pass_register_type (&info);
  g_autoptr (UmberPipeline) pipeline = NULL;
  g_autoptr (UmberResult) later = NULL;
  g_autoptr (UmberResult) now = NULL;

  main_thread = g_thread_self ();
  g_assert_cmpuint (umber_pass_register_type (&info), ==, type);
  umber_registry_add_feature (registry, "shy", NULL, type, UMBER_FEATURE_FLAGS_NONE, NULL);
  umber_registry_add_feature (registry, "bold", NULL, type, UMBER_FEATURE_FLAGS_THREAD_SAFE, NULL);
  pipeline = make_pipeline ("{'backend': 'text', 'passes': ['shy', 'bold']}");

  later = compile_async (pipeline, NULL, NULL);
  assert_messages (umber_result_get_diagnostics (later), "main worker");
  now = compile_text (pipeline, NEGATIONS);
  assert_messages (umber_result_get_diagnostics (now), "main main");
}

int
main (int    argc,
      char **argv)
{
  g_setenv ("UMBER_DEBUG", "validate", TRUE);
  init_tests (&argc, &argv);
  g_test_add_func ("/compile/lowerings-are-added", test_lowerings_are_added);
  g_test_add_func ("/compile/refusals", test_refusals);
  g_test_add_func ("/compile/stage-is-refused-first", test_stage_is_refused_first);
  g_test_add_func ("/compile/specializations-must-be-taken", test_specializations_must_be_taken);
  g_test_add_func ("/compile/first-word-picks-a-front-end", test_first_word_picks_a_front_end);
  g_test_add_func ("/compile/unused-global-is-not-refused", test_unused_global_is_not_refused);
  g_test_add_func ("/compile/stored-ir-is-validated", test_stored_ir_is_validated);
  g_test_add_func ("/compile/faults-are-errors", test_faults_are_errors);
  g_test_add_func ("/compile/threads-share-a-pipeline", test_threads_share_a_pipeline);
  g_test_add_func ("/compile/async", test_async);
  g_test_add_func ("/compile/thread-safety-is-honoured", test_thread_safety_is_honoured);
  return g_test_run ();
}
