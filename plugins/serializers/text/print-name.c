/* Spells names so that each is unique, and the parser gets back the bytes that the IR holds. */

#include "printer.h"

void
namespace_init (Namespace *space,
                char       sigil)
{
  *space = (Namespace) { .sigil = sigil, .n_named = g_hash_table_new (g_str_hash, g_str_equal) };
}

void
namespace_reset (Namespace *space)
{
  space->n_unnamed = 0;
  g_hash_table_remove_all (space->n_named);
}

void
namespace_clear (Namespace *space)
{
  g_clear_pointer (&space->n_named, g_hash_table_unref);
}

Spelling
namespace_add (Namespace  *space,
               const char *name)
{
  guint serial;

  if (name == NULL)
    return (Spelling) { space->sigil, space->n_unnamed++, NULL };

  serial = GPOINTER_TO_UINT (g_hash_table_lookup (space->n_named, name)) + 1;
  g_hash_table_insert (space->n_named, (gpointer) name, GUINT_TO_POINTER (serial));

  return (Spelling) { space->sigil, serial, name };
}

void
print_string (Printer    *printer,
              const char *text)
{
  gboolean is_utf8 = g_utf8_validate (text, -1, NULL);

  print_text (printer, "\"");
  for (const guchar *c = (const guchar *) text; *c != '\0'; c++)
    {
      if (*c == '"' || *c == '\\')
        g_string_append_printf (printer->out, "\\%c", *c);
      else if (*c == '\n' || *c == '\t')
        print_text (printer, *c == '\n' ? "\\n" : "\\t");
      else if (g_ascii_isprint (*c) || (*c >= 0x80 && is_utf8))
        g_string_append_c (printer->out, (char) *c);
      else
        g_string_append_printf (printer->out, "\\x%02x", *c);
    }
  print_text (printer, "\"");
}

void
print_name (Printer    *printer,
            const char *name)
{
  const char *end = name;

  while (text_is_name_char (*end))
    end++;

  if (*end != '\0' || end == name || g_ascii_isdigit (*name))
    print_string (printer, name);
  else
    print_text (printer, name);
}

void
print_spelling (Printer        *printer,
                const Spelling *spelling)
{
  g_string_append_c (printer->out, spelling->sigil);

  if (spelling->name == NULL)
    {
      g_string_append_printf (printer->out, "%u", spelling->serial);
      return;
    }

  print_name (printer, spelling->name);
  if (spelling->serial > 1)
    g_string_append_printf (printer->out, "'%u", spelling->serial);
}

void
print_reference (Printer   *printer,
                 UmberValue value)
{
  UmberModule *module = printer->module;

  if (value == UMBER_NONE || value >= umber_module_get_value_bound (module))
    print_text (printer, "?");
  else if (printer->value_spellings[value].sigil != 0)
    print_spelling (printer, &printer->value_spellings[value]);
  else
    g_string_append_printf (printer->out, "?%s.%u",
                            umber_op_describe (umber_value_get_op (module, value))->name, value);
}
