/* The text form gives back what it was given. The files in samples/ were stored by a release, so
 * they never change: a new op goes into a new file. */

#include <locale.h>

#include "fixture.h"

#define HEADER "version 1\n\n"

static GPtrArray *
read_samples (void)
{
  const char *folder = g_test_get_filename (G_TEST_DIST, "samples", "version-1", NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  GPtrArray *samples = g_ptr_array_new_with_free_func (g_free);

  g_assert_nonnull (dir);
  for (const char *name = g_dir_read_name (dir); name != NULL; name = g_dir_read_name (dir))
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      char *text;

      g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
      g_ptr_array_add (samples, text);
    }

  g_assert_cmpuint (samples->len, >, 0);
  return samples;
}

static void
assert_prints_as (const char *text,
                  const char *expected)
{
  g_autoptr (UmberModule) module = parse (text);
  g_autofree char *printed = print (module);

  assert_valid (module);
  g_assert_cmpstr (printed, ==, expected);
}

static void
test_samples (void)
{
  g_autoptr (GPtrArray) samples = read_samples ();

  for (guint i = 0; i < samples->len; i++)
    assert_prints_as (samples->pdata[i], samples->pdata[i]);
}

static void
test_every_op_has_a_sample (void)
{
  g_autoptr (GPtrArray) samples = read_samples ();
  gboolean seen[UMBER_OP_FIRST_REGISTERED] = { 0 };

  for (guint i = 0; i < samples->len; i++)
    {
      g_autoptr (UmberModule) module = parse (samples->pdata[i]);

      for (UmberValue value = 1; value < umber_module_get_value_bound (module); value++)
        if (umber_value_get_op (module, value) < UMBER_OP_FIRST_REGISTERED)
          seen[umber_value_get_op (module, value)] = TRUE;
    }

  for (UmberOp op = 0; op < UMBER_OP_FIRST_REGISTERED; op++)
    if (umber_op_describe (op) != NULL && !seen[op])
      g_test_fail_printf ("no sample has %s", umber_op_describe (op)->name);
}

static void
test_manual (void)
{
  const char *path = g_test_get_filename (G_TEST_DIST, "..", "..", "docs", "text-format.md", NULL);
  g_autofree char *page = NULL;
  g_auto (GStrv) parts = NULL;

  g_assert_true (g_file_get_contents (path, &page, NULL, NULL));
  parts = g_strsplit (page, "```\n", 3);
  assert_prints_as (parts[1], parts[1]);
}

static void
test_saved_on_windows (void)
{
  g_autoptr (GPtrArray) samples = read_samples ();

  for (guint i = 0; i < samples->len; i++)
    {
      g_autoptr (GString) text = g_string_new (samples->pdata[i]);

      g_string_truncate (text, text->len - 1);
      g_string_replace (text, "\n", "\r\n", 0);
      g_string_prepend (text, "\xef\xbb\xbf");
      assert_prints_as (text->str, samples->pdata[i]);
    }
}

/* What people may write, and what the printer makes of it. */
static const char *const variants[][2] = {
  { "", "" },
  { "# caf\xe9 {\n\n  version 1 # again\n", "" },
  { "func @f { return }", "func @f () {\n  return\n}\n" },
  { "func @9 (%5: i32,\n %3: i32) -> i32 {\n %9: i32 = isub b: %5,\n a: %3\n return value: %9\n}",
    "func @0 (%0: i32, %1: i32) -> i32 {\n  %2 = isub %1, %0\n  return %2\n}\n" },
  { "func @f () {\n if ^3 true { exit } else { exit ^3 }\n return\n}",
    "func @f () {\n  if true {\n    exit if\n  }\n  return\n}\n" },
  { "func @f () {\n scope {\n %x = ineg 1\n exit\n }\n %x = ineg 0xffffffff\n return\n}",
    "func @f () {\n  scope {\n    %x = ineg 1\n    exit scope\n  }\n  %x'2 = ineg -1\n  return\n}\n" },
  { "struct $A { b: $B, f32 }\nstruct $B { u32x2 }\nstruct $Unused {}\n"
    "@v: ptr<private, $A> = variable $A($B(u32x2(0xfu, 15)), f32(1))",
    "struct $B {\n  u32x2\n}\n\nstruct $A {\n  b: $B\n  f32\n}\n\n"
    "@v: ptr<private, $A> = variable $A(((15)), 1.0)\n" },
};

