/* Turns what a binding has boxed into a value or a number. Languages differ in what they make of
 * `1`, so only the number counts, and never the type of its box. */

#include "umber-ir-private.h"

#include <math.h>

#include "umber-constant.h"
#include "umber-unknown.h"

/**
 * umber_literal:
 * @literal: (nullable): a number, a boolean, a string or nothing
 *
 * Lets @literal stand in a list of operands or labels. [class@Umber.IrValue] says what it becomes
 * there. It is of no module, and may be used any number of times.
 *
 * Returns: (transfer full): a stand-in, whose own methods fail
 * Since: 1.0
 */
UmberIrValue *
umber_literal (const GValue *literal)
{
  UmberIrValue *self = g_object_new (UMBER_TYPE_IR_VALUE, NULL);

  if (umber_ir_is_absent (literal))
    g_value_init (&self->literal, G_TYPE_POINTER);
  else
    g_value_copy (literal, g_value_init (&self->literal, G_VALUE_TYPE (literal)));
  return self;
}

const GValue *
umber_ir_unbox (const GValue *given)
{
  UmberIrValue *held = G_VALUE_HOLDS_OBJECT (given) ? g_value_get_object (given) : NULL;

  return UMBER_IS_IR_VALUE (held) && G_IS_VALUE (&held->literal) ? &held->literal : given;
}

/* The API's lists are not of GValue themselves, because PyGObject crashes on None in such a list. */
GArray *
umber_ir_box_all (UmberIrValue **items,
                  guint          n_items)
{
  GArray *boxes = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (GValue)), n_items);

  g_array_set_clear_func (boxes, (GDestroyNotify) g_value_unset);
  for (guint i = 0; i < n_items; i++)
    g_value_set_object (g_value_init (&g_array_index (boxes, GValue, i), G_TYPE_OBJECT), items[i]);
  return boxes;
}

gboolean
umber_ir_is_absent (const GValue *given)
{
  return !G_IS_VALUE (given) || (g_value_fits_pointer (given) && g_value_peek_pointer (given) == NULL);
}

typedef struct
{
  double real;
  gboolean is_integer;
  gboolean is_negative;
  guint64 magnitude;
} Number;

static gboolean
parse_digits (const char *text,
              Number     *number)
{
  gboolean is_hex;

  number->is_negative = text[0] == '-';
  text += number->is_negative;
  is_hex = g_str_has_prefix (text, "0x");
  return g_ascii_string_to_unsigned (is_hex ? text + 2 : text, is_hex ? 16 : 10, 0, G_MAXUINT64,
                                     &number->magnitude, NULL);
}

static gboolean
read_number (const GValue  *given,
             Number        *number,
             GError       **error)
{
  gboolean is_real = G_VALUE_HOLDS_DOUBLE (given) || G_VALUE_HOLDS_FLOAT (given);
  GValue wide = G_VALUE_INIT;

  *number = (Number) { .is_integer = TRUE };
  if (G_VALUE_HOLDS_STRING (given))
    {
      if (!parse_digits (g_value_get_string (given), number))
        return umber_ir_fail (error, "'%s' is no number", g_value_get_string (given));
    }
  else if (!g_value_transform (given, g_value_init (&wide, is_real ? G_TYPE_DOUBLE : G_TYPE_INT64)))
    return umber_ir_fail (error, "a %s is neither a value nor a number", G_VALUE_TYPE_NAME (given));
  else if (is_real)
    {
      number->real = g_value_get_double (&wide);
      number->is_integer = number->real == trunc (number->real) && fabs (number->real) < 0x1p64;
      number->is_negative = number->real < 0;
      number->magnitude = number->is_integer ? (guint64) fabs (number->real) : 0;
      return TRUE;
    }
  else
    {
      guint64 bits = g_value_get_int64 (&wide);

      number->is_negative = (gint64) bits < 0 && !G_VALUE_HOLDS_UINT64 (given) &&
                            !G_VALUE_HOLDS_ULONG (given);
      number->magnitude = number->is_negative ? -bits : bits;
    }

  number->real = number->is_negative ? -(double) number->magnitude : (double) number->magnitude;
  return TRUE;
}

/* @info is that of an integer or a bool. */
static gboolean
fits (const Number        *number,
      const UmberTypeInfo *info)
{
  gboolean is_signed = (info->traits & UMBER_TRAIT_SIGNED) != 0;
  guint64 most = G_MAXUINT64 >> (64 - info->bits + is_signed);

  if (number->is_negative)
    most = is_signed ? most + 1 : 0;
  return number->is_integer && number->magnitude <= most;
}

