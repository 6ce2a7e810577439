/* Prints constants exactly: a float gets the fewest digits that give its bits back. */

#include <float.h>
#include <math.h>

#include "printer.h"

static double
round_to_width (double number,
                guint  bits)
{
  int unit;

  if (bits != 16)
    return bits == 32 ? (float) number : number;

  /* A half has 10 bits of fraction, and no exponent below -14. */
  unit = MAX (ilogb (number), -14) - 10;
  return ldexp (nearbyint (ldexp (number, -unit)), unit);
}

static const char *
format_double (char   buffer[G_ASCII_DTOSTR_BUF_SIZE],
               double number,
               int    decimals,
               char   conversion)
{
  char format[16];

  g_snprintf (format, sizeof format, "%%.%d%c", decimals, conversion);
  return g_ascii_formatd (buffer, G_ASCII_DTOSTR_BUF_SIZE, format, number);
}

static void
print_finite (Printer *printer,
              double   number,
              guint    bits)
{
  char buffer[G_ASCII_DTOSTR_BUF_SIZE];
  int decimals = -1, exponent;
  double shortest;

  do
    shortest = g_ascii_strtod (format_double (buffer, number, ++decimals, 'e'), NULL);
  while (round_to_width (shortest, bits) != number && decimals < DBL_DECIMAL_DIG - 1);

  exponent = (int) g_ascii_strtoll (strchr (buffer, 'e') + 1, NULL, 10);
  if (exponent >= -5 && exponent < 10)
    format_double (buffer, shortest, MAX (decimals - exponent, 1), 'f');

  print_text (printer, buffer);
}

static gboolean
is_odd_nan (UmberModule *module,
            UmberValue   scalar)
{
  const UmberTypeInfo *info = umber_value_describe_type (module, scalar);

  return (info->traits & UMBER_TRAIT_FLOAT) && isnan (umber_constant_get_float (module, scalar)) &&
         umber_constant_get_bits (module, scalar) != text_get_plain_nan (info->bits);
}

static void
print_scalar (Printer   *printer,
              UmberValue scalar)
{
  UmberModule *module = printer->module;
  const UmberTypeInfo *info = umber_value_describe_type (module, scalar);
  guint64 bits = umber_constant_get_bits (module, scalar);
  double number = info->traits & UMBER_TRAIT_FLOAT ? umber_constant_get_float (module, scalar) : 0;

  if (info->traits & UMBER_TRAIT_BOOL)
    print_text (printer, bits ? "true" : "false");
  else if (info->traits & UMBER_TRAIT_SIGNED)
    g_string_append_printf (printer->out, "%" G_GINT64_FORMAT,
                            umber_constant_get_int (module, scalar));
  else if (info->traits & UMBER_TRAIT_UNSIGNED)
    g_string_append_printf (printer->out, "%" G_GUINT64_FORMAT, bits);
  else if (is_odd_nan (module, scalar))
    g_string_append_printf (printer->out, "0x%" G_GINT64_MODIFIER "x", bits);
  else if (!isfinite (number))
    print_text (printer, isnan (number) ? "nan" : number < 0 ? "-inf" : "inf");
  else
    print_finite (printer, number, info->bits);
}

/* Prints a constant whose type the reader knows by now. */
static void
print_untyped (Printer   *printer,
               UmberValue constant)
{
  UmberModule *module = printer->module;
  const UmberValue *parts;
  guint n_parts;

  if (umber_value_get_op (module, constant) != UMBER_OP_CONSTANT)
    {
      print_operand (printer, constant);
      return;
    }

  if (umber_value_describe_type (module, constant)->kind == UMBER_KIND_SCALAR)
    {
      print_scalar (printer, constant);
      return;
    }

  parts = umber_value_get_operands (module, constant, &n_parts);
  if (umber_value_describe_type (module, constant)->kind == UMBER_KIND_VECTOR &&
      umber_constant_get_splat (module, constant) != UMBER_NONE)
    n_parts = 1;

  if (umber_value_describe_type (module, constant)->kind >= UMBER_KIND_ARRAY)
    printer->n_constant_parts += n_parts;
  if (printer->n_constant_parts > TEXT_MAX_CONSTANT_PARTS)
    {
      print_text (printer, "?");
      return;
    }

  print_text (printer, "(");
  for (guint i = 0; i < n_parts; i++)
    {
      print_text (printer, i > 0 ? ", " : "");
      print_untyped (printer, parts[i]);
    }
  print_text (printer, ")");
}

static void
print_constant (Printer   *printer,
                UmberValue constant)
{
  UmberModule *module = printer->module;
  UmberType type = umber_value_get_type (module, constant);
  const UmberTypeInfo *info = umber_module_describe (module, type);

  if (type == UMBER_BOOL || type == UMBER_I32 || type == UMBER_U32 ||
      (type == UMBER_F32 && !is_odd_nan (module, constant)))
    {
      print_scalar (printer, constant);
      print_text (printer, type == UMBER_U32 ? "u" : "");
      return;
    }

  print_type (printer, type);
  if (info->depth > PRINT_MAX_DEPTH)
    return;

  print_text (printer, info->kind == UMBER_KIND_SCALAR ? "(" : "");
  print_untyped (printer, constant);
  print_text (printer, info->kind == UMBER_KIND_SCALAR ? ")" : "");
}

void
print_operand (Printer   *printer,
               UmberValue value)
{
  UmberModule *module = printer->module;
  gboolean exists = value < umber_module_get_value_bound (module);
  UmberOp op = exists ? umber_value_get_op (module, value) : UMBER_OP_NONE;

  if (op == UMBER_OP_CONSTANT)
    {
      print_constant (printer, value);
    }
  else if (op == UMBER_OP_STRING)
    {
      print_string (printer, umber_value_get_name (module, value));
    }
  else if (op == UMBER_OP_UNDEFINED)
    {
      print_text (printer, "undefined<");
      print_type (printer, umber_value_get_type (module, value));
      print_text (printer, ">");
    }
  else
    {
      print_reference (printer, value);
    }
}
