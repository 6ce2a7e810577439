/* Memory that is handed out by moving a pointer, and freed all at once. */

#pragma once

#include "umber-version.h"

G_BEGIN_DECLS

typedef struct _UmberArena UmberArena;

UMBER_AVAILABLE_IN_1_0
UmberArena *umber_arena_new (void);
UMBER_AVAILABLE_IN_1_0
void umber_arena_free (UmberArena *arena);

/* Zeroed, aligned to 8 bytes, and never NULL, even when @size is 0. */
UMBER_AVAILABLE_IN_1_0
gpointer umber_arena_alloc (UmberArena *arena, gsize size) __attribute__ ((returns_nonnull));
UMBER_AVAILABLE_IN_1_0
gpointer umber_arena_memdup (UmberArena *arena, gconstpointer data, gsize size)
  __attribute__ ((returns_nonnull));
/* NULL gives NULL. */
UMBER_AVAILABLE_IN_1_0
char *umber_arena_strdup (UmberArena *arena, const char *text);
UMBER_AVAILABLE_IN_1_0
char *umber_arena_printf (UmberArena *arena, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Makes room for one more item in an array that only this function has allocated, and returns
 * the array, which may have moved. An empty array is NULL. */
UMBER_AVAILABLE_IN_1_0
gpointer umber_arena_grow (UmberArena *arena, gpointer items, gsize n_items, gsize item_size)
  __attribute__ ((returns_nonnull));

#define umber_arena_new0(arena, Type, count) \
  ((Type *) umber_arena_alloc ((arena), sizeof (Type) * (count)))

/* Appends to the array @items of @count items. Both are variables, and both are updated. */
#define umber_arena_append(arena, items, count, ...)                                \
  G_STMT_START                                                                      \
  {                                                                                 \
    __typeof__ (*(items)) umber_item_ = __VA_ARGS__;                                \
    (items) = umber_arena_grow ((arena), (items), (count),                          \
                                sizeof (__typeof__ (umber_item_)));                 \
    (items)[(count)++] = umber_item_;                                               \
  }                                                                                 \
  G_STMT_END

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UmberArena, umber_arena_free)

G_END_DECLS
