/* The seldom used halves of what reader.h offers. */

#include "reader.h"

void
read_fail (Reader     *r,
           const char *format,
           ...)
{
  GError *fault;
  va_list arguments;

  va_start (arguments, format);
  fault = g_error_new_valist (UMBER_ERROR, UMBER_ERROR_INVALID_IR, format, arguments);
  va_end (arguments);

  g_propagate_prefixed_error (r->error, fault, "at byte %" G_GSIZE_FORMAT ": ", r->position / 8);
  longjmp (r->failure, 1);
}

void
list_grow (Reader *r,
           List   *list)
{
  guint32 *items = umber_arena_new0 (r->arena, guint32, list->capacity = 2 * list->length + 64);

  if (list->length > 0)
    memcpy (items, list->items, list->length * sizeof *items);
  list->items = items;
}

guint32
read_long_number (Reader *r,
                  guint   order)
{
  guint n_zeros = __builtin_ctzll (peek_bits (r) | G_GUINT64_CONSTANT (1) << 40);
  guint width = n_zeros + order;
  guint64 number;

  skip_bits (r, n_zeros + 1);
  number = (G_GUINT64_CONSTANT (1) << width | read_bits (r, width)) - (1u << order);
  if (number > G_MAXUINT32)
    read_fail (r, "a number is too large");
  return (guint32) number;
}

guint32
read_enum (Reader     *r,
           guint       order,
           GType       type,
           const char *what)
{
  guint32 number = read_number (r, order);

  if (r->last_enum == NULL || G_TYPE_FROM_CLASS (r->last_enum) != type)
    r->last_enum = g_type_class_peek_static (type);
  if (r->last_enum == NULL)
    r->last_enum = g_type_class_ref (type);

  if (G_TYPE_IS_FLAGS (type) ? (number & ~((GFlagsClass *) r->last_enum)->mask) != 0
                             : number > (guint) ((GEnumClass *) r->last_enum)->maximum)
    read_fail (r, "there is no %s %u" LATER, what, number);
  return number;
}
