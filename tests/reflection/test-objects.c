/* Reflection as objects: what they say, what a back end adds, and the way back from JSON. */

#include <umber-plugin.h>

#include "reflect.h"

#define AS_TEXT "{\"backend\": \"text\"}"
#define NAME(part) umber_reflected_get_name (UMBER_REFLECTED (part))
#define TARGET_NAME(part) umber_reflected_get_target_name (UMBER_REFLECTED (part))

static const char module_text[] =
  "block $Scene {\n"
  "  view: f32x3x4 [offset: 0, matrix-stride: 16, row-major]\n"
  "  weights: array<f32x2, 2, stride: 16> [offset: 48]\n"
  "}\n"
  "block $Data {\n"
  "  items: array<u32, stride: 4> [offset: 0]\n"
  "}\n"
  "@scene: ptr<uniform, $Scene> = variable [set: 4000000000, binding: 2]\n"
  "@data: ptr<storage, $Data> = variable [set: 0, binding: 0, read-only]\n"
  "@push: ptr<push-constant, $Scene> = variable\n"
  "@photo: ptr<resource, image<cube, f32, arrayed>> = variable [set: 0, binding: 1]\n"
  "@linear: ptr<resource, sampler> = variable [set: 0, binding: 4]\n"
  "@id: ptr<input, u32> = variable [location: 3, interpolation: flat, semantic: \"ID\"]\n"
  "@depth: ptr<output, f32> = variable [builtin: frag-depth]\n"
  "@width = spec_constant 8u [spec-id: 5]\n"
  "func @shade () {\n  %0 = load @linear\n  store @depth, 1.0\n  return\n}\n"
  "func @count () {\n  return\n}\n"
  "entry_point @shade, interface: @id, @depth [name: \"shade\", stage: fragment]\n"
  "entry_point @count, size_x: @width, size_y: 2u, size_z: 1u [name: \"count\", stage: compute]\n";

static void
assert_fact (GVariant   *owned,
             const char *expected)
{
  g_autoptr (GVariant) fact = owned;
  g_autofree char *text = fact != NULL ? g_variant_print (fact, FALSE) : NULL;

  g_assert_cmpstr (text, ==, expected);
}

static void
check_entry_points (UmberReflection *reflection)
{
  UmberEntryPoint *shade = umber_reflection_get_entry_points (reflection)->pdata[0];
  UmberEntryPoint *count = umber_reflection_find_entry_point (reflection, "count");
  UmberVarying *id = umber_entry_point_get_inputs (shade)->pdata[0];
  UmberVarying *depth = umber_entry_point_get_outputs (shade)->pdata[0];
  UmberSpecConstant *width = umber_reflection_get_specialization_constants (reflection)->pdata[0];

  g_assert_cmpint (umber_entry_point_get_stage (shade), ==, UMBER_STAGE_FRAGMENT);
  g_assert_cmpuint (umber_entry_point_get_workgroup_size (shade, 0), ==, 0);
  g_assert_cmpuint (umber_entry_point_get_workgroup_size (count, 0), ==, 8);
  g_assert_cmpuint (umber_entry_point_get_workgroup_size (count, 1), ==, 2);
  g_assert_cmpuint (umber_entry_point_get_workgroup_size (count, 3), ==, 0);

  g_assert_cmpint (umber_varying_get_location (id), ==, 3);
  g_assert_cmpstr (umber_varying_get_semantic (id), ==, "ID");
  g_assert_false (umber_varying_get_used (id));
  assert_fact (umber_reflected_get_fact (UMBER_REFLECTED (id), "interpolation"), "[<'flat'>]");
  g_assert_cmpint (umber_varying_get_location (depth), ==, -1);
  g_assert_cmpstr (umber_varying_get_builtin (depth), ==, "frag-depth");
  g_assert_true (umber_varying_get_used (depth));

  g_assert_cmpint (umber_spec_constant_get_spec_id (width), ==, 5);
  assert_fact (umber_reflected_get_fact (UMBER_REFLECTED (width), "default"), "8");
}

