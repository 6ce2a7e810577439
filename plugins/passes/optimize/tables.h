/* What a pass notes about values while it runs. All of it lives in the pass's arena, and the maps
 * grow as the pass makes new values. */

#pragma once

#include <string.h>
#include <umber-plugin.h>

typedef struct
{
  UmberValue *items;
  guint length;
} ValueList;

/* From a value to another, or to a number. What was never set is 0. */
typedef struct
{
  UmberArena *arena;
  guint32 *items;
  guint length;
} ValueMap;

/* From a value to a record of the pass's own. What was never set is NULL. */
typedef struct
{
  UmberArena *arena;
  ValueMap indices;
  gpointer *notes;
  guint n_notes;
} NoteMap;

static inline void
value_list_add (ValueList  *list,
                UmberArena *arena,
                UmberValue  value)
{
  umber_arena_append (arena, list->items, list->length, value);
}

static inline guint32
value_map_get (const ValueMap *map,
               UmberValue      key)
{
  return key < map->length ? map->items[key] : 0;
}

static inline void
value_map_set (ValueMap  *map,
               UmberValue key,
               guint32    item)
{
  if (G_UNLIKELY (key >= map->length))
    {
      guint length = key + key / 2 + 256;
      guint32 *items = umber_arena_new0 (map->arena, guint32, length);

      if (map->length > 0)
        memcpy (items, map->items, map->length * sizeof *items);
      map->items = items;
      map->length = length;
    }
  map->items[key] = item;
}

static inline NoteMap
note_map_new (UmberArena *arena)
{
  return (NoteMap) { .arena = arena, .indices = { arena } };
}

static inline gpointer
note_map_get (const NoteMap *map,
              UmberValue     key)
{
  guint index = value_map_get (&map->indices, key);

  return index > 0 && map->notes ? map->notes[index - 1] : NULL;
}

static inline void
note_map_set (NoteMap   *map,
              UmberValue key,
              gpointer   note)
{
  umber_arena_append (map->arena, map->notes, map->n_notes, note);
  value_map_set (&map->indices, key, map->n_notes);
}
