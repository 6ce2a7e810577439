/* A file that is cut short, damaged or of a later release gets an error with the offset and the
 * cause. `-m thorough` tries a hundred times as much damage. */

#include "binary-fixture.h"

/* The start of a module of one instruction, and of a private variable with or without extras. */
#define ONE "1/3 "
#define PRIVATE ONE "1/2 0 1/1 "
#define F32 "1 0/0 00 "
#define DESCRIBED ONE "1/2 1 0/0 1/1 " F32 "0 "
/* A module of one function that takes and returns nothing, up to its body. */
#define FUNCTION ONE "14/2 0 000 0/0 "
#define RETURN "13/2 0 "
#define SCOPE "83/2 0/0 "
#define HUGE "4000000000"

static const char *const faults[][2] = {
  /* Of a later release */
  { ONE "1060/2", "at byte 11: there is no op 1000; a later Umber may have written this" },
  { ONE "1/2 0 90/1", "at byte 11: there is no mode 90; a later" },
  { PRIVATE "001 50/1", "there is no such kind of type; a later" },
  { PRIVATE "1 12/0", "there is no such scalar; a later" },
  { PRIVATE "001 3/1 40/1", "there is no dimension 40; a later" },
  { PRIVATE "001 3/1 1/1 0/0 4096/0", "there is no set of image flags 4096; a later" },
  { PRIVATE "001 3/1 1/1 0/0 0/0 999/0", "there is no format 999; a later" },
  { ONE "1/2 1 16384/0", "there is no set of flags 16384; a later" },
  { DESCRIBED "0 1001/0", "there is no attribute 1000; a later" },
  { DESCRIBED "0 9/0 999/1", "there is no attribute with the value 999; a later" },
  { ONE "63/2 0 3/3 'a.b", "no plugin that is loaded has the op 'a.b'" },

  /* Lengths that the file does not bear out */
  { "", "at byte 9: the file ends too early" },
  { HUGE "/3", "the file ends too early" },
  { DESCRIBED "1 0 " HUGE "/3", "a string is longer than the file" },
  { PRIVATE "001 1/1 000 " HUGE "/1 1", "the file ends too early" },
  { PRIVATE "001 0/1 " F32 "1 " HUGE "/3 0 1 0001 0 01 0 0", "the file ends too early" },
  { ONE "14/2 0 000 " HUGE "/0 1", "the file ends too early" },
  { FUNCTION "4/2 " F32 HUGE "/1 0", "the file ends too early" },
  { "4294967296/3", "a number is too large" },
  { "0/3 0000 00000000", "at byte 9: the file goes on after the module" },

  /* Nonsense */
  { PRIVATE "01", "this names something that is not defined" },
  { PRIVATE "001 0/1 000", "a type has a void part" },
  { PRIVATE F32 "1 0001 1", "no constant can have this type" },
  { PRIVATE F32 "1 0001 0 " F32 "0 600/2 0/0", "a float does not fit its type" },
  { DESCRIBED "1 0 1/3 00000000", "a string has a zero byte" },
  { FUNCTION "0/2 1 0/0", "this names something that is not visible" },
  { FUNCTION "6/2 0/0", "this names something that is not visible" },
  { FUNCTION "64/2", "parameter: it is no instruction" },

  /* Against the rules of the IR, at the byte where the instruction starts */
  { FUNCTION "0/2 01", "at byte 11: load: operand 'source' must match 'pointer'" },
  { FUNCTION SCOPE "6/2 0/0 13/2 1 00001 " F32, "at byte 13: return: its value is not of the" },
  { FUNCTION "49/2 01 " RETURN, "at byte 11: call: it is recursive" },
  { ONE RETURN, "at byte 9: return: it belongs in a function" },
};

static void
assert_refused (GBytes     *bytes,
                const char *message)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (try_load (bytes, &error));
  g_assert_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_IR);
  g_assert_true (g_str_has_prefix (error->message, "at byte "));
  assert_contains (error->message, message);
}

static void
test_fault (gconstpointer row)
{
  const char *const *fault = row;
  g_autoptr (GBytes) bytes = assemble (fault[0]);

  assert_refused (bytes, fault[1]);
}

static const char *const headers[][2] = {
  { "", "at byte 0: this is not Umber's binary IR" },
  { "version 1\n", "at byte 0: this is not Umber's binary IR" },
  { "\x89UIB", "at byte 4: the file ends too early" },
  { "\x89UIB\2", "at byte 4: the format has version 2, and this Umber reads version 1" },
  { "\x89UIB\1....\1", "at byte 5: the checksum is wrong, so the file is damaged or cut short" },
};

