/* Goes down a path one name at a time, with every entry that may be meant. */

#include "umber-letter-case-private.h"

#include <string.h>

#include "umber-error.h"

/* Links could otherwise double the candidates with each name. */
#define MAX_CANDIDATES 64

static void
add_matches (GPtrArray  *matches,
             const char *folder, /* "", or ending in a slash */
             const char *name,
             gboolean    is_last)
{
  g_autoptr (GDir) dir = NULL;
  const char *entry;

  if (!is_last && (name[0] == '\0' || g_str_equal (name, ".") || g_str_equal (name, "..")))
    {
      g_ptr_array_add (matches, g_strconcat (folder, name, "/", NULL));
      return;
    }

  dir = g_dir_open (folder[0] != '\0' ? folder : ".", 0, NULL);
  while (dir != NULL && (entry = g_dir_read_name (dir)) != NULL)
    if (g_ascii_strcasecmp (entry, name) == 0)
      {
        g_autofree char *path = g_strconcat (folder, entry, is_last ? "" : "/", NULL);

        if (g_file_test (path, is_last ? G_FILE_TEST_IS_REGULAR : G_FILE_TEST_IS_DIR))
          g_ptr_array_add (matches, g_steal_pointer (&path));
      }
}

char *
umber_find_in_any_case (const char  *path,
                        gsize        n_exact,
                        GError     **error)
{
  g_auto (GStrv) names = g_strsplit (path + n_exact, "/", -1);
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func (g_free);
  const char *first;
  const char *second;

  if (names[0] == NULL)
    return NULL;

  g_ptr_array_add (found, g_strndup (path, n_exact));
  for (guint i = 0; names[i] != NULL && found->len <= MAX_CANDIDATES; i++)
    {
      g_autoptr (GPtrArray) folders = g_steal_pointer (&found);

      found = g_ptr_array_new_with_free_func (g_free);
      for (guint j = 0; j < folders->len; j++)
        add_matches (found, folders->pdata[j], names[i], names[i + 1] == NULL);
    }

  if (found->len < 2)
    return found->len == 1 ? g_strdup (found->pdata[0]) : NULL;

  /* A folder lists its entries in no order. */
  first = found->pdata[strcmp (found->pdata[0], found->pdata[1]) > 0];
  second = found->pdata[first == found->pdata[0]];
  g_set_error (error, UMBER_ERROR, UMBER_ERROR_NOT_FOUND,
               "'%s' file not found, and both '%s' and '%s' match it but for letter case",
               path + n_exact, first, second);
  return NULL;
}