static void
check_resources (UmberReflection *reflection)
{
  UmberResource *scene = umber_reflection_find_resource (reflection, "scene");
  UmberResource *data = umber_reflection_find_resource (reflection, "data");
  UmberResource *push = umber_reflection_find_resource (reflection, "push");
  UmberField *view = umber_data_type_find_member (umber_resource_get_data_type (scene), "view");
  UmberField *weights = umber_data_type_get_members (umber_resource_get_data_type (scene))->pdata[1];
  UmberField *items = umber_data_type_find_member (umber_resource_get_data_type (data), "items");
  UmberDataType *array = umber_field_get_data_type (weights);

  g_assert_cmpuint (umber_reflection_get_resources (reflection)->len, ==, 5);
  g_assert_null (umber_reflection_find_resource (reflection, "id"));
  g_assert_cmpint (umber_resource_get_set (scene), ==, 4000000000);
  g_assert_cmpint (umber_resource_get_binding (scene), ==, 2);
  g_assert_false (umber_resource_get_used (scene));
  g_assert_true (umber_resource_get_used (umber_reflection_find_resource (reflection, "linear")));
  g_assert_true (umber_resource_get_read_only (data));
  g_assert_cmpint (umber_resource_get_kind (push), ==, UMBER_RESOURCE_PUSH_CONSTANTS);
  g_assert_cmpint (umber_resource_get_binding (push), ==, -1);

  g_assert_true (umber_field_get_row_major (view));
  g_assert_cmpuint (umber_field_get_matrix_stride (view), ==, 16);
  g_assert_cmpuint (umber_data_type_get_columns (umber_field_get_data_type (view)), ==, 4);
  g_assert_cmpuint (umber_data_type_get_rows (umber_field_get_data_type (view)), ==, 3);
  g_assert_cmpuint (umber_field_get_offset (weights), ==, 48);
  g_assert_cmpint (umber_data_type_get_length (array), ==, 2);
  g_assert_cmpuint (umber_data_type_get_stride (array), ==, 16);
  g_assert_cmpuint (umber_data_type_get_lanes (umber_data_type_get_element (array)), ==, 2);
  g_assert_cmpint (umber_data_type_get_base (umber_data_type_get_element (array)), ==,
                   UMBER_BASE_F32);
  g_assert_cmpint (umber_data_type_get_length (umber_field_get_data_type (items)), ==, -1);
}

static void
test_values (void)
{
  g_autoptr (UmberReflection) reflection = reflect (AS_TEXT, "a.uir", module_text);

  check_entry_points (reflection);
  check_resources (reflection);
  g_assert_cmpuint (umber_reflection_get_combined_samplers (reflection)->len, ==, 0);
}

static void
test_properties (void)
{
  UmberReflection *reflection = reflect (AS_TEXT, "a.uir", module_text);
  g_autoptr (UmberResource) data = g_object_ref (umber_reflection_find_resource (reflection, "data"));
  g_autoptr (UmberDataType) type = NULL;
  g_autofree char *name = NULL;
  UmberResourceKind kind;
  gboolean read_only;
  gint64 binding;

  /* A part outlives the whole. */
  g_object_unref (reflection);
  g_object_get (data, "target-name", &name, "kind", &kind, "binding", &binding, "read-only",
                &read_only, "data-type", &type, NULL);
  g_assert_cmpstr (name, ==, "data");
  g_assert_cmpint (kind, ==, UMBER_RESOURCE_STORAGE_BUFFER);
  g_assert_cmpint (binding, ==, 0);
  g_assert_true (read_only);
  g_assert_cmpstr (NAME (type), ==, "Data");
}

