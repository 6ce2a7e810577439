/* A packet is a byte that says where the variant is, and then the variant, unless that is in the
 * last of the descriptors. */

#define _GNU_SOURCE

#include "umber-channel-private.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "umber-error.h"
#include "umber-file.h"
#include "umber-variant-private.h"

enum
{
  IN_PACKET,
  IN_FILE,
};

typedef union
{
  struct cmsghdr header;
  char room[CMSG_SPACE ((UMBER_MAX_DESCRIPTORS + 1) * sizeof (int))];
} Control;

static gboolean
fail_with_errno (GError     **error,
                 const char  *action)
{
  int number = errno;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (number), "cannot %s: %s", action,
               g_strerror (number));
  return FALSE;
}

gboolean
umber_channel_open (int      ends[2],
                    GError **error)
{
  return socketpair (AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ||
         fail_with_errno (error, "make a socket");
}

/* -1, with errno set, on failure. */
static int
make_memory_file (const char *data,
                  gsize       size)
{
  int file = memfd_create ("umber", MFD_CLOEXEC);

  for (gssize done = 0, n; file >= 0 && (gsize) done < size; done += n)
    if ((n = TEMP_FAILURE_RETRY (pwrite (file, data + done, size - done, done))) <= 0)
      {
        close (file);
        return -1;
      }
  return file;
}

static gboolean
send_packet (int           channel,
             guint8        place,
             gconstpointer data,
             gsize         size,
             const int    *descriptors,
             int           n_descriptors)
{
  struct iovec parts[] = { { &place, 1 }, { (gpointer) data, size } };
  struct msghdr packet = { .msg_iov = parts, .msg_iovlen = G_N_ELEMENTS (parts) };
  Control control = { 0 };

  if (n_descriptors > 0)
    {
      control.header.cmsg_len = CMSG_LEN (n_descriptors * sizeof (int));
      control.header.cmsg_level = SOL_SOCKET;
      control.header.cmsg_type = SCM_RIGHTS;
      memcpy (control.room + CMSG_LEN (0), descriptors, n_descriptors * sizeof (int));
      packet.msg_control = &control;
      packet.msg_controllen = CMSG_SPACE (n_descriptors * sizeof (int));
    }

  return sendmsg (channel, &packet, MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
}

gboolean
umber_channel_send (int          channel,
                    GVariant    *message,
                    GUnixFDList *descriptors)
{
  g_autoptr (GVariant) held = g_variant_ref_sink (message);
  gconstpointer data = g_variant_get_data (held);
  gsize size = g_variant_get_size (held);
  int n = 0;
  const int *given = descriptors != NULL ? g_unix_fd_list_peek_fds (descriptors, &n) : NULL;
  int all[UMBER_MAX_DESCRIPTORS + 1];
  gboolean sent;

  g_return_val_if_fail (n <= UMBER_MAX_DESCRIPTORS, FALSE);

  if (size <= UMBER_INLINE_LIMIT)
    return send_packet (channel, IN_PACKET, data, size, given, n);

  for (int i = 0; i < n; i++)
    all[i] = given[i];
  all[n] = make_memory_file (data, size);
  if (all[n] < 0)
    return FALSE;

  sent = send_packet (channel, IN_FILE, NULL, 0, all, n + 1);
  close (all[n]);
  return sent;
}

static GBytes *
read_whole (int      descriptor,
            gsize    limit,
            GError **error)
{
  g_autofree char *data = NULL;
  struct stat status;
  gssize size = 0;
  gssize n = 1;

  if (fstat (descriptor, &status) != 0 || !S_ISREG (status.st_mode))
    {
      g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST,
                   "the descriptor is not that of a regular file or a memory file");
      return NULL;
    }
  if ((gsize) status.st_size > limit)
    {
      g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST,
                   "it is larger than the limit of %u MiB", (guint) (limit >> 20));
      return NULL;
    }

  data = g_malloc (status.st_size + 1);
  for (; n > 0 && size < status.st_size; size += n)
    if ((n = TEMP_FAILURE_RETRY (pread (descriptor, data + size, status.st_size - size, size))) < 0)
      {
        fail_with_errno (error, "read the descriptor");
        return NULL;
      }

  data[size] = '\0';
  return g_bytes_new_take (g_steal_pointer (&data), size);
}

