/* Walks down a pattern one name at a time. Not glob(), which lacks "**" and sorts by the locale. */

#include "umber-glob-private.h"

#include "umber-file.h"

typedef struct
{
  const UmberGlobScope *scope;
  struct stat output_dir;
  GHashTable *matches;
} Walk;

static void descend (const Walk *walk, const char *folder, char **names);

/* "**" follows no link, which could lead round in a circle. */
static gboolean
may_enter (const Walk *walk,
           const char *name,
           gboolean    follows_links)
{
  g_autofree char *path = umber_path_beside (walk->scope->anchor, name);
  struct stat status;

  return (follows_links ? stat : lstat) (path, &status) == 0 && S_ISDIR (status.st_mode) &&
         (status.st_ino != walk->output_dir.st_ino || status.st_dev != walk->output_dir.st_dev);
}

static void
take_name (const Walk  *walk,
           const char  *folder,
           const char  *name,
           char       **rest)
{
  g_autofree char *joined = g_strconcat (folder, name, rest[0] != NULL ? "/" : "", NULL);
  g_autofree char *path = NULL;

  if (rest[0] != NULL)
    descend (walk, joined, rest);
  else if (g_file_test (path = umber_path_beside (walk->scope->anchor, joined),
                        G_FILE_TEST_IS_REGULAR))
    g_hash_table_add (walk->matches, g_steal_pointer (&joined));
}

static void
list_folder (const Walk  *walk,
             const char  *folder,
             char       **names)
{
  gboolean is_deep = g_str_equal (names[0], "**");
  g_autofree char *anchor = umber_path_beside (walk->scope->anchor, folder);
  g_autofree char *path = g_path_get_dirname (anchor);
  g_autoptr (GPatternSpec) pattern = g_pattern_spec_new (names[0]);
  g_autoptr (GDir) dir = g_dir_open (path, 0, NULL);
  const char *entry;

  if (dir != NULL && walk->scope->folders != NULL)
    g_hash_table_add (walk->scope->folders, g_strdup (path));

  while (dir != NULL && (entry = g_dir_read_name (dir)) != NULL)
    {
      g_autofree char *joined = g_strconcat (folder, entry, NULL);

      if ((entry[0] == '.' && names[0][0] != '.') || !g_pattern_spec_match_string (pattern, entry))
        continue;

      if (is_deep && may_enter (walk, joined, FALSE))
        take_name (walk, folder, entry, names);
      else if (names[1] == NULL || (!is_deep && may_enter (walk, joined, TRUE)))
        take_name (walk, folder, entry, names + 1);
    }
}

/* @folder is "" or ends in a slash. */
static void
descend (const Walk  *walk,
         const char  *folder,
         char       **names)
{
  while (g_str_equal (names[0], "**") && g_strcmp0 (names[1], "**") == 0)
    names++;

  if (g_str_equal (names[0], "**") && names[1] != NULL)
    descend (walk, folder, names + 1);

  if (umber_is_glob (names[0]))
    list_folder (walk, folder, names);
  else
    take_name (walk, folder, names[0], names + 1);
}

char **
umber_glob (const UmberGlobScope *scope,
            const char           *pattern)
{
  g_autofree char *slashed = umber_path_beside ("", pattern);
  g_auto (GStrv) names = g_strsplit (slashed, "/", -1);
  g_autoptr (GHashTable) matches = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char **sorted = NULL;
  Walk walk = { scope, .matches = matches };

  stat (scope->output_dir, &walk.output_dir);
  if (names[0] != NULL)
    descend (&walk, "", names);

  sorted = umber_sort_paths (matches);
  return g_strdupv (sorted);
}

static int
compare_paths (gconstpointer a,
               gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

char **
umber_sort_paths (GHashTable *set)
{
  guint length;
  char **paths = (char **) g_hash_table_get_keys_as_array (set, &length);

  qsort (paths, length, sizeof (char *), compare_paths);
  return paths;
}
