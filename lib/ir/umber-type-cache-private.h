/* How the type cache is stored. */

#pragma once

#include "umber-arena-private.h"
#include "umber-handle-set-private.h"
#include "umber-type-cache.h"

#define UMBER_N_SHARED_TYPES (UMBER_NUMERIC (UMBER_BASE_F64, 4, 4) + 1)

struct _UmberTypeCache
{
  GObject parent_instance;

  UmberArena *arena;
  const UmberTypeInfo **own; /* from handle UMBER_N_SHARED_TYPES on */
  guint n_own;
  UmberHandleSet interned;
  GHashTable *placements;    /* what umber-layout.c has worked out so far, or NULL */

  /* Who may use the checked API; see umber-access-private.h. */
  gpointer holder;
  guint rights;
};

extern const UmberTypeInfo umber_shared_types[UMBER_N_SHARED_TYPES];

gboolean umber_is_possible_image (const UmberTypeInfo *image);

/* What a sparse read gives. Its names are the IR's own, and part of those ops' type rule. */
#define UMBER_SPARSE_TEXEL "SparseTexel"
UmberType umber_get_sparse_texel (UmberTypeCache *cache, UmberType texel);

/* A handle that the cache never gave out reads as void. */
static inline const UmberTypeInfo *
umber_type_info (UmberTypeCache *cache,
                 UmberType       type)
{
  if (type < UMBER_N_SHARED_TYPES)
    return &umber_shared_types[type];

  type -= UMBER_N_SHARED_TYPES;
  return G_LIKELY (type < cache->n_own) ? cache->own[type] : &umber_shared_types[UMBER_NONE];
}

static inline guint32
umber_saturate (guint64 number)
{
  return (guint32) MIN (number, G_MAXUINT32);
}
