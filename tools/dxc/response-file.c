/* Words are quoted as in a shell, but a backslash is a plain character unless a double quote
 * follows it, since these files come from Windows with its paths. */

#include "response-file.h"

#include "umber-file.h"
#include "umber-text.h"

/* PowerShell writes UTF-16, with its mark. */
static char *
decode (GBytes *contents)
{
  g_autoptr (GBytes) text = umber_decode_text (contents);
  gsize size;
  const char *data = text != NULL ? g_bytes_get_data (text, &size) : NULL;

  return data != NULL && strlen (data) == size ? g_strdup (data) : NULL;
}

static gboolean
add_words (GStrvBuilder  *words,
           GBytes        *contents,
           GError       **error)
{
  g_autofree char *data = decode (contents);
  g_autoptr (GString) text = NULL;
  g_auto (GStrv) found = NULL;

  if (data == NULL)
    {
      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                   "it is not in UTF-8, nor in UTF-16 with a byte order mark");
      return FALSE;
    }

  /* The empty first word keeps a file without any from being an error. */
  text = g_string_new ("''\n");
  for (const char *c = data; *c != '\0'; c++)
    {
      if (*c == '\\' && c[1] != '"')
        g_string_append_c (text, '\\');
      g_string_append_c (text, *c == '\r' ? '\n' : *c);
    }

  if (!g_shell_parse_argv (g_string_append_c (text, '\n')->str, NULL, &found, NULL))
    {
      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "a quote is not closed");
      return FALSE;
    }

  g_strv_builder_addv (words, (const char **) found + 1);
  return TRUE;
}

char **
expand_response_files (char      **words,
                       GPtrArray  *files,
                       GError    **error)
{
  g_autoptr (GStrvBuilder) expanded = g_strv_builder_new ();

  for (; *words != NULL; words++)
    {
      g_autoptr (GBytes) contents = NULL;
      char *path = *words + 1;

      if (**words != '@')
        {
          g_strv_builder_add (expanded, *words);
          continue;
        }

      if ((contents = umber_read_file (path, NULL, error)) == NULL)
        return NULL;
      if (!add_words (expanded, contents, error))
        {
          g_prefix_error (error, "cannot use the response file '%s': ", path);
          return NULL;
        }
      g_ptr_array_add (files, path);
    }

  return g_strv_builder_end (expanded);
}
