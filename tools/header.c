/* The array has the type that DXC gives it, so that programs can keep their declarations. */

#include "header.h"

#include <string.h>

#define BYTES_PER_LINE 16

gboolean
is_c_identifier (const char *name)
{
  gsize length = strspn (name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");

  return length > 0 && name[length] == '\0' && !g_ascii_isdigit (name[0]);
}

GBytes *
format_header (const char *variable,
               GBytes     *code)
{
  GString *text = g_string_new (NULL);
  gsize size;
  const guint8 *bytes = g_bytes_get_data (code, &size);

  g_string_append_printf (text, "const unsigned char %s[] = {", variable);
  for (gsize i = 0; i < size; i++)
    g_string_append_printf (text, "%s 0x%02x,", i % BYTES_PER_LINE == 0 ? "\n " : "", bytes[i]);

  return g_string_free_to_bytes (g_string_append (text, "\n};\n"));
}
