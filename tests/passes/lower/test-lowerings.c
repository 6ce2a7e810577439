/* The pipeline adds the lowerings that a back end needs, and no others. The probe is a back end that
 * turns down the ops that a test names, and writes out those that reach it. */

#include <umber-plugin.h>
#include <umber.h>

static const char shader[] =
  "block $Data {\n"
  "  turn: f32x3x3 [offset: 0, matrix-stride: 16]\n"
  "  point: f32x3 [offset: 48]\n"
  "  list: array<u32, stride: 4> [offset: 64]\n"
  "}\n"
  "@data: ptr<storage, $Data> = variable [set: 0, binding: 0]\n"
  "@photos: ptr<resource, array<image<2d, f32>, 2>> = variable [set: 0, binding: 1]\n"
  "func @main () {\n"
  "  %n = array_length @data\n"
  "  %list = deref_member @data, 2\n"
  "  %first = deref_array %list, 0\n"
  "  %i = atomic add, %first, %n, scope: device, ordering: none\n"
  "  %which = deref_array @photos, %i\n"
  "  %photo = load %which\n"
  "  %levels = image_levels %photo\n"
  "  %words: ptr<device-address, u32x4> = deref_cast u64(4096), 0, 4\n"
  "  %word = deref_array %words, %i\n"
  "  store %word, %levels\n"
  "  %table: ptr<local, array<f32, 2>> = variable array<f32, 2>(1.0, 2.0)\n"
  "  %entry = deref_array %table, %i\n"
  "  %x = load %entry\n"
  "  %turn = deref_member @data, 0\n"
  "  %kept: ptr<local, f32x3x3> = variable\n"
  "  copy %kept, %turn\n"
  "  %m = load %kept\n"
  "  %point = deref_member @data, 1\n"
  "  %v = load %point\n"
  "  %0 = matrix_times_scalar %m, %x\n"
  "  %1 = transpose %0\n"
  "  %2 = inverse %1\n"
  "  %3 = matrix_times_matrix %2, %m\n"
  "  %4 = determinant %3\n"
  "  %5 = matrix_times_vector %3, %v\n"
  "  %6 = vector_times_matrix %5, %m\n"
  "  %7 = vector_times_scalar %6, %4\n"
  "  %8 = cross %7, %v\n"
  "  %9 = normalize %8\n"
  "  %10 = reflect %9, %v\n"
  "  %11 = dot %10, %v\n"
  "  %12 = refract %10, %v, %11\n"
  "  %13 = distance %12, %v\n"
  "  %14 = insert_lane %12, %13, %i\n"
  "  %15 = extract_lane %14, %n\n"
  "  %16 = length %14\n"
  "  %17 = shuffle %14, %v, 4, 1, 0\n"
  "  %18 = flt %17, %v\n"
  "  %19 = any %18\n"
  "  %20 = all %18\n"
  "  %21 = select %19, %15, %16\n"
  "  %22 = select %20, %21, %x\n"
  "  %23 = insert %17, %22, 0\n"
  "  store %point, %23\n"
  "  return\n"
  "}\n"
  "entry_point @main, size_x: 1u, size_y: 1u, size_z: 1u [name: \"main\", stage: compute]\n";

static const char *const lowered_ops[] = {
  "load", "store", "copy", "atomic", "array_length", "deref_member", "deref_array", "deref_cast",
  "matrix_times_scalar", "matrix_times_vector", "vector_times_matrix",
  "matrix_times_matrix", "transpose", "determinant", "inverse", "shuffle", "extract_lane",
  "insert_lane", "any", "all", "vector_times_scalar", "dot", "cross", "length", "distance",
  "normalize", "reflect", "refract", NULL,
};
static const char *const nothing[] = { NULL };

/* The probe */

static const char *const *refused_ops;
static const char *const *named_lowerings;

G_DECLARE_FINAL_TYPE (TestProbe, test_probe, TEST, PROBE, GObject)

struct _TestProbe
{
  GObject parent_instance;
};

static gboolean
test_probe_emit (UmberBackend  *self,
                 UmberContext  *context,
                 GError       **error)
{
  UmberModule *module = umber_context_get_module (context);
  GString *ops = g_string_new (NULL);
  g_autoptr (GBytes) code = NULL;

  UMBER_FOREACH_BELOW (value, module, umber_module_get_root (module))
    g_string_append_printf (ops, "%s ", umber_op_describe (umber_value_get_op (module, value))->name);

  code = g_string_free_to_bytes (ops);
  umber_context_set_code (context, code);
  return TRUE;
}

static gboolean
test_probe_accepts_op (UmberBackend *self,
                       UmberOp       op)
{
  return !g_strv_contains (refused_ops, umber_op_describe (op)->name);
}

static const char *const *
test_probe_get_lowerings (UmberBackend *self)
{
  return named_lowerings;
}

static void
backend_iface_init (UmberBackendInterface *iface)
{
  iface->emit = test_probe_emit;
  iface->accepts_op = test_probe_accepts_op;
  iface->get_lowerings = test_probe_get_lowerings;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (TestProbe, test_probe, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_BACKEND, backend_iface_init))

static void
test_probe_class_init (TestProbeClass *klass)
{
}

static void
test_probe_init (TestProbe *self)
{
}

/* The tests */

