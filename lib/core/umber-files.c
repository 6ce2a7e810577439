/* The two usual homes of a compile's files: the disk, for which the process's resources count too,
 * and an application's resolver. */

#include "umber-files-private.h"

#include "umber-file.h"
#include "umber-gresource-private.h"
#include "umber-letter-case-private.h"
#include "umber-request-private.h"
#include "umber-sources-private.h"

static GBytes *
read_source_from_disk (UmberRequest  *request,
                       char         **identity,
                       GError       **error)
{
  const char *path = umber_request_get_name (request);
  struct stat status;
  GBytes *source;

  if (umber_path_is_gresource (path))
    {
      source = umber_gresource_read (path, error);
      *identity = umber_gresource_identify (path);
      return source;
    }

  source = umber_read_file (path, &status, error);
  if (source != NULL)
    *identity = umber_identify_file (&status);
  return source;
}

static char *
identify_on_disk (UmberRequest  *request,
                  const char    *path,
                  GError       **error)
{
  struct stat status;

  if (umber_path_is_gresource (path))
    return umber_gresource_identify (path);
  if (stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return NULL;
  return umber_identify_file (&status);
}

static GBytes *
read_from_disk (UmberRequest  *request,
                const char    *path,
                GError       **error)
{
  return umber_path_is_gresource (path) ? umber_gresource_read (path, error)
                                        : umber_read_file (path, NULL, error);
}

static char *
find_on_disk (UmberRequest  *request,
              const char    *path,
              gsize          n_exact,
              GError       **error)
{
  return umber_find_in_any_case (path, n_exact, error);
}

const UmberFiles umber_disk_files = {
  read_source_from_disk, identify_on_disk, read_from_disk, find_on_disk,
};

static char *
identify_by_path (UmberRequest  *request,
                  const char    *path,
                  GError       **error)
{
  g_autofree char *here = g_get_current_dir ();

  return g_canonicalize_filename (path, here);
}

/* Without "./" and "folder/../". Unlike g_canonicalize_filename(), it leaves a path relative. */
static char *
shorten_path (const char *path)
{
  g_auto (GStrv) parts = g_strsplit (path, "/", -1);
  g_autoptr (GPtrArray) kept = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (char **part = parts; *part != NULL; part++)
    {
      const char *last = kept->len > 0 ? kept->pdata[kept->len - 1] : "";

      if (g_str_equal (*part, "..") && *last != '\0' && !g_str_equal (last, ".."))
        g_ptr_array_remove_index (kept, kept->len - 1);
      else if (!g_str_equal (*part, "."))
        g_ptr_array_add (kept, *part);
    }
  return g_strjoinv ("/", (char **) kept->pdata);
}

/* The path as written is right for a disk with links, and the short one for a table of names. */
static GBytes *
read_from_resolver (UmberRequest  *request,
                    const char    *path,
                    GError       **error)
{
  GError *failure = NULL;
  g_autoptr (GBytes) resolved = umber_request_resolve (request, path, &failure);
  g_autofree char *shorter = resolved == NULL && failure == NULL ? shorten_path (path) : NULL;

  if (shorter != NULL && !g_str_equal (shorter, path))
    resolved = umber_request_resolve (request, shorter, &failure);

  if (failure != NULL)
    g_propagate_prefixed_error (error, failure, "cannot read '%s': ", path);
  return resolved != NULL ? umber_copy_terminated (resolved) : NULL;
}

static char *
find_nothing (UmberRequest  *request,
              const char    *path,
              gsize          n_exact,
              GError       **error)
{
  return NULL;
}

const UmberFiles umber_resolver_files = {
  read_source_from_disk, identify_by_path, read_from_resolver, find_nothing,
};

/* Only a resolver's includes go by their paths, and the current folder costs system calls. */
char *
umber_identify_given_source (UmberRequest *request)
{
  if (umber_request_get_files (request) != &umber_resolver_files)
    return g_strdup ("");
  return identify_by_path (request, umber_request_get_name (request), NULL);
}