static gboolean
read_nick (const char  *nick,
           GTypeClass  *klass,
           guint32     *number,
           GError     **error)
{
  gboolean is_flags = G_IS_FLAGS_CLASS (klass);
  guint n_values = is_flags ? G_FLAGS_CLASS (klass)->n_values : G_ENUM_CLASS (klass)->n_values;
  UmberSuggestion suggestion = { .typed = nick };
  g_autofree char *message = NULL;

  for (guint i = 0; i < n_values; i++)
    {
      const char *known = is_flags ? G_FLAGS_CLASS (klass)->values[i].value_nick
                                   : G_ENUM_CLASS (klass)->values[i].value_nick;

      if (g_str_equal (known, nick))
        {
          *number |= is_flags ? G_FLAGS_CLASS (klass)->values[i].value
                              : (guint) G_ENUM_CLASS (klass)->values[i].value;
          return TRUE;
        }
      umber_suggestion_consider (&suggestion, known);
    }

  message = umber_describe_unknown (g_type_name (G_TYPE_FROM_CLASS (klass)), &suggestion);
  return umber_ir_fail (error, "%s", message);
}

gboolean
umber_ir_read_nicks (const char  *text,
                     const char  *separator,
                     GType        type,
                     guint32     *number,
                     GError     **error)
{
  g_autoptr (GTypeClass) klass = g_type_class_ref (type);
  g_auto (GStrv) nicks = NULL;

  *number = 0;
  if (G_TYPE_IS_ENUM (type))
    return read_nick (text, klass, number, error);

  nicks = g_strsplit (g_str_equal (text, "none") ? "" : text, separator, -1);
  for (guint i = 0; nicks[i] != NULL; i++)
    if (!read_nick (nicks[i], klass, number, error))
      return FALSE;
  return TRUE;
}

gboolean
umber_ir_read_immediate (const GValue  *given,
                         GType          type,
                         guint32       *number,
                         GError       **error)
{
  gboolean is_named = G_TYPE_IS_ENUM (type) || G_TYPE_IS_FLAGS (type);
  gboolean is_foreign = (G_VALUE_HOLDS_ENUM (given) || G_VALUE_HOLDS_FLAGS (given)) &&
                        G_VALUE_TYPE (given) != type;
  Number read;

  if (is_named && G_VALUE_HOLDS_STRING (given))
    return umber_ir_read_nicks (g_value_get_string (given), "|", type, number, error);
  if (is_foreign)
    return umber_ir_fail (error, "a %s is no %s", G_VALUE_TYPE_NAME (given), g_type_name (type));
  if (!read_number (given, &read, error))
    return FALSE;

  *number = (guint32) read.magnitude;
  return (fits (&read, &umber_shared_types[type == G_TYPE_BOOLEAN ? UMBER_BOOL : UMBER_U32]) &&
          (!is_named || umber_is_enum_value (type, *number))) ||
         umber_ir_fail (error, "%.17g is no %s", read.real, g_type_name (type));
}

gboolean
umber_ir_read_value (UmberModule   *module,
                     const GValue  *given,
                     UmberType      type,
                     UmberValue    *value,
                     GError       **error)
{
  const UmberTypeInfo *info = umber_type_info (module->types, type);
  g_autofree char *spelling = NULL;
  Number number;

  *value = UMBER_NONE;
  given = umber_ir_unbox (given);
  if (umber_ir_is_absent (given))
    return TRUE;
  if (G_VALUE_HOLDS_OBJECT (given))
    return (*value = umber_ir_unwrap_value (module, g_value_get_object (given), error)) != UMBER_NONE;
  if (!read_number (given, &number, error))
    return FALSE;

  if (info->kind == UMBER_KIND_SCALAR || info->kind == UMBER_KIND_VECTOR)
    {
      if (info->traits & UMBER_TRAIT_FLOAT)
        *value = umber_constant_from_float (module, type, number.real);
      else if (fits (&number, info))
        *value = umber_constant_from_bits (module, type, number.is_negative ? -number.magnitude
                                                                            : number.magnitude);
    }
  if (*value != UMBER_NONE)
    return TRUE;

  spelling = umber_ir_spell_type (module->types, type);
  return umber_ir_fail (error, "%.17g is no %s", number.real, spelling);
}
