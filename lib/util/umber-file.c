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

/* A pipe does not say how long it is, so @expected is only a guess. Sets errno on failure. */
static GBytes *
read_to_end (int   fd,
             gsize expected)
{
  gsize capacity = MAX (expected + 1, 256);
  g_autofree char *data = NULL;
  gsize size = 0;

  while (MAX (size, expected) <= MAX_FILE_SIZE)
    {
      gssize n;

      if (size == capacity)
        capacity = MIN (capacity * 2, MAX_FILE_SIZE + 1);
      data = g_realloc (data, capacity);

      n = read (fd, data + size, capacity - size);
      if (n < 0 && errno != EINTR)
        return NULL;
      if (n == 0)
        {
          data[size] = '\0';
          return g_bytes_new_take (g_steal_pointer (&data), size);
        }
      size += MAX (n, 0);
    }

  errno = EFBIG;
  return NULL;
}

GBytes *
umber_read_file (const char   *path,
                 struct stat  *status,
                 GError      **error)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  GBytes *bytes = NULL;
  struct stat unwanted;

  if (status == NULL)
    status = &unwanted;
  if (fd >= 0 && fstat (fd, status) == 0)
    bytes = read_to_end (fd, status->st_size);

  if (bytes == NULL && errno == EFBIG)
    g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                 "cannot read '%s': it is larger than the limit of %d MiB", path,
                 UMBER_MAX_FILE_MIB);
  else if (bytes == NULL)
    umber_set_file_error (error, "read", path);

  if (fd >= 0)
    close (fd);
  return bytes;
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
  g_strdelimit (joined + kept, "\\", '/');
  return joined;
}

const char *
umber_path_get_extension (const char *path)
{
  const char *dot = strrchr (path, '.');

  return dot != NULL && strchr (dot, '/') == NULL ? dot + 1 : "";
}
