/* What the reader's files share, and how bits become numbers. Nothing in a file is trusted: every
 * number is checked before it is used, and every list grows only as its items are read. */

#pragma once

#include <setjmp.h>

#include "format.h"

/* It may shrink too, and so keeps its capacity. */
typedef struct
{
  guint32 *items;
  guint length;
  guint capacity;
} List;

typedef struct
{
  UmberModule *module;
  UmberTypeCache *cache;
  UmberBuilder *builder;
  UmberArena *arena;
  const guint8 *bytes;
  gsize size;
  gsize position; /* in bits */
  GError **error;
  jmp_buf failure;

  List locals;
  List globals;
  List known;
  List open;
  List types;
  List operands; /* a stack, since constants are read in the middle of an instruction */
  List starts;   /* pairs of an instruction and the byte at which it starts */
  const char **strings;
  guint n_strings;
  guint type_depth;
  UmberType last_cast;
  UmberType last_constant;
} Reader;

/* read.c */
G_NORETURN void read_fail (Reader *r, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* read-type.c */
UmberType read_type (Reader *r);
UmberType read_pointer_type (Reader *r, guint order);
const char *read_name (Reader *r);

/* read-operand.c */
UmberValue read_operand (Reader *r);
const char *read_string (Reader *r);

static inline void
list_add (Reader  *r,
          List    *list,
          guint32  item)
{
  if (G_UNLIKELY (list->length == list->capacity))
    {
      guint32 *items = umber_arena_new0 (r->arena, guint32, list->capacity = 2 * list->length + 32);

      list->items = list->length > 0 ? memcpy (items, list->items, list->length * sizeof item) : items;
    }
  list->items[list->length++] = item;
}

/* At least 57 bits from the position on, with zeros past the end. */
static inline guint64
peek_bits (const Reader *r)
{
  gsize at = r->position / 8;
  guint64 word = 0;

  if (G_LIKELY (at + sizeof word <= r->size))
    memcpy (&word, r->bytes + at, sizeof word);
  else
    memcpy (&word, r->bytes + at, r->size - at);
  return GUINT64_FROM_LE (word) >> r->position % 8;
}

static inline void
skip_bits (Reader *r,
           guint   count)
{
  if (G_UNLIKELY (r->position + count > r->size * 8))
    read_fail (r, "the file ends too early");
  r->position += count;
}

static inline guint64
read_bits (Reader *r,
           guint   count)
{
  guint64 bits = peek_bits (r) & ((G_GUINT64_CONSTANT (1) << count) - 1);

  skip_bits (r, count);
  return bits;
}

static inline gboolean
read_flag (Reader *r)
{
  return (gboolean) read_bits (r, 1);
}

static inline guint
read_tag (Reader *r,
          guint   n_tags)
{
  guint tag = __builtin_ctzll (peek_bits (r) | 1u << (n_tags - 1));

  skip_bits (r, MIN (tag + 1, n_tags - 1));
  return tag;
}

static inline guint32
read_number (Reader *r,
             guint   order)
{
  guint n_zeros = __builtin_ctzll (peek_bits (r) | G_GUINT64_CONSTANT (1) << 40);
  guint width = n_zeros + order;
  guint64 number;

  skip_bits (r, n_zeros + 1);
  number = (G_GUINT64_CONSTANT (1) << width | read_bits (r, width)) - (1u << order);
  if (G_UNLIKELY (number > G_MAXUINT32))
    read_fail (r, "a number is too large");
  return (guint32) number;
}

static inline guint32
read_size (Reader *r)
{
  guint unit = read_flag (r) ? 4 : 1;

  return read_number (r, ORDER_COUNT) * unit;
}

static inline guint
read_index (Reader *r,
            guint   count)
{
  guint index = (guint) read_bits (r, binary_index_bits (count));

  if (index >= count)
    read_fail (r, "this names something that is not defined");
  return index;
}

static inline guint32
read_item (Reader     *r,
           const List *list)
{
  guint index = read_index (r, list->length);

  return list->items[index];
}

/* An item by its distance from the end. */
static inline guint32
read_recent (Reader     *r,
             const List *list)
{
  guint32 distance = read_number (r, ORDER_TINY);

  if (distance >= list->length)
    read_fail (r, "this names something that is not visible");
  return list->items[list->length - 1 - distance];
}
