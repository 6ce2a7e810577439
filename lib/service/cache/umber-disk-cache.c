/* Keeps the cache's folder within its limit.
 *
 * Measuring many entries is slow, so a ledger holds their total size. A process books room there
 * before it writes, a mebibyte at a time, and never gives any back: so even if it is killed, the
 * ledger errs on the high side. Whoever takes it past the limit measures, and removes the entries
 * that were least recently used. */

#include "umber-cache-private.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "umber-file.h"

#define MIB (G_GUINT64_CONSTANT (1) << 20)
#define DEFAULT_LIMIT (4096 * MIB)
#define BLOCK_SIZE 4096 /* what a file takes at least */
#define NAME_BYTES 20   /* of a digest; the entry has all of its key */

/* A temporary file of this age, in seconds, is what a killed process left. */
#define ABANDONED_AGE 3600

/**
 * UmberDiskCache:
 *
 * A folder with the results of earlier compiles, for [class@Umber.Batch].
 *
 * Any number of threads and processes may use one folder at once. What is damaged in it is compiled
 * again. A shader is never cached if a feature of the application's own had a part in it, since
 * nothing tells whether that feature's code has changed.
 *
 * Since: 1.0
 */
struct _UmberDiskCache
{
  GObject parent_instance;

  char *path;
  char *entries; /* everything else in the folder may be the user's */

  GMutex mutex;
  guint64 credit; /* booked, and not yet used */
};

G_DEFINE_FINAL_TYPE (UmberDiskCache, umber_disk_cache, G_TYPE_OBJECT)

static void
umber_disk_cache_finalize (GObject *object)
{
  UmberDiskCache *self = UMBER_DISK_CACHE (object);

  g_free (self->path);
  g_free (self->entries);
  g_mutex_clear (&self->mutex);

  G_OBJECT_CLASS (umber_disk_cache_parent_class)->finalize (object);
}

static void
umber_disk_cache_class_init (UmberDiskCacheClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_disk_cache_finalize;
}

static void
set_path (UmberDiskCache *self,
          char           *path)
{
  g_free (self->path);
  g_free (self->entries);
  self->path = path;
  self->entries = g_build_filename (path, "umber-results", NULL);
}

static void
umber_disk_cache_init (UmberDiskCache *self)
{
  g_mutex_init (&self->mutex);
  set_path (self, g_build_filename (g_get_user_cache_dir (), "umber", NULL));
}

/**
 * umber_disk_cache_new:
 * @path: (type filename) (nullable): a folder, or `NULL` for `umber` in the user's cache folder
 *
 * The folder is made when there is something to keep in it.
 *
 * Returns: (transfer full): a cache
 * Since: 1.0
 */
UmberDiskCache *
umber_disk_cache_new (const char *path)
{
  UmberDiskCache *self = g_object_new (UMBER_TYPE_DISK_CACHE, NULL);

  if (path != NULL)
    set_path (self, g_canonicalize_filename (path, NULL));
  return self;
}

/**
 * umber_disk_cache_get_path:
 * @self: a cache
 *
 * Returns: (type filename): its folder
 * Since: 1.0
 */
const char *
umber_disk_cache_get_path (UmberDiskCache *self)
{
  g_return_val_if_fail (UMBER_IS_DISK_CACHE (self), NULL);

  return self->path;
}

char *
umber_cache_get_entry_path (UmberDiskCache    *self,
                            const UmberDigest *name)
{
  GString *path = g_string_new (self->entries);

  for (guint i = 0; i < NAME_BYTES; i++)
    {
      if (i < 2)
        g_string_append_c (path, '/');
      g_string_append_c (path, "0123456789abcdef"[name->bytes[i] >> 4]);
      g_string_append_c (path, "0123456789abcdef"[name->bytes[i] & 15]);
    }
  return g_string_free (path, FALSE);
}

static guint64
round_to_blocks (guint64 size)
{
  return (size + BLOCK_SIZE - 1) / BLOCK_SIZE * BLOCK_SIZE;
}

