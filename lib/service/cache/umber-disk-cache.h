/* Results of earlier compiles, on disk. */

#pragma once

#include <gio/gio.h>

#include "umber-version.h"

G_BEGIN_DECLS

#define UMBER_TYPE_DISK_CACHE (umber_disk_cache_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberDiskCache, umber_disk_cache, UMBER, DISK_CACHE, GObject)

UMBER_AVAILABLE_IN_1_0
UmberDiskCache *umber_disk_cache_new (const char *path);
UMBER_AVAILABLE_IN_1_0
const char *umber_disk_cache_get_path (UmberDiskCache *self);

UMBER_AVAILABLE_IN_1_0
guint64 umber_disk_cache_get_limit (UmberDiskCache *self);
UMBER_AVAILABLE_IN_1_0
gboolean umber_disk_cache_set_limit (UmberDiskCache *self, guint64 limit, GError **error);

UMBER_AVAILABLE_IN_1_0
guint64 umber_disk_cache_measure (UmberDiskCache *self, guint64 *n_entries);
UMBER_AVAILABLE_IN_1_0
gboolean umber_disk_cache_clear (UmberDiskCache *self, GError **error);

G_END_DECLS
