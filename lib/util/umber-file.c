/* Files and paths. */

#include "umber-file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define MAX_FILE_SIZE ((gsize) UMBER_MAX_FILE_MIB << 20)

gboolean
umber_set_file_error (GError     **error,
                      const char  *verb,
                      const char  *path)
{
  int number = errno;
  g_autofree char *shown = g_utf8_make_valid (path, -1);

  g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (number), "cannot %s '%s': %s", verb,
               shown, g_strerror (number));
  return FALSE;
}

/* Not g_file_get_contents(), which knows no limit for a pipe or a device. Those get room for the
 * limit, of which only the part that is filled takes memory. Sets errno on failure. */
static GBytes *
read_within_limit (int   file,
                   gsize stated_size)
{
  gsize wanted = stated_size > 0 ? stated_size : MAX_FILE_SIZE + 1, size = 0;
  g_autofree char *data = stated_size <= MAX_FILE_SIZE ? g_try_malloc (wanted + 1) : NULL;
  gssize got = 0;

  while (data != NULL && size < wanted && (got = read (file, data + size, wanted - size)) > 0)
    size += got;

  if (MAX (size, stated_size) > MAX_FILE_SIZE)
    errno = EFBIG;
  if (data == NULL || size > MAX_FILE_SIZE || got < 0)
    return NULL;

  data[size] = '\0';
  if (size < wanted)
    data = g_realloc (data, size + 1);
  return g_bytes_new_take (g_steal_pointer (&data), size);
}

GBytes *
umber_read_file (const char   *path,
                 struct stat  *status,
                 GError      **error)
{
  int file = open (path, O_RDONLY | O_CLOEXEC);
  GBytes *bytes = NULL;
  struct stat unwanted;

  if (status == NULL)
    status = &unwanted;
  if (file >= 0 && fstat (file, status) == 0)
    bytes = read_within_limit (file, status->st_size);

  if (bytes == NULL && errno == EFBIG)
    g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                 "cannot read '%s': it is larger than the limit of %d MiB", path,
                 UMBER_MAX_FILE_MIB);
  else if (bytes == NULL)
    umber_set_file_error (error, "read", path);

  if (file >= 0)
    close (file);
  return bytes;
}

char *
umber_identify_file (const struct stat *status)
{
  const guint64 numbers[] = { status->st_dev, status->st_ino };

  return g_base64_encode ((const guchar *) numbers, sizeof numbers);
}

char *
umber_path_beside (const char *anchor,
                   const char *name)
{
  const char *slash = strrchr (anchor, '/');
  gboolean absolute = name[0] == '/' || name[0] == '\\';
  gsize kept = slash != NULL && !absolute ? slash + 1 - anchor : 0;
  char *joined = g_malloc (kept + strlen (name) + 1);

  memcpy (joined, anchor, kept);
  g_stpcpy (joined + kept, name);
  for (char *c = joined + kept; (c = strchr (c, '\\')) != NULL; c++)
    *c = '/';
  return joined;
}

const char *
umber_path_get_extension (const char *path)
{
  const char *dot = strrchr (path, '.');

  return dot != NULL && strchr (dot, '/') == NULL ? dot + 1 : "";
}

gboolean
umber_extensions_contain (const char *const *extensions,
                          const char        *extension)
{
  for (guint i = 0; extensions != NULL && extensions[i] != NULL; i++)
    if (g_ascii_strcasecmp (extensions[i], extension) == 0)
      return TRUE;
  return FALSE;
}