typedef struct
{
  gint64 used_at; /* in microseconds */
  guint64 size;
  guint8 folder;
  char name[2 * NAME_BYTES - 1];
} Listed;

static char *
get_listed_path (UmberDiskCache *self,
                 const Listed   *listed)
{
  return g_strdup_printf ("%s/%02x/%s", self->entries, listed->folder, listed->name);
}

static void
list_folder (UmberDiskCache *self,
             guint8          number,
             GArray         *list)
{
  Listed listed = { .folder = number };
  g_autofree char *folder = get_listed_path (self, &listed);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  gint64 now = g_get_real_time () / G_USEC_PER_SEC;
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    {
      g_autofree char *path = g_strconcat (folder, name, NULL);
      struct stat status;

      if (lstat (path, &status) != 0 || !S_ISREG (status.st_mode))
        continue;

      if (g_str_has_prefix (name, UMBER_TEMPORARY_PREFIX) && status.st_mtime < now - ABANDONED_AGE)
        unlink (path);
      else if (g_strlcpy (listed.name, name, sizeof listed.name) == sizeof listed.name - 1)
        {
          listed.used_at = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
          listed.size = round_to_blocks (status.st_size);
          g_array_append_val (list, listed);
        }
    }
}

static GArray *
list_entries (UmberDiskCache *self,
              guint64        *total)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (Listed));

  for (guint folder = 0; folder <= G_MAXUINT8; folder++)
    list_folder (self, folder, list);

  *total = 0;
  for (guint i = 0; i < list->len; i++)
    *total += g_array_index (list, Listed, i).size;
  return list;
}

static int
compare_ages (gconstpointer a,
              gconstpointer b)
{
  const Listed *first = a;
  const Listed *second = b;

  return (first->used_at > second->used_at) - (first->used_at < second->used_at);
}

/* Removes the oldest entries until at most @goal is left, and gives what is left in @total. */
static gboolean
shrink (UmberDiskCache  *self,
        guint64          goal,
        guint64         *total,
        GError         **error)
{
  g_autoptr (GArray) list = list_entries (self, total);

  g_array_sort (list, compare_ages);
  for (guint i = 0; i < list->len && (*total > goal || goal == 0); i++)
    {
      const Listed *listed = &g_array_index (list, Listed, i);
      g_autofree char *path = get_listed_path (self, listed);

      if (unlink (path) != 0 && errno != ENOENT)
        return umber_set_file_error (error, "remove", path);
      *total -= listed->size;
    }
  return TRUE;
}

/* The number is there twice, the second time inverted, so that damage shows. */
static gboolean
update_locked_ledger (UmberDiskCache  *self,
                      int              ledger,
                      const char      *path,
                      guint64          booking,
                      guint64          limit,
                      GError         **error)
{
  guint64 total[2];
  gboolean is_sound = pread (ledger, total, sizeof total, 0) == sizeof total && total[0] == ~total[1];

  /* A tenth more goes than must, or each new entry would have all of them measured. */
  if ((!is_sound || booking == 0 || total[0] + booking > limit) &&
      !shrink (self, booking > 0 ? limit - limit / 10 - booking : limit, &total[0], error))
    return FALSE;

  total[0] += booking;
  total[1] = ~total[0];
  return pwrite (ledger, total, sizeof total, 0) == sizeof total ||
         umber_set_file_error (error, "write", path);
}

/* Makes the entries and @booking, which is at most half of @limit, fit within that. */
static gboolean
update_ledger (UmberDiskCache  *self,
               guint64          booking,
               guint64          limit,
               GError         **error)
{
  g_autofree char *path = g_build_filename (self->entries, "ledger", NULL);
  gboolean updated;
  int ledger;

  if (g_mkdir_with_parents (self->entries, 0777) != 0 ||
      (ledger = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0666)) < 0)
    return umber_set_file_error (error, "write", path);

  /* Where the file system has no locks, a booking may be lost until the next measuring. */
  flock (ledger, LOCK_EX);
  updated = update_locked_ledger (self, ledger, path, booking, limit, error);
  close (ledger);
  return updated;
}

