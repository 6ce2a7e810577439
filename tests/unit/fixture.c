#include "fixture.h"

#include "syntax.h"

UmberModule *
try_parse (const char *text,
           gsize       length,
           GError    **error)
{
  g_autoptr (UmberModule) module = umber_module_new ();
  g_autoptr (GBytes) bytes = g_bytes_new (text, length);
  UmberLocation where;

  if (text_parse (module, "test.uir", bytes, &where, error))
    return g_steal_pointer (&module);

  g_prefix_error (error, "%u:%u: ", umber_location_get_line (module, where),
                  umber_location_get_column (module, where));
  return NULL;
}

UmberModule *
parse (const char *text)
{
  g_autoptr (GError) error = NULL;
  UmberModule *module = try_parse (text, strlen (text), &error);

  if (module == NULL)
    g_error ("%s, in\n%s", error->message, text);

  return module;
}

char *
print (UmberModule *module)
{
  GString *text = g_string_new (NULL);

  text_print (module, text);
  return g_string_free (text, FALSE);
}

UmberValue
find (UmberModule *module,
      const char  *name)
{
  for (UmberValue value = 1; value < umber_module_get_value_bound (module); value++)
    if (umber_value_get_op (module, value) != UMBER_OP_STRING &&
        g_strcmp0 (umber_value_get_name (module, value), name) == 0)
      return value;

  g_error ("no value is named %s", name);
}

void
assert_valid (UmberModule *module)
{
  g_autoptr (GError) error = NULL;

  if (!umber_module_validate (module, &error))
    g_error ("%s, in\n%s", error->message, print (module));
}

void
assert_contains (const char *text,
                 const char *part)
{
  if (strstr (text, part) == NULL)
    g_error ("expected \"%s\" in \"%s\"", part, text);
}

void
add_rows (const char   *path,
          gconstpointer rows,
          gsize         n_rows,
          gsize         row_size,
          GTestDataFunc test)
{
  for (gsize i = 0; i < n_rows; i++)
    {
      g_autofree char *name = g_strdup_printf ("%s/%" G_GSIZE_FORMAT, path, i + 1);

      g_test_add_data_func (name, (const char *) rows + i * row_size, test);
    }
}