static void
test_variant (gconstpointer data)
{
  const char *const *variant = data;
  g_autofree char *expected = g_strconcat (HEADER, variant[1], NULL);

  assert_prints_as (variant[0], expected);
}

/* A parser and a printer could agree on a wrong meaning, so this reads the IR itself. */
static void
test_meaning (void)
{
  g_autoptr (UmberModule) module = parse (
    "block $B { m: f32x3x2 [offset: 16, matrix-stride: 8, row-major] }\n"
    "@b: ptr<uniform, $B> = variable [set: 2, binding: 5]\n"
    "func @f (%image: image<2d, f32>, %sampler: sampler) {\n"
    "  loop ^outer {\n"
    "    %texel = sample.precise %image, %sampler, f32x2(0.5), bias: -0.0\n"
    "    scope { exit loop [name: \"jump\"] }\n"
    "    continue\n"
    "  } continuing { repeat }\n"
    "  return\n"
    "}\n");
  UmberType block = umber_deref_get_pointee (module, find (module, "b"));
  const UmberMember *member = umber_module_describe (module, block)->members;
  UmberValue texel = find (module, "texel");
  UmberLocation location = umber_value_get_location (module, texel);
  guint32 binding = 0;

  g_assert_cmpuint (member->type, ==, umber_matrix_type (UMBER_BASE_F32, 2, 3));
  g_assert_cmpuint (member->offset, ==, 16);
  g_assert_cmpuint (member->matrix_stride, ==, 8);
  g_assert_true (member->row_major);

  umber_value_get_attribute (module, find (module, "b"), UMBER_ATTRIBUTE_BINDING, &binding);
  g_assert_cmpuint (binding, ==, 5);

  g_assert_cmpuint (umber_value_get_flags (module, texel), ==, UMBER_FLAG_PRECISE);
  g_assert_cmpuint (umber_value_get_operand (module, texel, 3), ==, UMBER_NONE);
  g_assert_cmpuint (umber_value_get_operand (module, texel, 5), ==,
                    umber_constant_from_bits (module, UMBER_F32, 0x80000000));
  g_assert_cmpuint (umber_value_get_operand (module, find (module, "jump"), 0), ==,
                    find (module, "outer"));

  g_assert_cmpstr (umber_location_get_file (module, location), ==, "test.uir");
  g_assert_cmpuint (umber_location_get_line (module, location), ==, 5);
  g_assert_cmpuint (umber_location_get_column (module, location), ==, 5);
}

/* Prints floats with these bits, reads them back, and compares the bits. */
static void
assert_floats_survive (UmberBase      base,
                       const guint64 *bits,
                       guint          count)
{
  g_autoptr (UmberModule) module = parse ("func @f () {\n debug_print \"\" [name: \"p\"]\n return\n}");
  g_autoptr (UmberModule) again = NULL;
  g_autofree char *text = NULL;
  UmberValue holder = find (module, "p");
  const UmberValue *operands;

  for (guint i = 0; i < count; i++)
    umber_value_append_operand (module, holder,
                                umber_constant_from_bits (module, UMBER_SCALAR (base), bits[i]));

  text = print (module);
  again = parse (text);
  operands = umber_value_get_operands (again, find (again, "p"), NULL);
  for (guint i = 0; i < count; i++)
    {
      g_assert_cmpuint (umber_value_get_type (again, operands[i + 1]), ==, UMBER_SCALAR (base));
      g_assert_cmphex (umber_constant_get_bits (again, operands[i + 1]), ==, bits[i]);
    }
}

