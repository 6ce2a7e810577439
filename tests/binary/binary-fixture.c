/* Stores and loads modules, and makes files bit by bit without the writer. */

#include "binary-fixture.h"

GBytes *
store (UmberModule *module)
{
  g_autoptr (GError) error = NULL;
  GBytes *bytes;

  assert_valid (module);
  bytes = binary_write (module, &error);
  g_assert_no_error (error);
  return bytes;
}

UmberModule *
try_load (GBytes  *bytes,
          GError **error)
{
  g_autoptr (UmberModule) module = umber_module_new ();
  Form forms[N_RANKED_OPS];

  binary_describe_ranked_ops (forms);
  return binary_read (module, bytes, forms, error) ? g_steal_pointer (&module) : NULL;
}

char *
load_as_text (GBytes *bytes)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (UmberModule) module = try_load (bytes, &error);

  g_assert_no_error (error);
  assert_valid (module);
  return print (module);
}

void
assert_survives (UmberModule *module)
{
  g_autoptr (GBytes) bytes = store (module);
  g_autofree char *before = print (module);
  g_autofree char *after = load_as_text (bytes);

  g_assert_cmpstr (after, ==, before);
}

static void
append_bits (GString *bits,
             guint64  number,
             guint    count)
{
  for (guint i = 0; i < count; i++)
    g_string_append_c (bits, number >> i & 1 ? '1' : '0');
}

static void
append_word (GString    *bits,
             const char *word)
{
  const char *slash = strchr (word, '/');

  if (word[0] == '\'')
    {
      while (*++word != '\0')
        append_bits (bits, (guint8) *word, 8);
    }
  else if (slash != NULL)
    {
      guint order = g_ascii_digit_value (slash[1]);
      guint64 biased = g_ascii_strtoull (word, NULL, 10) + (1u << order);
      guint width = order;

      for (; biased >> (width + 1) != 0; width++)
        g_string_append_c (bits, '0');
      append_bits (bits, biased << 1 | 1, width + 1);
    }
  else
    g_string_append (bits, word);
}

GBytes *
assemble (const char *body)
{
  g_auto (GStrv) words = g_strsplit_set (body, " \n", -1);
  g_autoptr (GString) bits = g_string_new (NULL);
  GByteArray *file = g_byte_array_new ();

  for (guint i = 0; words[i] != NULL; i++)
    append_word (bits, words[i]);

  g_byte_array_append (file, (const guint8 *) "\x89UIB\1....", 9);
  for (gsize i = 0; i < bits->len; i++)
    {
      if (i % 8 == 0)
        g_byte_array_append (file, &(guint8) { 0 }, 1);
      file->data[file->len - 1] |= (bits->str[i] == '1') << i % 8;
    }

  seal (file);
  return g_byte_array_free_to_bytes (file);
}

void
seal (GByteArray *file)
{
  binary_checksum (file->data + BINARY_HEADER_SIZE, file->len - BINARY_HEADER_SIZE,
                   file->data + BINARY_CHECKSUM_AT);
}

GBytes *
read_file (const char *path)
{
  g_autoptr (GError) error = NULL;
  char *contents = NULL;
  gsize size = 0;

  g_file_get_contents (path, &contents, &size, &error);
  g_assert_no_error (error);
  return g_bytes_new_take (contents, size);
}

void
add_files (const char    *path,
           const char    *folder,
           const char    *suffix,
           GTestDataFunc  test)
{
  g_autofree char *place = g_test_build_filename (G_TEST_DIST, folder, NULL);
  g_autoptr (GDir) dir = g_dir_open (place, 0, NULL);
  guint count = 0;

  g_assert_nonnull (dir);
  for (const char *name = g_dir_read_name (dir); name != NULL; name = g_dir_read_name (dir))
    if (g_str_has_suffix (name, suffix))
      {
        g_autofree char *test_path = g_strconcat (path, "/", name, NULL);
        g_autofree char *file = g_build_filename (place, name, NULL);

        g_test_add_data_func (test_path, g_intern_string (file), test);
        count++;
      }
  g_assert_cmpuint (count, >, 0);
}
