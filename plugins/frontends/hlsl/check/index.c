#include "index.h"

#define FIRST_BITS 4

static HlslIndexEntry **
get_bucket (const HlslIndex *index,
            gsize            key)
{
  return &index->buckets[key * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> (64 - index->bits)];
}

/* Each bucket splits in two, and its entries keep their order. */
static void
grow (UmberArena *arena,
      HlslIndex  *index)
{
  HlslIndex old = *index;

  index->bits = MAX (old.bits + 1, FIRST_BITS);
  index->buckets = umber_arena_new0 (arena, HlslIndexEntry *, (gsize) 1 << index->bits);

  for (gsize i = 0; i < old.n_entries; i++)
    {
      HlslIndexEntry **ends[2] = { &index->buckets[2 * i], &index->buckets[2 * i + 1] };

      for (HlslIndexEntry *entry = old.buckets[i]; entry != NULL; entry = entry->next)
        {
          guint half = get_bucket (index, entry->key) != &index->buckets[2 * i];

          *ends[half] = entry;
          ends[half] = &entry->next;
        }
      *ends[0] = *ends[1] = NULL;
    }
}

void
hlsl_index_add (UmberArena *arena,
                HlslIndex  *index,
                gsize       key,
                gpointer    item)
{
  HlslIndexEntry **bucket;

  if (index->buckets == NULL || index->n_entries >> index->bits != 0)
    grow (arena, index);

  bucket = get_bucket (index, key);
  *bucket = umber_arena_memdup (arena, &(HlslIndexEntry) { key, item, *bucket }, sizeof **bucket);
  index->n_entries++;
}

static const HlslIndexEntry *
find_from (const HlslIndexEntry *entry,
           gsize                 key)
{
  while (entry != NULL && entry->key != key)
    entry = entry->next;
  return entry;
}

const HlslIndexEntry *
hlsl_index_find (const HlslIndex *index,
                 gsize            key)
{
  return index->buckets != NULL ? find_from (*get_bucket (index, key), key) : NULL;
}

const HlslIndexEntry *
hlsl_index_find_older (const HlslIndexEntry *entry)
{
  return find_from (entry->next, entry->key);
}
