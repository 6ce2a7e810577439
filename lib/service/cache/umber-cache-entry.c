/* An entry is one file: a header, the result as a GVariant, and the trail.
 *
 * A shader's latest entry is named after its slot, so a look-up learns the trail and, as a rule,
 * has the result with one read. An entry that it displaces is renamed after its whole key, and is
 * found again when an edit is undone. Nothing is locked: whatever file a name leads to, it counts
 * only if it is whole and states the key that is wanted. */

#include "umber-cache-private.h"

#include <fcntl.h>
#include <stdio.h>

#include "umber-file.h"
#include "umber-result-private.h"

/* An entry's mtime tells when it was last of use, to within this many seconds. */
#define AGE_PRECISION 3600

typedef struct
{
  guint8 checksum[16]; /* of all that follows; it guards against damage, not against malice */
  UmberDigest key;
  guint64 result_size;
} Header;

typedef struct
{
  char *path;
  struct stat status;
  GBytes *bytes;
  const Header *header;
} Entry;

static void
clear_entry (Entry *entry)
{
  g_free (entry->path);
  g_bytes_unref (entry->bytes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Entry, clear_entry)

static UmberDigest
sum_up (const Header *header,
        gsize         entry_size)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_MD5);

  g_checksum_update (checksum, (const guchar *) header + sizeof header->checksum,
                     entry_size - sizeof header->checksum);
  return umber_checksum_finish (checksum);
}

static gboolean
read_entry (UmberDiskCache    *self,
            const UmberDigest *name,
            Entry             *entry)
{
  UmberDigest sum;
  gsize size;

  entry->path = umber_cache_get_entry_path (self, name);
  entry->bytes = umber_read_file (entry->path, &entry->status, NULL);
  if (entry->bytes == NULL)
    return FALSE;

  entry->header = g_bytes_get_data (entry->bytes, &size);
  if (size < sizeof (Header) || entry->header->result_size > size - sizeof (Header))
    return FALSE;

  sum = sum_up (entry->header, size);
  return memcmp (sum.bytes, entry->header->checksum, sizeof entry->header->checksum) == 0;
}

static UmberResult *
use_entry (const Entry       *entry,
           const UmberDigest *key)
{
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (GVariant) variant = NULL;

  if (!umber_digest_equal (&entry->header->key, key))
    return NULL;

  if (entry->status.st_mtime < g_get_real_time () / G_USEC_PER_SEC - AGE_PRECISION)
    utimensat (AT_FDCWD, entry->path, NULL, 0);

  bytes = g_bytes_new_from_bytes (entry->bytes, sizeof (Header), entry->header->result_size);
  variant = g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE_VARDICT, bytes, FALSE));
  return umber_result_new_from_variant (variant, NULL);
}

UmberResult *
umber_cache_look_up (UmberDiskCache  *self,
                     UmberTracer     *tracer,
                     UmberCacheQuery *query)
{
  g_auto (Entry) latest = { NULL };
  g_auto (Entry) earlier = { NULL };
  const UmberDigest *state;
  gsize trail_start;
  UmberDigest key;

  if (!read_entry (self, &query->slot, &latest))
    return NULL;

  trail_start = sizeof (Header) + latest.header->result_size;
  query->is_taken = TRUE;
  query->occupant = latest.header->key;
  query->trail = g_bytes_new ((const char *) latest.header + trail_start,
                              g_bytes_get_size (latest.bytes) - trail_start);

  state = umber_tracer_get_state (tracer, query->trail);
  if (state == NULL)
    return NULL;

  key = umber_cache_make_key (&query->slot, state);
  if (umber_digest_equal (&key, &query->occupant))
    return use_entry (&latest, &key);
  return read_entry (self, &key, &earlier) ? use_entry (&earlier, &key) : NULL;
}

static GBytes *
make_entry (GBytes            *trail,
            const UmberDigest *key,
            GVariant          *result)
{
  gsize result_size = g_variant_get_size (result);
  gsize size = sizeof (Header) + result_size + g_bytes_get_size (trail);
  Header *header = g_malloc (size);
  UmberDigest sum;

  *header = (Header) { .key = *key, .result_size = result_size };
  g_variant_store (result, header + 1);
  memcpy ((char *) (header + 1) + result_size, g_bytes_get_data (trail, NULL),
          g_bytes_get_size (trail));

  sum = sum_up (header, size);
  memcpy (header->checksum, sum.bytes, sizeof header->checksum);
  return g_bytes_new_take (header, size);
}

static void
displace (UmberDiskCache    *self,
          const char        *slot_path,
          const UmberDigest *occupant)
{
  g_autofree char *path = umber_cache_get_entry_path (self, occupant);
  g_autofree char *folder = NULL;

  if (rename (slot_path, path) != 0 && mkdir (folder = g_path_get_dirname (path), 0777) == 0)
    rename (slot_path, path);
}

gboolean
umber_cache_store (UmberDiskCache         *self,
                   const UmberCacheQuery  *query,
                   GBytes                 *trail,
                   const UmberDigest      *key,
                   UmberResult            *result,
                   gboolean                with_reflection,
                   GError                **error)
{
  g_autoptr (GVariant) variant = g_variant_ref_sink (umber_result_to_variant (result,
                                                                              with_reflection));
  g_autoptr (GBytes) entry = make_entry (trail, key, variant);
  g_autofree char *path = umber_cache_get_entry_path (self, &query->slot);

  if (!umber_cache_reserve (self, g_bytes_get_size (entry), error))
    return FALSE;

  if (query->is_taken)
    displace (self, path, &query->occupant);
  return umber_write_outputs (&(UmberOutput) { path, entry, .is_unchecked = TRUE }, 1, NULL, TRUE,
                              error);
}
