/* An open-addressed set of handles, for interning. The caller hashes and compares, so a lookup is
 * a plain loop with nothing to call:
 *
 *   for (slot = umber_handle_set_first (set, hash); slot->handle; slot = …_next (set, slot))
 *     if (slot->hash == hash && is_equal (slot->handle))
 *       return slot->handle;
 *   umber_handle_set_fill (set, slot, hash, new_handle);
 */

#pragma once

#include <glib.h>
#include <string.h>

typedef struct
{
  guint32 hash;
  guint32 handle;
} UmberSlot;

typedef struct
{
  UmberSlot *slots;
  guint32 n_slots;
  guint32 n_handles;
} UmberHandleSet;

static inline guint32
umber_hash_mix (guint32 hash,
                guint32 word)
{
  hash = (hash ^ word) * 0x9e3779b1u;
  return hash ^ (hash >> 15);
}

static inline void
umber_handle_set_init (UmberHandleSet *set,
                       guint32         n_slots)
{
  /* Not g_new0(), since calloc() passes over the blocks that the thread has just freed. */
  *set = (UmberHandleSet) { g_new (UmberSlot, n_slots), n_slots, 0 };
  memset (set->slots, 0, n_slots * sizeof (UmberSlot));
}

static inline void
umber_handle_set_clear (UmberHandleSet *set)
{
  g_free (set->slots);
}

static inline UmberSlot *
umber_handle_set_first (UmberHandleSet *set,
                        guint32         hash)
{
  return &set->slots[hash & (set->n_slots - 1)];
}

static inline UmberSlot *
umber_handle_set_next (UmberHandleSet *set,
                       UmberSlot      *slot)
{
  return slot + 1 < set->slots + set->n_slots ? slot + 1 : set->slots;
}

static inline void
umber_handle_set_fill (UmberHandleSet *set,
                       UmberSlot      *slot,
                       guint32         hash,
                       guint32         handle)
{
  UmberHandleSet old;

  set->n_handles += slot->handle == 0;
  *slot = (UmberSlot) { hash, handle };
  if (G_LIKELY (set->n_handles * 2 <= set->n_slots))
    return;

  old = *set;
  umber_handle_set_init (set, old.n_slots * 4);
  set->n_handles = old.n_handles;
  for (guint32 i = 0; i < old.n_slots; i++)
    if (old.slots[i].handle != 0)
      {
        for (slot = umber_handle_set_first (set, old.slots[i].hash); slot->handle != 0;)
          slot = umber_handle_set_next (set, slot);
        *slot = old.slots[i];
      }
  umber_handle_set_clear (&old);
}
