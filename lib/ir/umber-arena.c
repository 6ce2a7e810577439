/* An arena is a list of chunks, of which only the newest has room. */

#include "umber-arena-private.h"

/* Small enough that malloc recycles it, and does not go back to the kernel for each compile. */
#define CHUNK_SIZE ((gsize) 32 * 1024)

/* Many arenas need no more than this, which comes with the arena from malloc's quickest list. */
#define FIRST_ROOM ((gsize) 992)

struct _UmberChunk
{
  UmberChunk *older;
  guint64 data[];
};

UmberArena *
umber_arena_new (void)
{
  UmberArena *arena = g_malloc (sizeof *arena + FIRST_ROOM);

  *arena = (UmberArena) { (char *) (arena + 1), FIRST_ROOM };
  ASAN_POISON_MEMORY_REGION (arena->next, FIRST_ROOM);
  return arena;
}

void
umber_arena_free (UmberArena *arena)
{
  while (arena->chunks != NULL)
    {
      UmberChunk *chunk = arena->chunks;

      arena->chunks = chunk->older;
      g_free (chunk);
    }
  g_free (arena);
}

gpointer
umber_arena_take_from_new_chunk (UmberArena *arena,
                                 gsize       size)
{
  gboolean is_large = size > CHUNK_SIZE / 4;
  UmberChunk *chunk = g_malloc (sizeof (UmberChunk) + (is_large ? size : CHUNK_SIZE));

  ASAN_POISON_MEMORY_REGION (chunk->data, is_large ? size : CHUNK_SIZE);
  chunk->older = arena->chunks;
  arena->chunks = chunk;

  /* A large block has its chunk to itself, and the current one stays in use. */
  if (!is_large)
    {
      arena->next = (char *) chunk->data + size;
      arena->room = CHUNK_SIZE - size;
    }
  return chunk->data;
}

gpointer
umber_arena_alloc (UmberArena *arena,
                   gsize       size)
{
  return umber_arena_take_zeroed (arena, size);
}

gpointer
umber_arena_memdup (UmberArena    *arena,
                    gconstpointer  data,
                    gsize          size)
{
  return umber_arena_take_copy (arena, data, size);
}

char *
umber_arena_strdup (UmberArena *arena,
                    const char *text)
{
  return text != NULL ? umber_arena_memdup (arena, text, strlen (text) + 1) : NULL;
}

char *
umber_arena_printf (UmberArena *arena,
                    const char *format,
                    ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  return umber_arena_strdup (arena, text);
}

G_GNUC_NO_INLINE static gpointer
double_capacity (UmberArena *arena,
                 gpointer    items,
                 gsize       size)
{
  return memcpy (umber_arena_take (arena, 2 * size), items, size);
}

gpointer
umber_arena_grow (UmberArena *arena,
                  gpointer    items,
                  gsize       n_items,
                  gsize       item_size)
{
  /* Capacities are the powers of two from 4 up, so the count says when one is used up. */
  if (n_items == 0)
    return umber_arena_take (arena, 4 * item_size);
  if ((n_items & (n_items - 1)) != 0 || n_items < 4)
    return items;
  return double_capacity (arena, items, n_items * item_size);
}
