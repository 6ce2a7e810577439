/* The tables only grow, and their lock is never held across a system call. Threads that want one
 * file wait for each other on that file's own lock. */

#include "umber-snapshot-private.h"

#include <errno.h>

#include "umber-file.h"
#include "umber-letter-case-private.h"

typedef struct
{
  UmberPrepareFunc prepare;
  GDestroyNotify destroy;
  gpointer data;
} Prepared;

struct _UmberSnapshotFile
{
  char *identity;
  char *path;
  struct timespec changed_at; /* the inode's time, which unlike mtime no tool can set back */
  off_t size;

  GMutex mutex;
  GBytes *bytes;
  GError *error;
  gboolean has_digest;
  UmberDigest digest;
  GSList *prepared;
};

struct _UmberSnapshot
{
  gint64 begun_at;
  GRWLock lock;
  GHashTable *places;  /* by path */
  GHashTable *files;   /* by identity */
  GHashTable *matches; /* by "N_EXACT:PATH" */
};

static void
free_prepared (gpointer data)
{
  Prepared *prepared = data;

  g_clear_pointer (&prepared->data, prepared->destroy);
  g_free (prepared);
}

static void
free_file (gpointer data)
{
  UmberSnapshotFile *file = data;

  g_slist_free_full (file->prepared, free_prepared);
  g_free (file->identity);
  g_free (file->path);
  g_mutex_clear (&file->mutex);
  g_bytes_unref (file->bytes);
  g_clear_error (&file->error);
  g_free (file);
}

static void
free_match (gpointer data)
{
  UmberCaseMatch *match = data;

  g_free (match->path);
  g_clear_error (&match->error);
  g_free (match);
}

UmberSnapshot *
umber_snapshot_new (void)
{
  UmberSnapshot *self = g_new0 (UmberSnapshot, 1);

  self->begun_at = g_get_real_time ();
  g_rw_lock_init (&self->lock);
  self->places = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->files = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_file);
  self->matches = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_match);
  return self;
}

void
umber_snapshot_free (UmberSnapshot *self)
{
  g_rw_lock_clear (&self->lock);
  g_hash_table_unref (self->places);
  g_hash_table_unref (self->files);
  g_hash_table_unref (self->matches);
  g_free (self);
}

gint64
umber_snapshot_get_time (UmberSnapshot *self)
{
  return self->begun_at;
}

static gpointer
recall (UmberSnapshot *self,
        GHashTable    *table,
        const char    *key)
{
  gpointer known;

  g_rw_lock_reader_lock (&self->lock);
  known = g_hash_table_lookup (table, key);
  g_rw_lock_reader_unlock (&self->lock);
  return known;
}

/* Takes @key and @value. Of threads that race, the first has its answer kept. */
static gpointer
remember (UmberSnapshot  *self,
          GHashTable     *table,
          char           *key,
          GDestroyNotify  free_key,
          gpointer        value,
          GDestroyNotify  free_value)
{
  gpointer known;

  g_rw_lock_writer_lock (&self->lock);
  known = g_hash_table_lookup (table, key);
  if (known == NULL)
    g_hash_table_insert (table, key, value);
  g_rw_lock_writer_unlock (&self->lock);

  if (known == NULL)
    return value;
  if (free_key != NULL)
    free_key (key);
  free_value (value);
  return known;
}

const UmberPlace *
umber_snapshot_look (UmberSnapshot *self,
                     const char    *path)
{
  UmberPlace *place = recall (self, self->places, path);
  struct stat status;

  if (place != NULL)
    return place;

  place = g_new0 (UmberPlace, 1);
  if (stat (path, &status) == 0)
    {
      UmberSnapshotFile *file = g_new (UmberSnapshotFile, 1);

      *file = (UmberSnapshotFile) { umber_identify_file (&status), g_strdup (path), status.st_ctim,
                                    status.st_size };
      g_mutex_init (&file->mutex);
      place->file = remember (self, self->files, file->identity, NULL, file, free_file);
      place->is_regular = S_ISREG (status.st_mode);
    }
  else
    place->error_number = errno;

  return remember (self, self->places, g_strdup (path), g_free, place, g_free);
}