static GBytes *
compile (const char *json)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (UmberPipeline) pipeline = umber_pipeline_new_from_json (json, &error);
  g_autoptr (UmberRequest) request = umber_request_new_for_text ("a.uir", shader);
  g_autoptr (UmberResult) result = NULL;

  g_assert_no_error (error);
  result = umber_pipeline_compile (pipeline, request, NULL, &error);
  g_assert_no_error (error);
  if (!umber_result_get_succeeded (result))
    g_error ("%s", umber_diagnostic_format (g_list_model_get_item (umber_result_get_diagnostics (result), 0)));
  return g_bytes_ref (umber_result_get_code (result));
}

/* The names of the ops that reach the probe. */
static GStrv
probe (const char *const *refused,
       const char *const *named,
       const char        *settings)
{
  g_autofree char *json = g_strdup_printf ("{\"backend\": \"probe\", \"set\": {%s}}", settings);
  g_autoptr (GBytes) code = NULL;
  g_autofree char *text = NULL;

  refused_ops = refused;
  named_lowerings = named;
  code = compile (json);
  text = g_strndup (g_bytes_get_data (code, NULL), g_bytes_get_size (code));
  return g_strsplit (text, " ", -1);
}

static guint
count (GStrv       ops,
       const char *name)
{
  guint n = 0;

  for (; *ops != NULL; ops++)
    n += g_str_equal (*ops, name);
  return n;
}

/* The plugin registers this class when it is opened. */
static gboolean
is_plugin_open (void)
{
  return g_type_from_name ("UmberLowerIndirectLocals") != G_TYPE_INVALID;
}

static void
test_closed_until_needed (void)
{
  if (!g_test_subprocess ())
    {
      g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
      g_test_trap_assert_passed ();
      return;
    }

  g_bytes_unref (compile ("{\"backend\": \"spirv\"}"));
  g_strfreev (probe (nothing, nothing, ""));
  g_assert_false (is_plugin_open ());

  g_strfreev (probe ((const char *[]) { "dot", NULL }, nothing, ""));
  g_assert_true (is_plugin_open ());
}

/* A copy would keep its derefs. */
static void
test_each_op_alone (void)
{
  g_auto (GStrv) before = probe (nothing, nothing, "");

  for (const char *const *op = lowered_ops; *op != NULL; op++)
    {
      g_auto (GStrv) after = probe ((const char *[]) { *op, "copy", NULL }, nothing, "");

      g_assert_cmpuint (count (before, *op), >, 0);
      g_assert_cmpuint (count (after, *op), ==, 0);
    }
}

static void
test_only_what_is_refused (void)
{
  g_auto (GStrv) ops = probe ((const char *[]) { "atomic", NULL }, nothing, "");
  g_auto (GStrv) lengths = probe ((const char *[]) { "array_length", NULL }, nothing, "");

  g_assert_cmpuint (count (lengths, "load"), ==, 3);
  g_assert_cmpuint (count (ops, "atomic_at_offset"), ==, 1);
  g_assert_cmpuint (count (ops, "load"), ==, 4);
  g_assert_cmpuint (count (ops, "transpose"), ==, 1);
  g_assert_cmpuint (count (ops, "dot"), ==, 1);
}

static void
test_all_ops_at_once (void)
{
  g_auto (GStrv) ops = probe (lowered_ops, nothing, "");

  for (const char *const *op = lowered_ops; *op != NULL; op++)
    g_assert_cmpuint (count (ops, *op), ==, 0);
  g_assert_cmpuint (count (ops, "resource_at_index"), ==, 1);
  g_assert_cmpuint (count (ops, "store_at_address"), ==, 1);
}

/* Selects can come only before offsets, so `lower-derefs` must wait for its turn. */
static void
test_named_order (void)
{
  static const char *const named[] = { "lower-indirect-locals", "lower-derefs", NULL };
  g_auto (GStrv) ops = probe ((const char *[]) { "load", "atomic", "copy", NULL }, named, "");

  g_assert_cmpuint (count (ops, "select"), ==, 4);
}

/* The table has two elements, and the shader has two selects of its own. */
static void
test_budget (void)
{
  static const char *const named[] = { "lower-indirect-locals", NULL };
  g_auto (GStrv) within = probe (nothing, named, "\"lower-indirect-locals.max-selects\": 2");
  g_auto (GStrv) beyond = probe (nothing, named, "\"lower-indirect-locals.max-selects\": 1");

  g_assert_cmpuint (count (within, "select"), ==, 4);
  g_assert_cmpuint (count (beyond, "select"), ==, 2);
}

int
main (int    argc,
      char **argv)
{
  g_autoptr (GError) error = NULL;

  g_setenv ("UMBER_DEBUG", "validate", TRUE);
  g_test_init (&argc, &argv, NULL);
  umber_registry_add_feature (umber_registry_get_default (), "probe", NULL, test_probe_get_type (),
                              UMBER_FEATURE_FLAGS_THREAD_SAFE, &error);
  g_assert_no_error (error);

  g_test_add_func ("/lowerings/closed-until-needed", test_closed_until_needed);
  g_test_add_func ("/lowerings/each-op-alone", test_each_op_alone);
  g_test_add_func ("/lowerings/only-what-is-refused", test_only_what_is_refused);
  g_test_add_func ("/lowerings/all-ops-at-once", test_all_ops_at_once);
  g_test_add_func ("/lowerings/named-order", test_named_order);
  g_test_add_func ("/lowerings/budget", test_budget);
  return g_test_run ();
}
