/* A file gets its name only once it is written. G_FILE_SET_CONTENTS_CONSISTENT does that too, but
 * for one file at a time, and it waits for the disk whenever it replaces one, which takes as long
 * as dozens of compiles. */

#define _GNU_SOURCE

#include "umber-output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "umber-file.h"

/* Where an output goes. A device or a pipe cannot be replaced, and has neither name. */
typedef struct
{
  char *final;
  char *temporary;
  gboolean replaces;
} Staged;

UmberFileSet *
umber_file_set_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

void
umber_file_set_add (UmberFileSet *set,
                    const char   *path)
{
  struct stat status;

  if (stat (path, &status) == 0)
    g_hash_table_add (set, umber_identify_file (&status));
}

static gboolean
is_standard_output (const char *path)
{
  return g_str_equal (path, "-") || g_str_equal (path, "/dev/stdout");
}

static gboolean
choose_final_path (const UmberOutput  *output,
                   UmberFileSet       *inputs,
                   Staged             *staged,
                   GError            **error)
{
  const char *path = output->path;
  g_autofree char *identity = NULL;
  struct stat status;
  gboolean is_link;

  if (is_standard_output (path))
    return TRUE;

  if (output->is_unchecked || lstat (path, &status) != 0)
    {
      staged->final = g_strdup (path);
      return TRUE;
    }

  is_link = S_ISLNK (status.st_mode);
  if ((is_link && stat (path, &status) != 0) || !S_ISREG (status.st_mode))
    return TRUE;

  identity = umber_identify_file (&status);
  if (inputs != NULL && g_hash_table_contains (inputs, identity))
    {
      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
                   "cannot write '%s': it is a source, an include or another input", path);
      return FALSE;
    }

  staged->replaces = TRUE;

  /* A link stays a link. One such as /dev/fd/3 means a file that is open, whatever its name. */
  if (!is_link)
    staged->final = g_strdup (path);
  else if (!g_str_has_prefix (path, "/dev/") && !g_str_has_prefix (path, "/proc/"))
    staged->final = realpath (path, NULL);
  return TRUE;
}

static int
create_temporary (Staged   *staged,
                  gboolean  make_folders)
{
  g_autofree char *folder = g_path_get_dirname (staged->final);
  g_autofree char *name = g_strconcat (folder, "/" UMBER_TEMPORARY_PREFIX "XXXXXX", NULL);
  int file = g_mkstemp_full (name, O_WRONLY | O_CLOEXEC, 0666);

  if (file < 0 && errno == ENOENT && make_folders && g_mkdir_with_parents (folder, 0777) == 0)
    return create_temporary (staged, FALSE);
  if (file >= 0)
    staged->temporary = g_steal_pointer (&name);
  return file;
}

static gboolean
write_all (int     file,
           GBytes *contents)
{
  gsize size;
  const char *data = g_bytes_get_data (contents, &size);
  gssize written = 0;

  for (; size > 0 && (written = write (file, data, size)) >= 0; size -= written)
    data += written;
  return written >= 0;
}

/* Before Linux 6.10, the short way needs a privilege. */
static gboolean
give_name (int         file,
           const char *path)
{
  g_autofree char *alias = NULL;

  if (linkat (file, "", AT_FDCWD, path, AT_EMPTY_PATH) == 0)
    return TRUE;

  alias = g_strdup_printf ("/proc/self/fd/%d", file);
  return linkat (AT_FDCWD, alias, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* A new file can be written without a name and then given its own, which spares its folder a
 * second entry. Where that cannot be done, or the name is taken, the attempt leaves nothing. */
static gboolean
try_creating (const char *path,
              GBytes     *contents)
{
  g_autofree char *folder = g_path_get_dirname (path);
  int file = open (folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  gboolean is_named;

  if (file < 0)
    return FALSE;

  is_named = write_all (file, contents) && give_name (file, path);
  return close (file) == 0 && is_named;
}

static gboolean
stage (const UmberOutput  *output,
       Staged             *staged,
       gboolean            make_folders,
       GError            **error)
{
  int file = create_temporary (staged, make_folders);
  gboolean written;

  if (file < 0)
    return umber_set_file_error (error, "write", output->path);

  /* When a rename replaces a file, ext4 first flushes whatever has no blocks yet. */
  if (staged->replaces)
    fallocate (file, 0, 0, (off_t) g_bytes_get_size (output->contents));

  written = write_all (file, output->contents);
  return (close (file) == 0 && written) || umber_set_file_error (error, "write", output->path);
}

static gboolean
write_in_place (const UmberOutput  *output,
                GError            **error)
{
  gsize size;
  const char *data = g_bytes_get_data (output->contents, &size);
  FILE *file = is_standard_output (output->path) ? stdout : fopen (output->path, "we");
  gboolean written;

  if (file == stdout && isatty (STDOUT_FILENO) && !g_utf8_validate_len (data, size, NULL))
    {
      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                   "the shader compiles, but is no text for a terminal; name a file for it");
      return FALSE;
    }

  written = file != NULL && (size == 0 || fwrite (data, size, 1, file) == 1);
  if (file != NULL && (file == stdout ? fflush (file) : fclose (file)) != 0)
    written = FALSE;
  return written || umber_set_file_error (error, "write", output->path);
}

static gboolean
commit (const UmberOutput  *output,
        Staged             *staged,
        GError            **error)
{
  if (rename (staged->temporary, staged->final) != 0)
    return umber_set_file_error (error, "write", output->path);

  g_clear_pointer (&staged->temporary, g_free);
  return TRUE;
}

gboolean
umber_write_outputs (const UmberOutput  *outputs,
                     guint               n_outputs,
                     UmberFileSet       *inputs,
                     gboolean            make_folders,
                     GError            **error)
{
  g_autofree Staged *staged = g_new0 (Staged, n_outputs);
  gboolean ok = TRUE;

  for (guint i = 0; ok && i < n_outputs; i++)
    ok = choose_final_path (&outputs[i], inputs, &staged[i], error);

  if (ok && n_outputs == 1 && staged->final != NULL && !staged->replaces &&
      try_creating (staged->final, outputs->contents))
    {
      g_free (staged->final);
      return TRUE;
    }

  for (guint i = 0; ok && i < n_outputs; i++)
    ok = staged[i].final == NULL || stage (&outputs[i], &staged[i], make_folders, error);
  for (guint i = 0; ok && i < n_outputs; i++)
    ok = staged[i].final != NULL || write_in_place (&outputs[i], error);
  for (guint i = 0; ok && i < n_outputs; i++)
    ok = staged[i].final == NULL || commit (&outputs[i], &staged[i], error);

  for (guint i = 0; i < n_outputs; i++)
    {
      if (staged[i].temporary != NULL)
        unlink (staged[i].temporary);
      g_free (staged[i].temporary);
      g_free (staged[i].final);
    }

  return ok;
}