static UmberCaseMatch *
match_case (const char *path,
            gsize       n_exact)
{
  UmberCaseMatch *match = g_new0 (UmberCaseMatch, 1);

  match->path = umber_find_in_any_case (path, n_exact, &match->error);
  return match;
}

const UmberCaseMatch *
umber_snapshot_match_case (UmberSnapshot *self,
                           const char    *path,
                           gsize          n_exact)
{
  g_autofree char *key = g_strdup_printf ("%zu:%s", n_exact, path);
  const UmberCaseMatch *match = recall (self, self->matches, key);

  if (match != NULL)
    return match;
  return remember (self, self->matches, g_steal_pointer (&key), g_free, match_case (path, n_exact),
                   free_match);
}

GBytes *
umber_place_read (const UmberPlace  *place,
                  const char        *path,
                  GError           **error)
{
  if (place->file != NULL)
    return umber_snapshot_file_read (place->file, error);

  errno = place->error_number;
  umber_set_file_error (error, "read", path);
  return NULL;
}

const char *
umber_snapshot_file_get_identity (UmberSnapshotFile *file)
{
  return file->identity;
}

GBytes *
umber_snapshot_file_read (UmberSnapshotFile  *file,
                          GError            **error)
{
  g_mutex_lock (&file->mutex);
  if (file->bytes == NULL && file->error == NULL)
    file->bytes = umber_read_file (file->path, NULL, &file->error);
  g_mutex_unlock (&file->mutex);

  if (file->error != NULL)
    g_propagate_error (error, g_error_copy (file->error));
  return file->bytes;
}

const UmberDigest *
umber_snapshot_file_get_digest (UmberSnapshotFile *file)
{
  GBytes *bytes = umber_snapshot_file_read (file, NULL);

  if (bytes == NULL)
    return NULL;

  g_mutex_lock (&file->mutex);
  if (!file->has_digest)
    {
      g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

      g_checksum_update (checksum, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
      file->digest = umber_checksum_finish (checksum);
      file->has_digest = TRUE;
    }
  g_mutex_unlock (&file->mutex);
  return &file->digest;
}

gconstpointer
umber_snapshot_file_share (UmberSnapshotFile *file,
                           UmberPrepareFunc   prepare,
                           GDestroyNotify     destroy)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&file->mutex);
  Prepared *prepared;

  for (GSList *link = file->prepared; link != NULL; link = link->next)
    if ((prepared = link->data)->prepare == prepare)
      return prepared->data;

  prepared = g_new (Prepared, 1);
  *prepared = (Prepared) { prepare, destroy, prepare (file->bytes) };
  file->prepared = g_slist_prepend (file->prepared, prepared);
  return prepared->data;
}

void
umber_snapshot_list_files (UmberSnapshot *self,
                           UmberFileSet  *files)
{
  GHashTableIter iter;
  gpointer identity;

  g_hash_table_iter_init (&iter, self->files);
  while (g_hash_table_iter_next (&iter, &identity, NULL))
    g_hash_table_add (files, g_strdup (identity));
}

static gboolean
is_place_stale (gpointer path,
                gpointer value,
                gpointer unused)
{
  const UmberSnapshotFile *file = ((UmberPlace *) value)->file;
  g_autofree char *identity = NULL;
  struct stat status;

  if (stat (path, &status) != 0)
    return file != NULL;

  identity = umber_identify_file (&status);
  return file == NULL || !g_str_equal (identity, file->identity) ||
         (S_ISREG (status.st_mode) &&
          (status.st_size != file->size || status.st_ctim.tv_sec != file->changed_at.tv_sec ||
           status.st_ctim.tv_nsec != file->changed_at.tv_nsec));
}

static gboolean
is_match_stale (gpointer key,
                gpointer value,
                gpointer unused)
{
  const UmberCaseMatch *old = value;
  char *colon;
  gsize n_exact = g_ascii_strtoull (key, &colon, 10);
  UmberCaseMatch *new = match_case (colon + 1, n_exact);
  gboolean is_stale = g_strcmp0 (old->path, new->path) != 0 || !old->error != !new->error;

  free_match (new);
  return is_stale;
}

gboolean
umber_snapshot_is_stale (UmberSnapshot *self)
{
  return g_hash_table_find (self->places, is_place_stale, NULL) != NULL ||
         g_hash_table_find (self->matches, is_match_stale, NULL) != NULL;
}
