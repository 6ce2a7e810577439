/* A file is written under another name and then renamed. g_file_set_contents_full() does that too,
 * but syncs to disk whenever it replaces a file, which costs more than many compiles. */

#define _GNU_SOURCE

#include "output.h"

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

static gboolean
write_all (int     fd,
           GBytes *contents)
{
  gsize size;
  const char *data = g_bytes_get_data (contents, &size);

  for (gsize done = 0; done < size;)
    {
      gssize n = write (fd, data + done, size - done);

      if (n < 0 && errno != EINTR)
        return FALSE;
      done += MAX (n, 0);
    }

  return TRUE;
}

/* Sets errno on failure, and passes on that of the open() which gave @fd. */
static gboolean
write_and_close (int     fd,
                 GBytes *contents)
{
  gboolean written = fd >= 0 && write_all (fd, contents);

  return fd >= 0 && close (fd) == 0 && written;
}

static gboolean
is_standard_output (const char *path)
{
  return g_str_equal (path, "-") || g_str_equal (path, "/dev/stdout");
}

static gboolean
is_among (const struct stat *file,
          const char *const *paths)
{
  struct stat other;

  for (; *paths != NULL; paths++)
    if (stat (*paths, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino)
      return TRUE;
  return FALSE;
}

static gboolean
choose_final_path (const char         *path,
                   const char *const  *inputs,
                   Staged             *staged,
                   GError            **error)
{
  struct stat status;
  gboolean is_link;

  if (is_standard_output (path))
    return TRUE;

  if (lstat (path, &status) != 0)
    {
      staged->final = g_strdup (path);
      return TRUE;
    }

  is_link = S_ISLNK (status.st_mode);
  if ((is_link && stat (path, &status) != 0) || !S_ISREG (status.st_mode))
    return TRUE;

  if (is_among (&status, inputs))
    {
      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
                   "cannot write '%s': it is a source of the shader", path);
      return FALSE;
    }

  /* A link stays a link. One such as /dev/fd/3 means a file that is open, whatever its name. */
  if (!is_link)
    staged->final = g_strdup (path);
  else if (!g_str_has_prefix (path, "/dev/") && !g_str_has_prefix (path, "/proc/"))
    staged->final = realpath (path, NULL);
  staged->replaces = TRUE;
  return TRUE;
}

static int
open_temporary (Staged *staged)
{
  g_autofree char *name = umber_path_beside (staged->final, ".umber-XXXXXX");
  int fd = g_mkstemp_full (name, O_WRONLY | O_CLOEXEC, 0666);

  if (fd >= 0)
    staged->temporary = g_steal_pointer (&name);
  return fd;
}

static gboolean
stage (const Output  *output,
       Staged        *staged,
       gboolean       make_folders,
       GError       **error)
{
  int fd = open_temporary (staged);

  if (fd < 0 && errno == ENOENT && make_folders)
    {
      g_autofree char *folder = g_path_get_dirname (staged->final);

      if (g_mkdir_with_parents (folder, 0777) == 0)
        fd = open_temporary (staged);
    }

  return write_and_close (fd, output->contents) ||
         umber_set_file_error (error, "write", output->path);
}

static gboolean
write_in_place (const Output  *output,
                GError       **error)
{
  gsize size;
  const char *data = g_bytes_get_data (output->contents, &size);
  int fd;

  if (!is_standard_output (output->path))
    fd = open (output->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  else if (!isatty (STDOUT_FILENO) || size == 0 || g_utf8_validate_len (data, size, NULL))
    fd = dup (STDOUT_FILENO);
  else
    {
      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                   "the shader compiles, but is no text for a terminal; name a file for it");
      return FALSE;
    }

  return write_and_close (fd, output->contents) ||
         umber_set_file_error (error, "write", output->path);
}

static gboolean
commit (const Output  *output,
        Staged        *staged,
        GError       **error)
{
#ifdef RENAME_EXCHANGE
  /* ext4 starts writing to disk when rename() replaces a file, but not when two files swap names.
   * The old one is then left under the temporary name, to be removed. */
  if (staged->replaces &&
      renameat2 (AT_FDCWD, staged->temporary, AT_FDCWD, staged->final, RENAME_EXCHANGE) == 0)
    return TRUE;
#endif

  if (rename (staged->temporary, staged->final) != 0)
    return umber_set_file_error (error, "write", output->path);

  g_clear_pointer (&staged->temporary, g_free);
  return TRUE;
}

gboolean
write_outputs (const Output       *outputs,
               guint               n_outputs,
               const char *const  *inputs,
               gboolean            make_folders,
               GError            **error)
{
  g_autofree Staged *staged = g_new0 (Staged, n_outputs);
  gboolean ok = TRUE;

  for (guint i = 0; ok && i < n_outputs; i++)
    ok = choose_final_path (outputs[i].path, inputs, &staged[i], error) &&
         (staged[i].final == NULL || stage (&outputs[i], &staged[i], make_folders, error));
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
