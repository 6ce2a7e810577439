/* Bad text gets a message at the right place, and never a crash. */

#include "fixture.h"

#define BODY(text) "func @f (%x: f32) {\n" text "\n}"

static const char *const faults[][2] = {
  { "version 2", "1:9: this is version 2 of the text format, and Umber reads up to 1" },
  { "version one", "1:9: expected a plain number" },
  { "\xef\xbb\xbf!", "1:1: stray '!'" },
  { "\r\n\r\n \xc2\xa0", "3:2: stray byte 0xc2" },
  { "}", "1:1: expected an op" },
  { "func f () {}", "1:6: expected a name that starts with '@', not 'f'" },
  { "func @ () {}", "1:6: expected a name after '@'" },
  { "func @f (%x) {}", "1:10: %x needs a type" },
  { "func @f (%x: f32 %y: f32) {}", "1:18: expected ',' or ')', not '%y'" },
  { "func @f (%x: f32 = 1.0) {}", "1:18: expected ',' or ')', not '='" },
  { "func @f ()\n{}", "1:11: expected '{' before the end of the line" },
  { "func @f () {\n return\n", "3:1: expected '}' before the end of the file" },
  { "func @f () {} func", "1:15: expected the end of the line" },
  { "func @f () {}\nfunc @f () {}", "2:6: @f is already defined" },
  { "%x = fneg 1.0", "1:1: expected a name that starts with '@'" },
  { "@x = fneg @y\n@y = fneg 1.0", "1:11: @y is not defined" },
  { "scope { exit }", "1:1: control flow belongs in a function" },

  { "@v: f32x5 = variable", "1:5: expected a type, not 'f32x5'" },
  { "@v: i32x2x2 = variable", "1:5: a matrix is made of floats" },
  { "@v: ptr<privat, f32>", "1:9: there is no UmberMode 'privat'; did you mean 'private'?" },
  { "@v: array<f32, -1> = variable", "1:16: expected a plain number" },
  { "@v: array<f32, 1, 2> = variable", "1:19: expected 'stride:'" },
  { "@v: $S = variable", "1:5: $S is not defined" },
  { "@v = variable", "1:1: @v needs a type" },
  { "struct S {}", "1:8: expected a name that starts with '$'" },
  { "struct $S { array<$S, 2> }", "1:19: $S contains itself" },
  { "struct $S {}\nblock $S {}", "2:7: $S is already defined" },
  { "struct $S { f32 [size: 4] }", "1:18: expected 'offset:'" },
  { "struct $S { f32 f32 }", "1:17: expected ',' or '}'" },

  { "@v: ptr<input, f32> = variable [place: 1]", "1:33: there is no UmberAttribute 'place'" },
  { "@v: ptr<input, f32> = variable [location]", "1:41: expected ':'" },
  { "@v: ptr<input, f32> = variable [semantic: 1]", "1:43: expected a string" },
  { "@v: ptr<input, f32> = variable [invariant, invariant]", "1:44: 'invariant' is given twice" },

  { "@c = ineg 2147483648", "1:11: '2147483648' is not a value of i32" },
  { "@c = ineg -1u", "1:11: '-1u' is not a value of u32" },
  { "@c = ineg u8(0x100)", "1:14: '0x100' is not a value of u8" },
  { "@c = ineg i32(1.5)", "1:15: '1.5' is not a value of i32" },
  { "@c = fneg 1e39", "1:11: '1e39' is not a value of f32" },
  { "@c = fneg 1.0f", "1:11: '1.0f' is not a value of f32" },
  { "@c = fneg f16(65520.0)", "1:15: '65520.0' is not a value of f16" },
  { "@c = fneg f32(-0x1)", "1:15: '-0x1' is not a value of f32" },
  { "@c = not bool(1)", "1:15: '1' is not a value of bool" },
  { "@c = fneg f32x3(1.0, 2.0)", "1:16: this constant needs 3 parts" },
  { "@c = fneg f32x2(1.0, 2.0, 3.0)", "1:16: this constant needs 2 parts" },
  { "@c = fneg f32x2(f16(1.0))", "1:17: this part has the wrong type" },
  { "@c = extract array<f32, 4000000000>(1.0), 0", "1:36: this constant needs 4000000000 parts" },
  { "@c = extract array<f32>(1.0), 0", "1:24: a constant has a known size" },
  { "@c = fneg one", "1:11: expected an operand, not 'one'" },

  { BODY ("debug_print \"open"), "2:13: this string is not closed" },
  { BODY ("debug_print \"\\x00\""), "2:13: a string's escapes are" },
  { BODY ("debug_print \"\\q\""), "2:13: a string's escapes are" },
  { BODY ("%y = fnag %x"), "2:6: there is no op 'fnag'; did you mean 'fneg'?" },
  { BODY ("%y = acme.missing %x"), "2:6: there is no op 'acme.missing'" },
  { BODY ("%y = fneg.fast %x"), "2:6: there is no flag 'fast'" },
  { BODY ("%y = fneg.precis %x"), "2:6: there is no flag 'precis'; did you mean 'precise'?" },
  { BODY ("%y: f32 = parameter"), "2:11: a parameter is not written as an instruction" },
  { BODY ("%y = fneg %y"), "2:11: %y is not defined" },
  { BODY ("%x = fneg %x"), "2:1: %x is already defined" },
  { BODY ("%y = fadd %x"), "2:13: expected the operand 'b' before the end of the line" },
  { BODY ("%y = fadd %x %x"), "2:14: expected the operand 'b', not '%x'" },
  { BODY ("%y = fneg %x, %x"), "2:15: too many operands for fneg" },
  { BODY ("%y = fneg c: %x"), "2:11: fneg has no operand 'c'" },
  { BODY ("%y = fadd %x, a: %x"), "2:15: 'a' is given twice" },
  { BODY ("%y = fadd %x, 1"), "2:1: fadd: operand 'b' must match 'a'" },
  { BODY ("%y: i32 = fneg %x"), "2:1: this fneg gives another type than %y has" },
  { BODY ("%y, %z = fneg %x"), "2:1: this fneg gives only one value" },
  { BODY ("%y = discard"), "2:1: this discard gives no value" },
  { BODY ("discard [name: \"a\"] discard"), "2:21: expected the end of the line" },
  { BODY ("barrier device, device, 3"), "2:25: there is no flag '3'" },

  { BODY ("exit"), "2:5: there is no construct around this exit" },
  { BODY ("scope { continue }"), "2:18: there is no loop around this continue" },
  { BODY ("scope { exit scope 1 }"), "2:20: expected ','" },
  { BODY ("scope ^a { exit }\nexit ^a"), "3:6: ^a cannot be seen outside its region" },
  { BODY ("scope { %y = fneg %x }\nreturn %y"), "3:8: %y cannot be seen outside its region" },
  { BODY ("%y: f32 = scope { exit %y }"), "2:24: %y is not defined" },
  { BODY ("%y = scope { exit 1 }"), "2:1: %y needs a type" },
  { BODY ("loop { continue }"), "2:18: expected 'continuing'" },
  { BODY ("switch 1 { exit }"), "2:12: expected 'case' or 'default'" },
};