static UmberReflection *
rebuild (UmberReflection *original)
{
  g_autofree char *json = umber_reflection_to_json (original), *again = NULL;
  GError *error = NULL;
  UmberReflection *rebuilt = umber_reflection_new_from_json (json, &error);

  g_assert_no_error (error);
  again = umber_reflection_to_json (rebuilt);
  g_assert_cmpstr (again, ==, json);
  return rebuilt;
}

static void
test_from_json (void)
{
  g_autoptr (UmberReflection) original = reflect (AS_TEXT, "a.uir", module_text);
  g_autoptr (UmberReflection) rebuilt = rebuild (original);

  check_entry_points (rebuilt);
  check_resources (rebuilt);
}

static void
test_extremes_from_json (void)
{
  g_autoptr (GString) source = g_string_new (
    "[[vk::constant_id(0)]] const int64_t least = -9223372036854775807ll - 1;\n"
    "[[vk::constant_id(1)]] const double round = 1e20l;\n"
    "struct S0 { float x; };\n");
  g_autoptr (UmberReflection) original = NULL;
  g_autoptr (UmberReflection) rebuilt = NULL;
  GPtrArray *constants;

  for (guint i = 1; i <= 60; i++)
    g_string_append_printf (source, "struct S%u { S%u inner; };\n", i, i - 1);
  g_string_append (source, "ConstantBuffer<S60> deep;\n"
                           "float4 main() : SV_Target { return float(least) + float(round); }");

  original = reflect (AS_TEXT, "a.frag.hlsl", source->str);
  rebuilt = rebuild (original);
  constants = umber_reflection_get_specialization_constants (rebuilt);
  assert_fact (umber_reflected_get_fact (constants->pdata[0], "default"), "-9223372036854775808");
  assert_fact (umber_reflected_get_fact (constants->pdata[1], "default"), "1e+20");
}

static void
test_bad_json (void)
{
  static const char *const cases[][2] = {
    { "", "reflection: is empty" },
    { "[]", "reflection: $: expected an object, not a list" },
    { "{}", "reflection: $: the key 'entry-points' is missing" },
    { "{\"version\": 2}", "reflection: $.version: this release of Umber reads only version 1" },
    { "{\"entry-points\": [3]}",
      "reflection: $.entry-points[0]: expected an object, not a whole number" },
    { "{\"resources\": [{\"type\": {\"size\": \"4\"}}]}",
      "reflection: $.resources[0].type.size: expected a whole number, not a string" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (umber_reflection_new_from_json (cases[i][0], &error));
      g_assert_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_DATA);
      g_assert_cmpstr (error->message, ==, cases[i][1]);
    }
}

/* A back end that only describes */

G_DECLARE_FINAL_TYPE (TestNamer, test_namer, TEST, NAMER, GObject)

struct _TestNamer
{
  GObject parent_instance;
};

static UmberValue
find_global (UmberModule *module,
             const char  *name)
{
  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    if (umber_value_get_op (module, value) != UMBER_OP_FUNCTION &&
        g_strcmp0 (umber_value_get_name (module, value), name) == 0)
      return value;
  g_assert_not_reached ();
}

static gboolean
test_namer_emit (UmberBackend  *self,
                 UmberContext  *context,
                 GError       **error)
{
  UmberModule *module = umber_context_get_module (context);
  UmberValue scene = find_global (module, "scene"), photo = find_global (module, "photo");
  g_autoptr (GBytes) code = g_bytes_new_static ("code", 4);

  umber_context_set_number_fact (context, UMBER_NONE, "version", 460);
  umber_context_set_text_fact (context, scene, "name", "overruled");
  umber_context_set_text_fact (context, scene, "name", "Scene_1");
  umber_context_set_number_fact (context, scene, "binding", 7);
  umber_context_set_member_name (context, umber_value_describe_type (module, scene)->element, 0,
                                 "view_");
  umber_context_set_text_fact (context, find_global (module, "id"), "name", "v3");
  umber_context_set_fact (context, find_global (module, "count"), "parameters",
                          g_variant_new_parsed ("[{'offset': <8>}]"));
  umber_context_add_combined_sampler (context, "photo_linear", photo,
                                      find_global (module, "linear"), 2);
  umber_context_add_combined_sampler (context, "photo_alone", photo, UMBER_NONE, -1);
  umber_context_set_code (context, code);
  return TRUE;
}

