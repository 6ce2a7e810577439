/* A shader's printf. Its format is the shader's own text, so only the pieces that have been checked
 * here reach the C library's. */

#include "umber-launch-private.h"

#include <string.h>

#include "umber-arithmetic-private.h"

/* An endless loop may print. */
#define MAX_PRINTED (16u << 20)
#define MAX_FLAGS 5
#define MAX_DIGITS 2

#define INTEGERS "diuoxX"
#define FLOATS "aAeEfFgG"

/* %[flags][width][.precision][vN][h|l|ll]letter */
typedef struct
{
  char start[1 + MAX_FLAGS + 2 * MAX_DIGITS + 2]; /* up to the precision */
  char letter;
  gsize length;
} Conversion;

static const char *
skip (const char *text,
      const char *characters,
      gsize       limit)
{
  return text + MIN (strspn (text, characters), limit);
}

static gboolean
parse_conversion (const char *percent,
                  Conversion *conversion)
{
  const char *end = skip (skip (percent + 1, "-+ #0", MAX_FLAGS), "0123456789", MAX_DIGITS);

  if (*end == '.')
    end = skip (end + 1, "0123456789", MAX_DIGITS);
  g_strlcpy (conversion->start, percent, end - percent + 1);

  if (*end == 'v')
    end = skip (end + 1, "234", 1);
  end = skip (end, "hl", 2);
  conversion->letter = *end;
  conversion->length = end + 1 - percent;
  return *end != '\0' && strchr (INTEGERS FLOATS, *end) != NULL;
}

/* A number keeps its value under another letter, except that hexadecimal and octal show its bits. */
static void
append_scalar (GString             *line,
               const Conversion    *conversion,
               const UmberTypeInfo *type,
               guint64              bits)
{
  guint unused = 64 - type->bits;
  gboolean is_signed = (type->traits & UMBER_TRAIT_SIGNED) != 0;
  gboolean is_decimal = strchr ("di", conversion->letter) != NULL;
  gint64 extended = type->traits & UMBER_TRAIT_BOOL ? (gint64) bits : (gint64) (bits << unused) >> unused;
  double number = type->traits & UMBER_TRAIT_FLOAT ? decode_float (bits, type->bits)
                  : is_signed                      ? (double) extended
                                                   : (double) bits;
  char format[sizeof conversion->start + 4], text[512];

  if (strchr (FLOATS, conversion->letter) != NULL)
    {
      gboolean is_hexadecimal = g_ascii_tolower (conversion->letter) == 'a';

      g_snprintf (format, sizeof format, "%s%c", conversion->start, conversion->letter);
      if (is_hexadecimal)
        g_string_append_printf (line, format, number);
      else
        g_string_append (line, g_ascii_formatd (text, sizeof text, format, number));
      return;
    }

  if (type->traits & UMBER_TRAIT_FLOAT && (is_decimal || conversion->letter == 'u'))
    bits = fabs (number) < 0x1p63 ? (guint64) (gint64) number : 0;
  else if (is_decimal)
    bits = (guint64) extended;

  g_snprintf (format, sizeof format, "%s" G_GINT64_MODIFIER "%c", conversion->start,
              conversion->letter);
  g_string_append_printf (line, format, bits);
}

static void
append_line (UmberPrintout *printout,
             const GString *line)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&printout->mutex);

  if (printout->text->len >= MAX_PRINTED)
    return;

  g_string_append_len (printout->text, line->str, (gssize) line->len);
  if (printout->text->len >= MAX_PRINTED)
    g_string_append (printout->text, "(past 16 MiB, the rest is dropped)\n");
}

void
umber_launch_print (const UmberLaunch *launch,
                    const char        *format,
                    const UmberType   *types,
                    guint              n_types,
                    const guint64     *scalars)
{
  const UmberJob *job = umber_job_from_launch (launch);
  g_autoptr (GString) line = g_string_new (NULL);
  const UmberType *end = types + n_types;

  while (*format != '\0')
    {
      Conversion conversion;

      if (*format == '%' && types < end && parse_conversion (format, &conversion))
        {
          const UmberTypeInfo *type = umber_module_describe (job->module, *types++);

          for (guint i = 0; i < type->length; i++)
            append_scalar (g_string_append (line, i > 0 ? ", " : ""), &conversion, type, *scalars++);
          format += conversion.length;
        }
      else
        {
          g_string_append_c (line, *format);
          format += g_str_has_prefix (format, "%%") ? 2 : 1;
        }
    }

  if (!g_str_has_suffix (line->str, "\n"))
    g_string_append_c (line, '\n');
  append_line (job->printout, line);
}
