/* What a batch needs of a cache. Any thread may call.
 *
 * A slot stands for all that is known before a compile: the request, the pipeline and the library.
 * The whole key is the slot and the state of the compile's trail. */

#pragma once

#include "umber-disk-cache.h"
#include "umber-pipeline.h"
#include "umber-tracer-private.h"

/* umber-disk-cache.c */
char *umber_cache_get_entry_path (UmberDiskCache *self, const UmberDigest *name);
/* Books room for an entry, which older ones may have to make. FALSE without an error means that it
 * is too large to keep. */
gboolean umber_cache_reserve (UmberDiskCache *self, gsize size, GError **error);

/* umber-cache-key.c. FALSE if the library has no build ID. */
gboolean umber_checksum_add_pipeline (GChecksum *checksum, UmberPipeline *pipeline);
UmberDigest umber_cache_make_slot (const UmberDigest *pipelines, UmberRequest *request);
UmberDigest umber_cache_make_key (const UmberDigest *slot, const UmberDigest *state);

/* umber-cache-entry.c */
typedef struct
{
  UmberDigest slot;

  /* What a look-up finds in the slot, if anything. The rest is NULL or zero before. */
  gboolean is_taken;
  UmberDigest occupant;
  GBytes *trail; /* owned */
} UmberCacheQuery;

static inline void
umber_cache_query_clear (UmberCacheQuery *query)
{
  g_clear_pointer (&query->trail, g_bytes_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UmberCacheQuery, umber_cache_query_clear)

UmberResult *umber_cache_look_up (UmberDiskCache *self, UmberTracer *tracer, UmberCacheQuery *query);
/* For a query that found no result. */
gboolean umber_cache_store (UmberDiskCache *self, const UmberCacheQuery *query, GBytes *trail,
                            const UmberDigest *key, UmberResult *result, gboolean with_reflection,
                            GError **error);