GBytes *
umber_read_descriptor (int      descriptor,
                       GError **error)
{
  return read_whole (descriptor, (gsize) UMBER_MAX_FILE_MIB << 20, error);
}

/* @descriptors has room for all that a Control holds. */
static GBytes *
receive_packet (int    channel,
                gsize  limit,
                int   *descriptors,
                int   *n_descriptors)
{
  g_autofree char *data = g_malloc (UMBER_INLINE_LIMIT);
  guint8 place = IN_PACKET;
  struct iovec parts[] = { { &place, 1 }, { data, UMBER_INLINE_LIMIT } };
  Control control = { 0 };
  struct msghdr packet = {
    .msg_iov = parts,
    .msg_iovlen = G_N_ELEMENTS (parts),
    .msg_control = &control,
    .msg_controllen = sizeof control,
  };
  gssize size = TEMP_FAILURE_RETRY (recvmsg (channel, &packet, MSG_CMSG_CLOEXEC));
  GBytes *bytes;

  if (control.header.cmsg_level == SOL_SOCKET && control.header.cmsg_type == SCM_RIGHTS)
    {
      *n_descriptors = (control.header.cmsg_len - CMSG_LEN (0)) / sizeof (int);
      memcpy (descriptors, control.room + CMSG_LEN (0), *n_descriptors * sizeof (int));
    }

  if (size <= 0 || (packet.msg_flags & (MSG_TRUNC | MSG_CTRUNC)))
    return NULL;
  if (place == IN_PACKET || *n_descriptors == 0)
    return g_bytes_new (data, size - 1);

  bytes = read_whole (descriptors[--*n_descriptors], limit, NULL);
  close (descriptors[*n_descriptors]);
  return bytes;
}

GVariant *
umber_channel_receive (int                  channel,
                       const GVariantType  *type,
                       guint                max_mebibytes,
                       GUnixFDList        **descriptors)
{
  int received[sizeof (Control) / sizeof (int)];
  int n = 0;
  g_autoptr (GBytes) bytes = receive_packet (channel, (gsize) max_mebibytes << 20, received, &n);
  g_autoptr (GUnixFDList) list = n > 0 ? g_unix_fd_list_new_from_array (received, n) : NULL;

  if (bytes == NULL)
    return NULL;

  if (descriptors != NULL && list != NULL)
    *descriptors = g_steal_pointer (&list);
  return g_variant_ref_sink (g_variant_new_from_bytes (type, bytes, FALSE));
}

GVariant *
umber_channel_wrap_error (const GError *error)
{
  g_autofree char *message = g_utf8_make_valid (error->message, -1);

  return g_variant_new_parsed ("{'error': <(%s, %i, %s)>}", g_quark_to_string (error->domain),
                               error->code, message);
}

gboolean
umber_channel_unwrap_error (GVariant  *message,
                            GError   **error)
{
  const char *domain;
  const char *text;
  int code;

  if (!g_variant_lookup (message, "error", "(&si&s)", &domain, &code, &text))
    return FALSE;

  g_set_error_literal (error, g_quark_from_string (domain), code, text);
  return TRUE;
}

GVariant *
umber_attach_bytes (GBytes       *bytes,
                    GUnixFDList  *descriptors,
                    GError      **error)
{
  int file = make_memory_file (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  int index;

  if (file < 0)
    {
      fail_with_errno (error, "make a memory file");
      return NULL;
    }

  index = g_unix_fd_list_append (descriptors, file, error);
  close (file);
  return index >= 0 ? g_variant_new_handle (index) : NULL;
}

int
umber_peek_handle (GVariant    *handle,
                   GUnixFDList *descriptors)
{
  int index = g_variant_get_handle (handle);

  if (descriptors == NULL || index < 0 || index >= g_unix_fd_list_get_length (descriptors))
    return -1;
  return g_unix_fd_list_peek_fds (descriptors, NULL)[index];
}

GBytes *
umber_read_contents (GVariant     *contents,
                     GUnixFDList  *descriptors,
                     GError      **error)
{
  GBytes *bytes;

  if (g_variant_is_of_type (contents, G_VARIANT_TYPE_HANDLE))
    return umber_read_descriptor (umber_peek_handle (contents, descriptors), error);

  bytes = umber_variant_dup_bytes (contents);
  if (bytes == NULL)
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST,
                 "contents have the type s, ay or h, not %s", g_variant_get_type_string (contents));
  return bytes;
}