gboolean
umber_cache_reserve (UmberDiskCache  *self,
                     gsize            size,
                     GError         **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  guint64 needed = round_to_blocks (size);

  if (needed > self->credit)
    {
      guint64 limit = umber_disk_cache_get_limit (self);
      guint64 booking = MAX (needed, MIN (MIB, limit / 64));

      if (needed > limit / 2 || !update_ledger (self, booking, limit, error))
        return FALSE;
      self->credit = booking;
    }

  self->credit -= needed;
  return TRUE;
}

/**
 * umber_disk_cache_get_limit:
 * @self: a cache
 *
 * Returns: how many bytes its entries may take; 4 GiB unless a limit was set
 * Since: 1.0
 */
guint64
umber_disk_cache_get_limit (UmberDiskCache *self)
{
  g_autofree char *path = NULL;
  g_autofree char *text = NULL;
  guint64 limit = DEFAULT_LIMIT;

  g_return_val_if_fail (UMBER_IS_DISK_CACHE (self), 0);

  path = g_build_filename (self->entries, "limit", NULL);
  if (g_file_get_contents (path, &text, NULL, NULL) &&
      !g_ascii_string_to_unsigned (g_strstrip (text), 10, 0, G_MAXINT64, &limit, NULL))
    return DEFAULT_LIMIT;
  return limit;
}

static gboolean
apply_limit (UmberDiskCache  *self,
             guint64          limit,
             GError         **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  self->credit = 0;
  return update_ledger (self, 0, limit, error);
}

/**
 * umber_disk_cache_set_limit:
 * @self: a cache
 * @limit: how many bytes its entries may take
 * @error: return location for an error
 *
 * Notes the limit in the folder, for all who use it, and removes what goes beyond it.
 *
 * Returns: `FALSE` with @error set if the folder cannot be changed
 * Since: 1.0
 */
gboolean
umber_disk_cache_set_limit (UmberDiskCache  *self,
                            guint64          limit,
                            GError         **error)
{
  g_autofree char *path = NULL;
  g_autofree char *digits = NULL;
  g_autoptr (GBytes) text = NULL;

  g_return_val_if_fail (UMBER_IS_DISK_CACHE (self), FALSE);

  path = g_build_filename (self->entries, "limit", NULL);
  digits = g_strdup_printf ("%" G_GUINT64_FORMAT "\n", MIN (limit, G_MAXINT64));
  text = g_bytes_new (digits, strlen (digits));
  return umber_write_outputs (&(UmberOutput) { path, text, .is_unchecked = TRUE }, 1, NULL, TRUE,
                              error) &&
         apply_limit (self, limit, error);
}

/**
 * umber_disk_cache_measure:
 * @self: a cache
 * @n_entries: (out) (optional): how many entries it has
 *
 * Returns: how many bytes they take, each rounded up to 4 KiB
 * Since: 1.0
 */
guint64
umber_disk_cache_measure (UmberDiskCache *self,
                          guint64        *n_entries)
{
  g_autoptr (GArray) list = NULL;
  guint64 total;

  g_return_val_if_fail (UMBER_IS_DISK_CACHE (self), 0);

  list = list_entries (self, &total);
  if (n_entries != NULL)
    *n_entries = list->len;
  return total;
}

/**
 * umber_disk_cache_clear:
 * @self: a cache
 * @error: return location for an error
 *
 * Removes every entry. The limit stays, and so does any file that is not the cache's own.
 *
 * Returns: `FALSE` with @error set if the folder cannot be changed
 * Since: 1.0
 */
gboolean
umber_disk_cache_clear (UmberDiskCache  *self,
                        GError         **error)
{
  g_return_val_if_fail (UMBER_IS_DISK_CACHE (self), FALSE);

  return !g_file_test (self->entries, G_FILE_TEST_EXISTS) || apply_limit (self, 0, error);
}
