/* The binary form gives back what it was given, in few bits. The files in version-1/ were stored by
 * a release, so they never change. */

#include "binary-fixture.h"

#define TEXT_SAMPLES "../unit/samples/version-1"

static void
test_round_trip (gconstpointer path)
{
  g_autoptr (GBytes) text = read_file (path);
  g_autoptr (UmberModule) module = parse (g_bytes_get_data (text, NULL));

  assert_survives (module);
}

/* Its text has the same name, and is beside it or among the samples of the text form. */
static void
test_stored (gconstpointer path)
{
  g_autoptr (GBytes) stored = read_file (path);
  g_autofree char *loaded = load_as_text (stored);
  g_autofree char *beside = g_strdup (path);
  g_autofree char *name = NULL;
  g_autoptr (GBytes) text = NULL;

  beside[strlen (beside) - 1] = 'r';
  name = g_path_get_basename (beside);
  text = read_file (g_file_test (beside, G_FILE_TEST_EXISTS)
                      ? beside
                      : g_test_get_filename (G_TEST_DIST, TEXT_SAMPLES, name, NULL));
  g_assert_cmpstr (loaded, ==, g_bytes_get_data (text, NULL));
}

/* Its last three blocks are a module, the body of its file, and the file's bytes. */
static void
test_manual (void)
{
  g_autoptr (GBytes) page =
    read_file (g_test_get_filename (G_TEST_DIST, "..", "..", "docs", "binary-format.md", NULL));
  g_auto (GStrv) parts = g_strsplit (g_bytes_get_data (page, NULL), "```\n", -1);
  char **example = parts + g_strv_length (parts) - 6;
  g_autoptr (GRegex) comment = g_regex_new ("#.*", 0, 0, NULL);
  g_autofree char *body = g_regex_replace_literal (comment, example[2], -1, 0, "", 0, NULL);
  g_autoptr (UmberModule) module = parse (example[0]);
  g_autoptr (GBytes) written = store (module);
  g_autoptr (GBytes) assembled = assemble (body);
  g_autoptr (GString) dump = g_string_new (NULL);
  gsize size;
  const guint8 *bytes = g_bytes_get_data (written, &size);

  g_assert_true (g_bytes_equal (written, assembled));
  for (gsize i = 0; i < size; i++)
    g_string_append_printf (dump, "%02x%c", bytes[i], i + 1 < size ? ' ' : '\n');
  g_assert_cmpstr (dump->str, ==, example[4]);
}

/* What @lines cost in a function that has @globals before it: eight more of them take as many bytes
 * as one takes bits. */
static gsize
count_bits (const char *globals,
            const char *lines)
{
  gsize sizes[2];

  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (GString) text = g_string_new (globals);
      g_autoptr (UmberModule) module = NULL;
      g_autoptr (GBytes) bytes = NULL;

      g_string_append (text, "\nfunc @f () {\n");
      for (guint k = 0; k < 1 + 8 * i; k++)
        g_string_append_printf (text, "scope {\n%s\nexit\n}\n", lines);
      g_string_append (text, "return\n}\n");
      module = parse (text->str);
      bytes = store (module);
      sizes[i] = g_bytes_get_size (bytes);
    }
  return sizes[1] - sizes[0];
}

static gsize
count_added_bits (const char *globals,
                  const char *lines)
{
  return count_bits (globals, lines) - count_bits (globals, "");
}

/* The first of two globals, and the immediate 0. */
#define GLOBAL_BITS 3
#define ZERO_BITS 2

static const char *const parents[] = {
  "struct $S { f32 }\n@v: ptr<private, $S> = variable",
  "struct $T { u64x3, bool }\nstruct $S { array<$T, 900> }\n@v: ptr<workgroup, $S> = variable",
  ("block $S { array<f16x4x3, 7, stride: 48> [offset: 32, matrix-stride: 16] }\n"
   "@v: ptr<storage, $S> = variable [set: 0, binding: 0]"),
};

/* A deref costs its op and its operands, whatever it points to and wherever that is. */
static void
test_deref_bits (gconstpointer row)
{
  const char *globals = *(const char *const *) row;
  const gsize op_bits = 5;

  g_assert_cmpuint (count_added_bits (globals, "%0 = deref_member @v, 0"), ==,
                    op_bits + GLOBAL_BITS + ZERO_BITS);
}

static void
test_deref_chain_bits (void)
{
  const char *member = "%0 = deref_member @v, 0";
  const char *chain = "%0 = deref_member @v, 0\n%1 = deref_array %0, 0\n%2 = deref_wildcard %0";
  const gsize array_bits = 5 + 2 + 3;  /* the op, the last local, and the only constant */
  const gsize wildcard_bits = 11 + 4;  /* the op, and the local before the last */

  for (guint i = 1; i < G_N_ELEMENTS (parents); i++)
    g_assert_cmpuint (count_bits (parents[i], chain) - count_bits (parents[i], member), ==,
                      array_bits + wildcard_bits);
}