static void
assert_refused (const char *text,
                gsize       length,
                const char *message)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (try_parse (text, length, &error));
  g_assert_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_DATA);
  assert_contains (error->message, message);
}

static void
test_fault (gconstpointer data)
{
  const char *const *fault = data;

  assert_refused (fault[0], strlen (fault[0]), fault[1]);
}

static void
test_utf16 (void)
{
  assert_refused ("\xff\xfev\0e\0", 6, "UTF-16");
}

/* The opening of a level is a format, which gets its number. */
typedef struct
{
  const char *head, *opening, *middle, *closing, *tail;
} Nest;

static const Nest nests[] = {
  { "func @f () {\n", "scope {\n", "", "exit\n}\n", "return\n}" },
  { "func @f (%a: ", "array<", "f32", ", 1>", ") { return }" },
  { "func @f (%a: ", "ptr<local, ", "f32", ">", ") { return }" },
  { "struct $0 { ", "$%1$u }\nstruct $%1$u { ", "}", "", "" },
};

static GString *
make_nest (const Nest *nest,
           guint       depth)
{
  GString *text = g_string_new (nest->head);

  for (guint i = 1; i <= depth; i++)
    g_string_append_printf (text, nest->opening, i);
  g_string_append (text, nest->middle);
  for (guint i = 0; i < depth; i++)
    g_string_append (text, nest->closing);

  return g_string_append (text, nest->tail);
}

static void
test_nesting (gconstpointer data)
{
  const Nest *nest = data;
  guint limit = UMBER_MAX_NESTING - g_str_has_prefix (nest->head, "struct");
  g_autoptr (GString) deepest = make_nest (nest, limit);
  g_autoptr (GString) deeper = make_nest (nest, limit + 1);
  g_autoptr (GString) absurd = make_nest (nest, 100000);
  g_autoptr (UmberModule) module = parse (deepest->str);

  assert_valid (module);
  assert_refused (deeper->str, deeper->len, "nest more than 512 deep");
  assert_refused (absurd->str, absurd->len, "nest more than 512 deep");
}

/* Cuts, swaps and repeats pieces of a sample. What still parses must print and parse again. */
static void
test_damage (gconstpointer name)
{
  const char *path = g_test_get_filename (G_TEST_DIST, "samples", "version-1", name, NULL);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autofree char *sample = NULL;
  guint n_refused = 0, n_valid = 0;
  gsize size;

  g_assert_true (g_file_get_contents (path, &sample, &size, NULL));
  for (guint round = 0; round < 2000; round++)
    {
      g_autoptr (GString) text = g_string_new (sample);
      g_autoptr (GError) error = NULL;
      g_autoptr (UmberModule) module = NULL;
      int at = g_rand_int_range (rand, 0, (int) size - 16);
      int from = g_rand_int_range (rand, 0, (int) size - 16);

      g_string_erase (text, at, round % 8 == 0 ? -1 : g_rand_int_range (rand, 0, 8));
      g_string_insert_len (text, at, sample + from, g_rand_int_range (rand, 0, 8));

      module = try_parse (text->str, text->len, &error);
      g_assert_true ((module == NULL) == (error != NULL));
      n_refused += module == NULL;

      if (module != NULL && umber_module_validate (module, NULL))
        {
          g_autofree char *first = print (module);
          g_autoptr (UmberModule) again = parse (first);
          g_autofree char *second = print (again);

          g_assert_cmpstr (first, ==, second);
          n_valid++;
        }
    }

  g_assert_cmpuint (n_refused, >, 0);
  g_assert_cmpuint (n_valid, >, 0);
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);

  ADD_ROWS ("/text/fault", faults, test_fault);
  g_test_add_func ("/text/utf-16", test_utf16);
  ADD_ROWS ("/text/nesting", nests, test_nesting);
  g_test_add_data_func ("/text/damage/constants", "constants.uir", test_damage);
  g_test_add_data_func ("/text/damage/control-flow", "control-flow.uir", test_damage);
  g_test_add_data_func ("/text/damage/declarations", "declarations.uir", test_damage);
  g_test_add_data_func ("/text/damage/names", "names.uir", test_damage);

  return g_test_run ();
}
