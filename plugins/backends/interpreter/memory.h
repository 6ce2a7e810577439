/* Where pointers point. Every access is checked here, so none leaves its memory. */

#pragma once

#include "program.h"

typedef enum
{
  MEMORY_CELLS,       /* a variable that has no binding: an offset counts cells */
  MEMORY_BYTES,       /* a buffer */
  MEMORY_ADDRESSES,   /* all buffers: an offset is a device address */
  MEMORY_BUFFERS,     /* an array of buffers, which has only elements */
  MEMORY_DESCRIPTORS, /* images or samplers: an offset counts them */
} MemoryKind;

/* Who wrote a shared cell last, and after how many barriers. */
typedef struct
{
  guint64 epoch;
  const Lane *lane; /* NULL after the atomics of several */
  gboolean is_atomic;
} Author;

struct Memory
{
  MemoryKind kind;
  gsize size;

  Cell *cells;
  Author *authors; /* if the cells are shared */

  guint8 *bytes;
  guint8 *undefined; /* 1 for each such byte; NULL while there is none */

  const UmberBinding *binding;
  Memory *buffers; /* one for each of the launch's memories, and before those an empty one */
};

/* The bytes of a buffer or an image, among @buffers. */
Memory *memory_of (Memory *buffers, const UmberDescriptor *descriptor);
void memory_mark (Memory *self, guint64 offset, gsize n_bytes, gboolean is_undefined);
gboolean memory_is_marked (const Memory *self, guint64 offset, gsize n_bytes);

/* @whole is what @pointer points to. */
Cell pointer_to_part (Cell pointer, const Shape *whole, guint64 index);

/* @node is to blame for an access that is out of bounds. An atomic one races with no other. */
void memory_read (Lane *lane, const Node *node, Cell pointer, const Shape *shape, Cell *cells);
void memory_write (Lane *lane, const Node *node, Cell pointer, const Shape *shape,
                   const Cell *cells);
