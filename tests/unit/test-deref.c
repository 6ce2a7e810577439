/* A deref knows its kind, and takes its type and mode from its parent. */

#include "fixture.h"

static const char source[] =
  "block $B { m: array<f32x3x2, 4, stride: 32> [offset: 0, matrix-stride: 16] }\n"
  "@buffer: ptr<storage, $B> = variable\n"
  "@frozen: ptr<storage, $B> = variable [read-only]\n"
  "@constants: ptr<uniform, $B> = variable\n"
  "func @f (%i: u32, %address: u64, %passed: ptr<local, f32x2>) {\n"
  "  %member = deref_member @buffer, 0\n"
  "  %direct = deref_array %member, 3\n"
  "  %indirect = deref_array %member, %i\n"
  "  %wildcard = deref_wildcard %member\n"
  "  %column = deref_array %indirect, 1u\n"
  "  %lane = deref_array %column, %i\n"
  "  %cast: ptr<device-address, i32> = deref_cast %address, 4, 4\n"
  "  %stepped = deref_pointer_as_array %cast, %i\n"
  "  %below_passed = deref_array %passed, 0\n"
  "  %below_frozen = deref_member @frozen, 0\n"
  "  return\n"
  "}\n";

static UmberArrayDerefKind
get_array_kind (UmberModule *module,
                const char  *name)
{
  g_assert_cmpint (umber_deref_get_kind (module, find (module, name)), ==, UMBER_DEREF_ARRAY);
  return umber_deref_get_array_kind (module, find (module, name));
}

static void
test_array_kinds (void)
{
  g_autoptr (UmberModule) module = parse (source);

  g_assert_cmpint (get_array_kind (module, "direct"), ==, UMBER_ARRAY_DEREF_DIRECT);
  g_assert_cmpint (get_array_kind (module, "indirect"), ==, UMBER_ARRAY_DEREF_INDIRECT);
  g_assert_cmpint (get_array_kind (module, "wildcard"), ==, UMBER_ARRAY_DEREF_WILDCARD);

  /* The kind is not stored, so it follows an index that a pass finds to be constant. */
  umber_value_replace (module, find (module, "i"), umber_constant_u32 (module, 2));
  g_assert_cmpint (get_array_kind (module, "indirect"), ==, UMBER_ARRAY_DEREF_DIRECT);
}

typedef struct
{
  const char *name;
  UmberDerefKind kind;
  UmberMode mode;
  UmberType pointee; /* or UMBER_NONE, if it has no fixed handle */
  const char *root;
  gboolean is_read_only;
} Step;

static const Step steps[] = {
  { "buffer", UMBER_DEREF_VARIABLE, UMBER_MODE_STORAGE, UMBER_NONE, "buffer" },
  { "member", UMBER_DEREF_MEMBER, UMBER_MODE_STORAGE, UMBER_NONE, "buffer" },
  { "direct", UMBER_DEREF_ARRAY, UMBER_MODE_STORAGE, UMBER_NUMERIC (UMBER_BASE_F32, 2, 3), "buffer" },
  { "wildcard", UMBER_DEREF_ARRAY, UMBER_MODE_STORAGE, UMBER_NUMERIC (UMBER_BASE_F32, 2, 3), "buffer" },
  { "column", UMBER_DEREF_ARRAY, UMBER_MODE_STORAGE, UMBER_VECTOR (UMBER_BASE_F32, 3), "buffer" },
  { "lane", UMBER_DEREF_ARRAY, UMBER_MODE_STORAGE, UMBER_F32, "buffer" },
  { "cast", UMBER_DEREF_CAST, UMBER_MODE_DEVICE_ADDRESS, UMBER_I32, "cast" },
  { "stepped", UMBER_DEREF_POINTER_AS_ARRAY, UMBER_MODE_DEVICE_ADDRESS, UMBER_I32, "cast" },
  { "passed", UMBER_DEREF_UNKNOWN, UMBER_MODE_LOCAL, UMBER_VECTOR (UMBER_BASE_F32, 2), "passed" },
  { "below_passed", UMBER_DEREF_ARRAY, UMBER_MODE_LOCAL, UMBER_F32, "passed" },
  { "below_frozen", UMBER_DEREF_MEMBER, UMBER_MODE_STORAGE, UMBER_NONE, "frozen", TRUE },
  { "constants", UMBER_DEREF_VARIABLE, UMBER_MODE_UNIFORM, UMBER_NONE, "constants", TRUE },
};

static void
test_step (gconstpointer data)
{
  const Step *step = data;
  g_autoptr (UmberModule) module = parse (source);
  UmberValue deref = find (module, step->name);

  assert_valid (module);
  g_assert_cmpint (umber_deref_get_kind (module, deref), ==, step->kind);
  g_assert_cmpint (umber_deref_get_mode (module, deref), ==, step->mode);
  g_assert_cmpuint (umber_deref_get_root (module, deref), ==, find (module, step->root));
  g_assert_cmpint (umber_deref_is_read_only (module, deref), ==, step->is_read_only);
  if (step->pointee != UMBER_NONE)
    g_assert_cmpuint (umber_deref_get_pointee (module, deref), ==, step->pointee);
}

static void
test_loads_lose_the_layout (void)
{
  g_autoptr (UmberModule) module = parse (source);
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  UmberValue member, loaded;

  umber_builder_advance (builder, find (module, "direct"));
  member = umber_build_deref_part (builder, find (module, "constants"), 0);
  loaded = umber_build_load (builder, member);

  assert_valid (module);
  g_assert_cmpuint (umber_module_describe (module, umber_deref_get_pointee (module, member))->stride,
                    ==, 32);
  g_assert_cmpuint (umber_value_describe_type (module, loaded)->stride, ==, 0);
  g_assert_cmpuint (umber_value_describe_type (module, loaded)->length, ==, 4);
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/deref/array-kinds", test_array_kinds);
  ADD_ROWS ("/deref/step", steps, test_step);
  g_test_add_func ("/deref/loads-lose-the-layout", test_loads_lose_the_layout);

  return g_test_run ();
}