static void
test_header (gconstpointer row)
{
  const char *const *header = row;
  g_autoptr (GBytes) bytes = g_bytes_new (header[0], strlen (header[0]));

  assert_refused (bytes, header[1]);
}

static const char *const nests[][3] = {
  { PRIVATE, "001 0/1 ", "a type nests more than 512 deep" },
  { FUNCTION, SCOPE, "constructs nest more than 512 deep" },
};

static void
test_nest (gconstpointer row)
{
  const char *const *nest = row;
  g_autoptr (GString) body = g_string_new (nest[0]);
  g_autoptr (GBytes) bytes = NULL;

  for (guint i = 0; i < 2000; i++)
    g_string_append (body, nest[1]);
  bytes = assemble (body->str);
  assert_refused (bytes, nest[2]);
}

/* Otherwise a few bits could ask for another copy of it, again and again. */
static void
test_long_name_is_not_shared (void)
{
  g_autofree char *name = g_strnfill (BINARY_MAX_SHARED_STRING + 1, 'x');
  g_autofree char *body = g_strdup_printf (DESCRIBED "1 0 128/3 '%s 12/0 1", name);
  g_autoptr (GBytes) bytes = assemble (body);

  assert_refused (bytes, "this names something that is not defined");
}

static GByteArray *
copy_start (GBytes *bytes,
            gsize   size)
{
  return g_byte_array_append (g_byte_array_new (), g_bytes_get_data (bytes, NULL), size);
}

static void
test_cut_short (gconstpointer path)
{
  g_autoptr (GBytes) whole = read_file (path);

  for (gsize size = 0; size < g_bytes_get_size (whole); size++)
    {
      g_autoptr (GBytes) cut = g_bytes_new_from_bytes (whole, 0, size);
      g_autoptr (GBytes) sealed = NULL;
      GByteArray *file;

      assert_refused (cut, size < BINARY_HEADER_SIZE ? "" : "damaged or cut short");
      if (size < BINARY_HEADER_SIZE)
        continue;

      seal (file = copy_start (whole, size));
      sealed = g_byte_array_free_to_bytes (file);
      assert_refused (sealed, "the file");
    }
}

static void
damage (GByteArray *file,
        GRand      *rand)
{
  guint at = g_rand_int_range (rand, BINARY_HEADER_SIZE, (gint32) file->len);
  guint from = g_rand_int_range (rand, BINARY_HEADER_SIZE, (gint32) file->len);
  guint kind = g_rand_int_range (rand, 0, 8);

  if (kind == 0)
    file->data[at] = (guint8) g_rand_int (rand);
  else if (kind == 1)
    memmove (file->data + at, file->data + from, file->len - MAX (at, from));
  else
    file->data[at] ^= 1 << g_rand_int_range (rand, 0, 8);
}

/* The checksum finds damage. If it is put right, the reader refuses the file or gives a module that
 * the whole validator takes. */
static void
test_damage (gconstpointer path)
{
  g_autoptr (GBytes) whole = read_file (path);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint i = 0; i < (g_test_thorough () ? 30000 : 300); i++)
    {
      g_autoptr (GByteArray) file = copy_start (whole, g_bytes_get_size (whole));
      g_autoptr (GBytes) bytes = g_bytes_new_static (file->data, file->len);
      g_autoptr (UmberModule) module = NULL;
      g_autoptr (GError) error = NULL;

      for (guint k = 0; k <= i % 3; k++)
        damage (file, rand);
      if (!g_bytes_equal (bytes, whole))
        assert_refused (bytes, "the checksum is wrong");

      seal (file);
      module = try_load (bytes, &error);
      if (module != NULL)
        assert_survives (module);
      else
        g_assert_true (g_str_has_prefix (error->message, "at byte "));
    }
}

int
main (int    argc,
      char **argv)
{
  g_test_init (&argc, &argv, NULL);

  ADD_ROWS ("/binary/fault", faults, test_fault);
  ADD_ROWS ("/binary/header", headers, test_header);
  ADD_ROWS ("/binary/nest", nests, test_nest);
  g_test_add_func ("/binary/long-name-is-not-shared", test_long_name_is_not_shared);
  add_files ("/binary/cut-short", "version-1", ".uib", test_cut_short);
  add_files ("/binary/damage", "version-1", ".uib", test_damage);

  return g_test_run ();
}
