/* Writes operands. A local is its distance back, and a constant or a string is spelled out where it
 * is first used. */

#include "writer.h"

void
write_string (Writer     *w,
              const char *text)
{
  guint count = g_hash_table_size (w->strings);
  gsize length = strlen (text);
  guint place = GPOINTER_TO_UINT (g_hash_table_lookup (w->strings, text));

  if (write_flag (w, place != 0))
    {
      write_place (w, place, count);
      return;
    }

  if (length <= BINARY_MAX_SHARED_STRING)
    g_hash_table_insert (w->strings, (gpointer) text, GUINT_TO_POINTER (count + 1));
  write_number (w, (guint32) length, ORDER_COUNT);
  for (; *text != '\0'; text++)
    write_bits (w, (guint8) *text, 8);
}

/* Small numbers of either sign come first. */
static guint64
fold_sign (gint64 number)
{
  return (guint64) number << 1 ^ (guint64) (number >> 63);
}

/* The sign, the exponent's distance from that of 1, and the fraction up to its last one. */
static void
write_float (Writer  *w,
             guint64  bits,
             guint    width)
{
  guint n_fraction = binary_fraction_bits (width);
  guint64 fraction = bits & ((G_GUINT64_CONSTANT (1) << n_fraction) - 1);
  gint64 exponent = (gint64) ((bits << (65 - width)) >> (65 - width + n_fraction));
  gint64 bias = (1 << (width - n_fraction - 2)) - 1;
  guint n_kept = fraction != 0 ? n_fraction - __builtin_ctzll (fraction) : 0;

  write_bits (w, bits >> (width - 1), 1);
  write_number (w, exponent == 0 ? 0 : 1 + (guint32) fold_sign (exponent - bias), ORDER_OP);
  write_number (w, n_kept, ORDER_TINY);
  if (n_kept > 1)
    write_bits (w, fraction >> (n_fraction - n_kept + 1), n_kept - 1);
}

static void
write_integer (Writer  *w,
               guint64  bits,
               guint    width)
{
  guint64 folded = fold_sign ((gint64) (bits << (64 - width)) >> (64 - width));

  write_number (w, (guint32) folded, ORDER_OP);
  if (width == 64)
    write_number (w, (guint32) (folded >> 32), ORDER_TINY);
}

/* Its type is known by now, and so are those of its parts. */
static void
write_constant (Writer     *w,
                UmberValue  constant)
{
  const UmberTypeInfo *info = umber_value_describe_type (w->module, constant);
  guint64 bits = umber_constant_get_bits (w->module, constant);
  guint n_parts;
  const UmberValue *parts = umber_value_get_operands (w->module, constant, &n_parts);

  if (info->kind != UMBER_KIND_SCALAR)
    {
      for (guint i = 0; i < n_parts; i++)
        if (i > 0 && write_flag (w, parts[i] == parts[i - 1]))
          continue;
        else if (write_flag (w, w->places[parts[i]] != 0))
          write_place (w, w->places[parts[i]], w->n_known);
        else
          write_constant (w, parts[i]);
    }
  else if (info->traits & UMBER_TRAIT_FLOAT)
    write_float (w, bits, info->bits);
  else if (info->traits & UMBER_TRAIT_INTEGER)
    write_integer (w, bits, info->bits);
  else
    write_bits (w, bits, 1);
  w->places[constant] = ++w->n_known;
}

static OperandTag
choose_tag (Writer     *w,
            UmberValue  operand)
{
  UmberRegion region = umber_value_get_region (w->module, operand);
  UmberOp op = umber_value_get_op (w->module, operand);

  if (region != UMBER_NONE)
    return region == umber_module_get_root (w->module) ? OPERAND_GLOBAL : OPERAND_LOCAL;
  if (w->places[operand] == 0 && op >= UMBER_OP_CONSTANT && op <= UMBER_OP_STRING)
    return OPERAND_CONSTANT + (op - UMBER_OP_CONSTANT);
  return OPERAND_KNOWN;
}

void
write_operand (Writer     *w,
               UmberValue  operand)
{
  UmberType type = umber_value_get_type (w->module, operand);
  OperandTag tag = choose_tag (w, operand);
  guint32 place = w->places[operand];

  write_tag (w, tag, N_OPERAND_TAGS);
  switch (tag)
    {
    case OPERAND_LOCAL:
      w->is_invalid |= place == 0 || place > w->n_locals;
      write_number (w, w->n_locals - place, ORDER_TINY);
      return;
    case OPERAND_GLOBAL:
      write_place (w, place, w->n_globals);
      return;
    case OPERAND_KNOWN:
      write_place (w, place, w->n_known);
      return;
    case OPERAND_CONSTANT:
      if (!write_flag (w, type == w->last_constant))
        write_type (w, w->last_constant = type);
      write_constant (w, operand);
      return;
    case OPERAND_UNDEFINED:
      write_type (w, type);
      break;
    default:
      write_string (w, umber_value_get_name (w->module, operand));
    }
  w->places[operand] = ++w->n_known;
}
