/* A file is fetched whole when it is identified, and kept for the read that follows. */

#define _GNU_SOURCE

#include "umber-worker-files-private.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "umber-error.h"
#include "umber-file.h"
#include "umber-files-private.h"
#include "umber-lender-private.h"

/* Stands for the client's current folder, and is deep so that "../a.h" differs from "a.h". */
#define SOMEWHERE "/\t/\t/\t/\t/\t/\t/\t/\t/\t/\t/\t/\t/\t/\t/\t/\t"

struct _UmberWorkerFiles
{
  UmberFiles files;

  GHashTable *sent; /* a tidied path → the GVariant of its contents */
  GUnixFDList *descriptors;
  int lender; /* or -1 */
  char **folders;

  GBytes *fetched;
};

static UmberWorkerFiles *
get_self (UmberRequest *request)
{
  return (UmberWorkerFiles *) umber_request_get_files (request);
}

static GBytes *
fetch_sent (UmberWorkerFiles  *self,
            const char        *path,
            char             **identity,
            GError           **error)
{
  g_autofree char *tidied = self->sent != NULL ? g_canonicalize_filename (path, SOMEWHERE) : NULL;
  GVariant *contents = tidied != NULL ? g_hash_table_lookup (self->sent, tidied) : NULL;
  GBytes *bytes = contents != NULL ? umber_read_contents (contents, self->descriptors, error) : NULL;

  g_prefix_error (error, "cannot read '%s': ", path);
  if (bytes != NULL)
    *identity = g_steal_pointer (&tidied);
  return bytes;
}

/* The kernel follows ".." and links, and refuses those that lead out of the folder. A FIFO must
 * not block. */
static int
open_beneath (const char *folder,
              const char *path)
{
  struct open_how how = {
    .flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY,
    .resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS,
  };
  gsize length = g_str_equal (folder, "/") ? 0 : strlen (folder);
  int root;
  int file;

  if (strncmp (path, folder, length) != 0 || path[length] != '/' ||
      (root = open (folder, O_PATH | O_DIRECTORY | O_CLOEXEC)) < 0)
    return -1;

  /* EAGAIN says that something was renamed meanwhile, anywhere on the machine. */
  path += length + strspn (path + length, "/");
  do
    file = (int) syscall (SYS_openat2, root, path, &how, sizeof how);
  while (file < 0 && errno == EAGAIN);

  close (root);
  return file;
}

static GBytes *
fetch_beneath (const char  *folder,
               const char  *path,
               char       **identity,
               GError     **error)
{
  int file = open_beneath (folder, path);
  GBytes *bytes = NULL;
  struct stat status;

  if (file < 0)
    return NULL;

  if (fstat (file, &status) == 0 && S_ISREG (status.st_mode))
    bytes = umber_read_descriptor (file, error);
  close (file);

  g_prefix_error (error, "cannot read '%s': ", path);
  if (bytes != NULL)
    *identity = umber_identify_file (&status);
  return bytes;
}

static GBytes *
fetch (UmberWorkerFiles  *self,
       const char        *path,
       gboolean           is_source,
       char             **identity,
       GError           **error)
{
  GError *cause = NULL;
  GBytes *bytes = fetch_sent (self, path, identity, &cause);

  if (bytes == NULL && cause == NULL && self->lender >= 0)
    bytes = umber_borrow_file (self->lender, is_source ? NULL : path, identity, &cause);
  for (guint i = 0; bytes == NULL && cause == NULL && self->folders[i] != NULL; i++)
    bytes = fetch_beneath (self->folders[i], path, identity, &cause);

  if (cause != NULL)
    g_propagate_error (error, cause);
  else if (bytes == NULL && is_source)
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_NOT_FOUND,
                 "the request has no 'source', and '%s' is neither among its files nor in a folder "
                 "of the server", path);
  return bytes;
}

static GBytes *
read_source (UmberRequest  *request,
             char         **identity,
             GError       **error)
{
  return fetch (get_self (request), umber_request_get_name (request), TRUE, identity, error);
}

static char *
identify (UmberRequest  *request,
          const char    *path,
          GError       **error)
{
  UmberWorkerFiles *self = get_self (request);
  char *identity = NULL;

  g_bytes_unref (self->fetched);
  self->fetched = fetch (self, path, FALSE, &identity, error);
  return identity;
}

static GBytes *
read_identified (UmberRequest  *request,
                 const char    *path,
                 GError       **error)
{
  return g_steal_pointer (&get_self (request)->fetched);
}

static char *
find_in_any_case (UmberRequest  *request,
                  const char    *path,
                  gsize          n_exact,
                  GError       **error)
{
  int lender = get_self (request)->lender;

  return lender >= 0 ? umber_borrow_in_any_case (lender, path, n_exact, error) : NULL;
}

static GHashTable *
index_sent_files (GVariant *sent)
{
  GHashTable *table = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                             (GDestroyNotify) g_variant_unref);
  GVariantIter iter;
  GVariant *contents;
  const char *path;

  g_variant_iter_init (&iter, sent);
  while (g_variant_iter_next (&iter, "{&sv}", &path, &contents))
    g_hash_table_insert (table, g_canonicalize_filename (path, SOMEWHERE), contents);
  return table;
}

UmberWorkerFiles *
umber_worker_files_new (UmberRequest     *request,
                        const UmberCall  *call,
                        char            **folders)
{
  UmberWorkerFiles *self = g_new0 (UmberWorkerFiles, 1);

  self->files = (UmberFiles) { read_source, identify, read_identified, find_in_any_case };
  self->sent = call->files != NULL ? index_sent_files (call->files) : NULL;
  self->descriptors = call->descriptors;
  self->lender = call->lender != NULL ? umber_peek_handle (call->lender, call->descriptors) : -1;
  self->folders = folders;

  for (guint i = 0; folders[i] != NULL; i++)
    umber_request_add_include_dir (request, folders[i]);
  umber_request_set_files (request, &self->files);
  return self;
}

void
umber_worker_files_free (UmberWorkerFiles *self)
{
  g_clear_pointer (&self->sent, g_hash_table_unref);
  g_bytes_unref (self->fetched);
  g_free (self);
}
