/* The fast path of an arena, for the library to inline. */

#pragma once

#include "umber-arena.h"

/* AddressSanitizer sees an overrun only if it is told of the blocks, and they have gaps between. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define UMBER_ARENA_GAP 16
#else
#define UMBER_ARENA_GAP 0
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
#endif

typedef struct _UmberChunk UmberChunk;

struct _UmberArena
{
  char *next;
  gsize room;
  UmberChunk *chunks;
} __attribute__ ((aligned (8)));

gpointer umber_arena_take_from_new_chunk (UmberArena *arena, gsize size)
  __attribute__ ((cold, returns_nonnull));

/* Like umber_arena_alloc(), but not zeroed. */
static inline gpointer
umber_arena_take (UmberArena *arena,
                  gsize       size)
{
  gsize taken = (size + UMBER_ARENA_GAP + 7) & ~(gsize) 7;
  gpointer block = arena->next;

  if (G_UNLIKELY (taken > arena->room))
    block = umber_arena_take_from_new_chunk (arena, taken);
  else
    {
      arena->room -= taken;
      arena->next += taken;
    }

  ASAN_UNPOISON_MEMORY_REGION (block, size);
  return block;
}

static inline gpointer
umber_arena_take_zeroed (UmberArena *arena,
                         gsize       size)
{
  return memset (umber_arena_take (arena, size), 0, size);
}

static inline gpointer
umber_arena_take_copy (UmberArena    *arena,
                       gconstpointer  data,
                       gsize          size)
{
  gpointer copy = umber_arena_take (arena, size);

  return size > 0 ? memcpy (copy, data, size) : copy;
}
