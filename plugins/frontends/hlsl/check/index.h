/* A hash table in the arena, for the lists that a generated shader makes long: the symbols of a
 * scope, the overloads of a name and the instances of a template. */

#pragma once

#include "unit.h"

typedef struct HlslIndexEntry HlslIndexEntry;

struct HlslIndexEntry
{
  gsize key;
  gpointer item;
  HlslIndexEntry *next;
};

/* It is empty when it is zero. */
typedef struct
{
  HlslIndexEntry **buckets;
  guint n_entries;
  guint bits; /* of a bucket's number */
} HlslIndex;

static inline gsize
hlsl_mix_key (gsize key,
              gsize more)
{
  return (key ^ key >> 29) * 1000003 + more;
}

void hlsl_index_add (UmberArena *arena, HlslIndex *index, gsize key, gpointer item);
const HlslIndexEntry *hlsl_index_find (const HlslIndex *index, gsize key);
const HlslIndexEntry *hlsl_index_find_older (const HlslIndexEntry *entry);

/* The entries that have @key, the newest first. */
#define HLSL_FOREACH_ENTRY(entry, index, key)                                     \
  for (const HlslIndexEntry *entry = hlsl_index_find (index, key); entry != NULL; \
       (entry) = hlsl_index_find_older (entry))