static void
test_namer_interface_init (UmberBackendInterface *interface)
{
  interface->emit = test_namer_emit;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (TestNamer, test_namer, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (UMBER_TYPE_BACKEND, test_namer_interface_init))

static void
test_namer_class_init (TestNamerClass *klass)
{
}

static void
test_namer_init (TestNamer *self)
{
}

static void
check_target (UmberReflection *reflection)
{
  UmberResource *scene = umber_reflection_find_resource (reflection, "scene");
  UmberEntryPoint *shade = umber_reflection_find_entry_point (reflection, "shade");
  UmberEntryPoint *count = umber_reflection_find_entry_point (reflection, "count");
  GPtrArray *members = umber_data_type_get_members (umber_resource_get_data_type (scene));
  GPtrArray *pairs = umber_reflection_get_combined_samplers (reflection);

  assert_fact (umber_reflected_get_target_fact (UMBER_REFLECTED (reflection), "version"), "460");
  assert_fact (umber_reflected_get_target_fact (UMBER_REFLECTED (scene), "binding"), "7");
  assert_fact (umber_reflected_get_target_fact (UMBER_REFLECTED (shade), "parameters"), NULL);
  assert_fact (umber_reflected_get_target_fact (UMBER_REFLECTED (count), "parameters"),
               "[<{'offset': <int64 8>}>]");
  g_assert_cmpstr (NAME (scene), ==, "scene");
  g_assert_cmpstr (TARGET_NAME (scene), ==, "Scene_1");
  g_assert_cmpstr (TARGET_NAME (members->pdata[0]), ==, "view_");
  g_assert_cmpstr (TARGET_NAME (members->pdata[1]), ==, "weights");
  g_assert_cmpstr (TARGET_NAME (umber_entry_point_get_inputs (shade)->pdata[0]), ==, "v3");

  g_assert_cmpuint (pairs->len, ==, 2);
  g_assert_cmpstr (NAME (pairs->pdata[0]), ==, "photo_linear");
  g_assert_cmpint (umber_combined_sampler_get_binding (pairs->pdata[0]), ==, 2);
  g_assert_true (umber_combined_sampler_get_image (pairs->pdata[0]) ==
                 umber_reflection_find_resource (reflection, "photo"));
  g_assert_cmpstr (NAME (umber_combined_sampler_get_sampler (pairs->pdata[0])), ==, "linear");
  g_assert_null (umber_combined_sampler_get_sampler (pairs->pdata[1]));
  g_assert_cmpint (umber_combined_sampler_get_binding (pairs->pdata[1]), ==, -1);
}

static void
test_target (void)
{
  g_autoptr (UmberReflection) original = NULL;
  g_autoptr (UmberReflection) rebuilt = NULL;

  g_assert_true (umber_registry_add_feature (umber_registry_get_default (), "namer", "Names things",
                                             test_namer_get_type (), UMBER_FEATURE_FLAGS_NONE, NULL));
  original = reflect ("{\"backend\": \"namer\"}", "a.uir", module_text);
  rebuilt = rebuild (original);
  check_target (original);
  check_target (rebuilt);
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/reflection/values", test_values);
  g_test_add_func ("/reflection/properties", test_properties);
  g_test_add_func ("/reflection/target", test_target);
  g_test_add_func ("/reflection/json/usual", test_from_json);
  g_test_add_func ("/reflection/json/bad", test_bad_json);
  g_test_add_func ("/reflection/json/extremes", test_extremes_from_json);
  return g_test_run ();
}
