/* The file system as one batch sees it. Each path is looked at once and each file is read once, so
 * all shaders see one version of a file, and the cache's key is made of the very bytes that were
 * compiled. Any thread may call. All that it gives lives as long as the snapshot. */

#pragma once

#include "umber-context.h"
#include "umber-digest-private.h"
#include "umber-output.h"

typedef struct _UmberSnapshot UmberSnapshot;
typedef struct _UmberSnapshotFile UmberSnapshotFile;

/* What a path led to. */
typedef struct
{
  UmberSnapshotFile *file; /* NULL if there is none */
  gboolean is_regular;
  int error_number;
} UmberPlace;

/* What umber_find_in_any_case() said. */
typedef struct
{
  char *path;
  GError *error;
} UmberCaseMatch;

UmberSnapshot *umber_snapshot_new (void);
void umber_snapshot_free (UmberSnapshot *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (UmberSnapshot, umber_snapshot_free)

/* When it was made, as g_get_real_time() counts. */
gint64 umber_snapshot_get_time (UmberSnapshot *self);

const UmberPlace *umber_snapshot_look (UmberSnapshot *self, const char *path);
const UmberCaseMatch *umber_snapshot_match_case (UmberSnapshot *self, const char *path,
                                                 gsize n_exact);
/* @path is what led to @place. */
GBytes *umber_place_read (const UmberPlace *place, const char *path, GError **error);

const char *umber_snapshot_file_get_identity (UmberSnapshotFile *file);
GBytes *umber_snapshot_file_read (UmberSnapshotFile *file, GError **error);
/* NULL if it cannot be read. */
const UmberDigest *umber_snapshot_file_get_digest (UmberSnapshotFile *file);
/* As umber_context_prepare_once(), for a file that was read. */
gconstpointer umber_snapshot_file_share (UmberSnapshotFile *file, UmberPrepareFunc prepare,
                                         GDestroyNotify destroy);

/* These two are for when no other thread uses the snapshot. */
void umber_snapshot_list_files (UmberSnapshot *self, UmberFileSet *files);
/* Whether any question would now have another answer. */
gboolean umber_snapshot_is_stale (UmberSnapshot *self);