static void
test_cast_bits (void)
{
  const char *one = "%0: ptr<workgroup, array<$T, 3>> = deref_cast @v, 0, 0";
  const char *two = "%0: ptr<workgroup, array<$T, 3>> = deref_cast @v, 0, 0\n"
                    "%1: ptr<workgroup, u32> = deref_cast @v, 0, 0";
  const gsize op_bits = 11, untyped = op_bits + GLOBAL_BITS + ZERO_BITS + ZERO_BITS;

  g_assert_cmpuint (count_added_bits (parents[1], one), ==, untyped + 1);
  g_assert_cmpuint (count_added_bits (parents[1], two), >, 2 * (untyped + 1));
}

/* All values of up to 16 bits. Wider ones get every exponent, and fractions of every length. */
static guint64
pick_bits (GRand *rand,
           guint  width,
           guint  index)
{
  guint64 run = (guint64) g_rand_int (rand) << 32;

  if (width <= 16)
    return index;
  run = (run | g_rand_int (rand)) >> (76 - width) << index % (width - 11);
  return (run & G_MAXUINT64 >> (76 - width)) | (guint64) index << (width - 12);
}

static void
test_scalars (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (UmberBase base = UMBER_BASE_BOOL; base <= UMBER_BASE_F64; base++)
    {
      g_autoptr (UmberModule) module =
        parse ("func @f () {\ndebug_print \"\" [name: \"p\"]\nreturn\n}");
      g_autoptr (UmberModule) again = NULL;
      g_autoptr (GBytes) bytes = NULL;
      UmberValue holder = find (module, "p");
      UmberType type = UMBER_SCALAR (base);
      guint width = umber_module_describe (module, type)->bits;
      guint count = 1 << (width <= 16 ? width : 12), n_after;
      const UmberValue *before, *after;

      for (guint i = 0; i < count; i++)
        umber_value_append_operand (module, holder,
                                    umber_constant_from_bits (module, type,
                                                              pick_bits (rand, width, i)));

      bytes = store (module);
      again = try_load (bytes, NULL);
      before = umber_value_get_operands (module, holder, NULL);
      after = umber_value_get_operands (again, find (again, "p"), &n_after);
      g_assert_cmpuint (n_after, ==, count + 1);
      for (guint i = 1; i <= count; i++)
        g_assert_cmphex (umber_constant_get_bits (again, after[i]), ==,
                         umber_constant_get_bits (module, before[i]));
    }
}

/* This takes in those that later releases add. */
static void
test_every_attribute (void)
{
  g_autoptr (UmberModule) module = parse ("func @f (%x: f32) { return }");
  GType type;

  for (guint i = 0; (type = umber_attribute_get_value_type (i)) != G_TYPE_INVALID; i++)
    umber_value_set_attribute (module, find (module, "x"), i,
                               type == G_TYPE_STRING ? umber_constant_string (module, "text")
                               : type == G_TYPE_UINT ? G_MAXUINT32 - i
                                                     : 1);
  assert_survives (module);
}

static void
test_plugin_op (void)
{
  g_autoptr (UmberModule) module = NULL;

  umber_op_register ("acme.blend", UMBER_EFFECT_WRITES);
  module = parse ("func @f (%x: f32) {\n%0: f32x2 = acme.blend.precise %x, 1u\n"
                  "acme.blend %0\nreturn\n}");
  assert_survives (module);
}

static void
test_length_after_use (void)
{
  g_autoptr (UmberModule) module = parse ("@n = spec_constant 2u [spec-id: 0]\n"
                                          "@v: ptr<private, array<f32, @n>> = variable");
  g_autoptr (GError) error = NULL;

  umber_value_move (module, find (module, "n"), umber_module_get_root (module), UMBER_NONE);
  g_assert_null (binary_write (module, &error));
  assert_contains (error->message, "used before it is defined");
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);

  add_files ("/binary/round-trip", TEXT_SAMPLES, ".uir", test_round_trip);
  add_files ("/binary/round-trip", "version-1", ".uir", test_round_trip);
  add_files ("/binary/stored", "version-1", ".uib", test_stored);
  g_test_add_func ("/binary/manual", test_manual);
  ADD_ROWS ("/binary/deref-bits", parents, test_deref_bits);
  g_test_add_func ("/binary/deref-chain-bits", test_deref_chain_bits);
  g_test_add_func ("/binary/cast-bits", test_cast_bits);
  g_test_add_func ("/binary/scalars", test_scalars);
  g_test_add_func ("/binary/every-attribute", test_every_attribute);
  g_test_add_func ("/binary/plugin-op", test_plugin_op);
  g_test_add_func ("/binary/length-after-use", test_length_after_use);

  return g_test_run ();
}
