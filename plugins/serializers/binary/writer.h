/* What the writer's files share, and how numbers become bits. Bits fill each byte from its lowest. */

#pragma once

#include "format.h"

typedef struct
{
  UmberModule *module;
  GByteArray *bytes;
  guint64 pending;
  guint n_pending;
  gboolean is_invalid;

  guint32 *places;      /* by value: its number, from 1, among the locals, the globals, the known
                         * constants or the open constructs; 0 while it has none */
  guint32 *type_places; /* likewise */
  GHashTable *strings;  /* likewise */
  guint n_locals;
  guint n_globals;
  guint n_known;
  guint n_open;
  guint n_types;
  UmberType last_cast;
  UmberType last_constant;
  guint8 ranks[512];    /* by op, from 1 */
} Writer;

/* write-type.c */
void write_type (Writer *w, UmberType type);
void write_name (Writer *w, const char *name);

/* write-operand.c */
void write_operand (Writer *w, UmberValue operand);
void write_string (Writer *w, const char *text);

static inline void
write_bits (Writer  *w,
            guint64  bits,
            guint    count)
{
  for (; count > 32; count -= 32, bits >>= 32)
    write_bits (w, bits, 32);

  w->pending |= (bits & ((G_GUINT64_CONSTANT (1) << count) - 1)) << w->n_pending;
  w->n_pending += count;
  if (w->n_pending >= 32)
    {
      g_byte_array_append (w->bytes, (guint8 *) &(guint32) { GUINT32_TO_LE ((guint32) w->pending) }, 4);
      w->pending >>= 32;
      w->n_pending -= 32;
    }
}

/* Returns @flag. */
static inline gboolean
write_flag (Writer   *w,
            gboolean  flag)
{
  write_bits (w, flag != 0, 1);
  return flag;
}

static inline void
write_tag (Writer *w,
           guint   tag,
           guint   n_tags)
{
  write_bits (w, 1u << tag, MIN (tag + 1, n_tags - 1));
}

/* An exponential Golomb code: as many zeros as the number has extra bits, a one, and the bits. */
static inline void
write_number (Writer  *w,
              guint32  number,
              guint    order)
{
  guint64 biased = (guint64) number + (1u << order);
  guint width = 63 - __builtin_clzll (biased);

  write_bits (w, G_GUINT64_CONSTANT (1) << (width - order), width - order + 1);
  write_bits (w, biased, width);
}

/* Offsets and strides are nearly always whole words. */
static inline void
write_size (Writer  *w,
            guint32  bytes)
{
  write_number (w, write_flag (w, bytes % 4 == 0) ? bytes / 4 : bytes, ORDER_COUNT);
}

/* One of the @count things whose places were given from 1 on. */
static inline void
write_place (Writer  *w,
             guint32  place,
             guint    count)
{
  w->is_invalid |= place == 0;
  write_bits (w, place - 1, binary_index_bits (count));
}
