/* GLSL through the library: includes from a resolver, and many threads at once. */

#include <string.h>
#include <umber.h>

#define N_THREADS 8

/* glslang builds the tables of a version when it first meets it. */
static const char *const versions[] = { "100", "120", "300 es", "330" };

static GBytes *
resolve (const char  *path,
         gpointer     user_data,
         GError     **error)
{
  static const char text[] = "uniform highp float gain;\n";

  return g_str_equal (path, "memory/gain.glsl") ? g_bytes_new_static (text, strlen (text)) : NULL;
}

static GBytes *
compile (UmberPipeline *pipeline,
         const char    *version)
{
  g_autofree char *text = g_strdup_printf ("#version %s\n"
                                           "#if __VERSION__ > 1\n"
                                           "#include \"gain.glsl\"\n"
                                           "#endif\n"
                                           "void main() { gl_Position = vec4(gain); }\n",
                                           version);
  g_autoptr (UmberRequest) request = umber_request_new_for_text ("memory/a.vert", text);
  g_autoptr (GError) error = NULL;
  g_autoptr (UmberResult) result = NULL;

  umber_request_set_include_resolver (request, resolve, NULL, NULL);
  result = umber_pipeline_compile (pipeline, request, NULL, &error);
  g_assert_no_error (error);
  g_assert_true (umber_result_get_succeeded (result));
  g_assert_true (g_strv_contains (umber_result_get_dependencies (result), "memory/gain.glsl"));
  return g_bytes_ref (umber_result_get_code (result));
}

static gpointer
compile_often (gpointer pipeline)
{
  GPtrArray *codes = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);

  for (guint i = 0; i < 4 * G_N_ELEMENTS (versions); i++)
    g_ptr_array_add (codes, compile (pipeline, versions[i % G_N_ELEMENTS (versions)]));
  return codes;
}

static void
test_threads_agree (void)
{
  g_autoptr (UmberPipeline) pipeline = umber_pipeline_new_from_json ("{\"extends\": \"vulkan\"}", NULL);
  g_autoptr (GPtrArray) expected = NULL;
  GThread *threads[N_THREADS];
  GPtrArray *codes[N_THREADS];

  for (guint i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new (NULL, compile_often, pipeline);
  for (guint i = 0; i < N_THREADS; i++)
    codes[i] = g_thread_join (threads[i]);

  expected = compile_often (pipeline);
  for (guint i = 0; i < N_THREADS; i++)
    {
      for (guint j = 0; j < expected->len; j++)
        g_assert_true (g_bytes_equal (codes[i]->pdata[j], expected->pdata[j]));
      g_ptr_array_unref (codes[i]);
    }
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/glsl/threads-agree", test_threads_agree);
  return g_test_run ();
}