static void
test_floats (void)
{
  const guint n_halves = 1 << 16, n_random = 10000;
  g_autofree guint64 *bits = g_new (guint64, n_halves);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint i = 0; i < n_halves; i++)
    bits[i] = i;
  assert_floats_survive (UMBER_BASE_F16, bits, n_halves);

  for (guint i = 0; i < n_random; i++)
    bits[i] = i < 512 ? i << 23 : g_rand_int (rand);
  assert_floats_survive (UMBER_BASE_F32, bits, n_random);

  for (guint i = 0; i < n_random; i++)
    bits[i] = i < 4096 ? (guint64) i << 52 : bits[i] << 32 | g_rand_int (rand);
  assert_floats_survive (UMBER_BASE_F64, bits, n_random);
}

static void
test_decimal_comma (void)
{
  if (setlocale (LC_NUMERIC, "de_DE.UTF-8") == NULL)
    {
      g_test_skip ("the locale de_DE.UTF-8 is not installed");
      return;
    }

  test_samples ();
  g_assert_nonnull (setlocale (LC_NUMERIC, "C"));
}

static void
test_any_name (void)
{
  g_autoptr (UmberModule) module = parse ("@v: ptr<private, f32> = variable");
  g_autoptr (UmberModule) again = NULL;
  g_autofree char *text = NULL;
  char name[256] = "";

  for (guint i = 1; i < sizeof name; i++)
    name[i - 1] = (char) i;
  umber_value_set_name (module, find (module, "v"), name);

  text = print (module);
  g_assert_true (g_utf8_validate (text, -1, NULL));
  again = parse (text);
  g_assert_cmpuint (umber_value_get_op (again, find (again, name)), ==, UMBER_OP_VARIABLE);
}

static void
test_plugin_op (void)
{
  const char *text = HEADER "func @f (%x: f32) {\n"
                            "  %0: f32x2 = acme.blend.precise %x, 1u\n"
                            "  acme.blend\n"
                            "  return\n"
                            "}\n";

  umber_op_register ("acme.blend", UMBER_EFFECT_WRITES);
  assert_prints_as (text, text);
}

/* A pass that went wrong is debugged by printing what it left. */
static void
test_print_invalid (void)
{
  g_autoptr (UmberModule) module = parse ("func @f (%v: f32x2) {\n"
                                          "  %gone = fneg %v\n"
                                          "  %user = fadd %gone, %v\n"
                                          "  %part = extract %v, 1\n"
                                          "  loop ^l (%i: i32 = 0) {\n"
                                          "    continue [name: \"jump\"]\n"
                                          "  } continuing { }\n"
                                          "}\n");
  g_autofree char *text = NULL;

  umber_value_remove (module, find (module, "gone"));
  umber_value_set_operand (module, find (module, "user"), 1, UMBER_NONE);
  umber_value_append_operand (module, find (module, "user"), UMBER_NONE);
  umber_value_set_flags (module, find (module, "user"), 1 << 12);
  umber_value_set_operand (module, find (module, "part"), 1, find (module, "v"));
  umber_value_set_operand (module, find (module, "jump"), 0, UMBER_NONE);
  umber_value_append_operand (module, find (module, "l"), find (module, "part"));
  umber_value_set_attribute (module, find (module, "f"), UMBER_ATTRIBUTE_SEMANTIC, 1000000);

  text = print (module);
  assert_contains (text, "[semantic: ?] {\n  %user = fadd.4096 ?fneg.");
  assert_contains (text, ", ?, ?\n  %part = extract %v, %v\n  loop ^l 0, %part (%i: i32) {\n");
  assert_contains (text, "continue ? [name");
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/text/samples", test_samples);
  g_test_add_func ("/text/every-op-has-a-sample", test_every_op_has_a_sample);
  g_test_add_func ("/text/manual", test_manual);
  g_test_add_func ("/text/saved-on-windows", test_saved_on_windows);
  ADD_ROWS ("/text/variant", variants, test_variant);
  g_test_add_func ("/text/meaning", test_meaning);
  g_test_add_func ("/text/floats", test_floats);
  g_test_add_func ("/text/decimal-comma", test_decimal_comma);
  g_test_add_func ("/text/any-name", test_any_name);
  g_test_add_func ("/text/plugin-op", test_plugin_op);
  g_test_add_func ("/text/print-invalid", test_print_invalid);

  return g_test_run ();
}
