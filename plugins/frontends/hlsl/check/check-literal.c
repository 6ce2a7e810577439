/* Literals. One without a suffix has no width yet: it keeps 64 bits, through arithmetic with other
 * such literals too, until it meets a type. */

#include <errno.h>
#include <math.h>

#include "checker.h"

HlslExpr *
check_new_integer (Checker    *c,
                   HlslScalar  scalar,
                   gint64      integer,
                   HlslSpan    span)
{
  HlslExpr *node = check_new_expression (c, HLSL_EXPR_LITERAL, hlsl_scalar_type (scalar), span,
                                         NULL, 0);
  guint spare = scalar == HLSL_LITERAL_INT ? 0 : 64 - hlsl_scalar_bits (scalar);
  guint64 bits = (guint64) integer << spare;

  if (scalar == HLSL_BOOL)
    node->integer = integer != 0;
  else
    node->integer = hlsl_is_unsigned (scalar) ? (gint64) (bits >> spare) : (gint64) bits >> spare;
  return node;
}

static HlslExpr *
new_float (Checker    *c,
           HlslScalar  scalar,
           double      number,
           HlslSpan    span)
{
  HlslExpr *node = check_new_expression (c, HLSL_EXPR_LITERAL, hlsl_scalar_type (scalar), span,
                                         NULL, 0);

  node->number = number;
  return node;
}

/* @literal is untyped. A float that no integer can hold saturates, as it does in Direct3D. */
HlslExpr *
check_convert_literal (Checker        *c,
                       const HlslExpr *literal,
                       HlslScalar      scalar)
{
  gboolean from_float = hlsl_is_float (literal->type->scalar);
  gboolean is_unsigned = hlsl_is_unsigned (scalar);
  double limit, number = literal->number;

  if (hlsl_is_float (scalar))
    return new_float (c, scalar, from_float ? number : (double) literal->integer, literal->span);
  if (!from_float || scalar == HLSL_BOOL)
    return check_new_integer (c, scalar, from_float ? number != 0 : literal->integer, literal->span);

  limit = ldexp (1, (int) hlsl_scalar_bits (scalar) - !is_unsigned);
  number = isnan (number) ? 0 : CLAMP (number, is_unsigned ? 0 : -limit, nextafter (limit, 0));
  return check_new_integer (c, scalar, is_unsigned ? (gint64) (guint64) number : (gint64) number,
                            literal->span);
}

static HlslExpr *
check_float (Checker       *c,
             const AstExpr *syntax)
{
  const char *text = syntax->name->text;
  char *suffix;
  double number = g_ascii_strtod (text, &suffix);
  HlslScalar scalar = HLSL_LITERAL_FLOAT;

  if (g_str_has_prefix (suffix, "#INF"))
    {
      number = INFINITY;
      suffix += strlen ("#INF");
    }

  switch (g_ascii_tolower (*suffix))
    {
    case 'f':
      scalar = HLSL_FLOAT;
      break;
    case 'h':
      scalar = c->unit->options->enable_16bit_types ? HLSL_FLOAT16 : HLSL_HALF;
      break;
    case 'l':
      scalar = HLSL_DOUBLE;
      break;
    default:
      break;
    }

  if (suffix[scalar != HLSL_LITERAL_FLOAT] != '\0')
    return check_fail (c, syntax->span, "'%s' is not a number", text);
  if (scalar == HLSL_LITERAL_FLOAT && c->unit->options->version >= HLSL_202X)
    scalar = HLSL_FLOAT;
  if (scalar == HLSL_FLOAT && isfinite (number) && number >= 0x1.ffffffp127)
    hlsl_warn_as (c->unit, "literal-range", syntax->span, "'%s' is too large for a float", text);
  return new_float (c, scalar, number, syntax->span);
}

/* From HLSL 202x on, an integer has the first type that can hold it, as in C. */
static HlslScalar
find_first_fit (gboolean is_long,
                gboolean is_unsigned,
                gboolean is_decimal,
                guint64  integer)
{
  if (!is_long && !is_unsigned && integer <= G_MAXINT32)
    return HLSL_INT;
  if (!is_long && (is_unsigned || !is_decimal) && integer <= G_MAXUINT32)
    return HLSL_UINT;
  return is_unsigned || integer > G_MAXINT64 ? HLSL_UINT64 : HLSL_INT64;
}

static HlslExpr *
check_integer (Checker       *c,
               const AstExpr *syntax)
{
  static const struct
  {
    const char *suffix;
    HlslScalar scalar;
  } suffixes[] = {
    { "", HLSL_LITERAL_INT }, { "u", HLSL_UINT },   { "l", HLSL_INT },      { "ul", HLSL_UINT },
    { "lu", HLSL_UINT },      { "ll", HLSL_INT64 }, { "ull", HLSL_UINT64 }, { "llu", HLSL_UINT64 },
  };
  const char *text = syntax->name->text;
  gboolean is_binary = text[0] == '0' && g_ascii_tolower (text[1]) == 'b' &&
                       g_ascii_isdigit (text[2]);
  guint64 integer;
  char *suffix;

  errno = 0;
  integer = is_binary ? g_ascii_strtoull (text + 2, &suffix, 2)
                      : g_ascii_strtoull (text, &suffix, 0);
  if (errno == ERANGE)
    return check_fail (c, syntax->span, "'%s' does not fit in 64 bits", text);

  for (guint i = 0; i < G_N_ELEMENTS (suffixes); i++)
    if (g_ascii_strcasecmp (suffix, suffixes[i].suffix) == 0)
      {
        HlslScalar scalar = suffixes[i].scalar;
        gboolean is_decimal = text[0] != '0' || suffix == text + 1;

        if (c->unit->options->version >= HLSL_202X)
          scalar = find_first_fit (strpbrk (suffix, "lL") != NULL, strpbrk (suffix, "uU") != NULL,
                                   is_decimal, integer);
        else if (scalar == HLSL_INT && !is_decimal)
          scalar = HLSL_UINT;
        return check_new_integer (c, scalar, (gint64) integer, syntax->span);
      }
  return check_fail (c, syntax->span, "'%s' is not a number", text);
}

/* Reads what follows a backslash, and moves *@text past it. A large value stays large. */
static guint
read_escape (const char **text)
{
  static const char letters[] = "abefnrtv", codes[] = "\a\b\033\f\n\r\t\v";
  const char *letter = **text != '\0' ? strchr (letters, **text) : NULL;
  guint value = 0;

  if (**text == 'x')
    {
      if (!g_ascii_isxdigit (*++*text))
        return G_MAXUINT;
      for (; g_ascii_isxdigit (**text); ++*text)
        value = MIN (value, G_MAXUINT8) * 16 + (guint) g_ascii_xdigit_value (**text);
    }
  else if (**text >= '0' && **text <= '7')
    for (guint i = 0; i < 3 && **text >= '0' && **text <= '7'; i++)
      value = value * 8 + (guint) (*(*text)++ - '0');
  else if (**text != '\0')
    {
      value = (guchar) (letter != NULL ? codes[letter - letters] : **text);
      ++*text;
    }
  return value;
}

/* The bytes that the token stands for, or NULL after an error. */
static char *
unescape (Checker       *c,
          const AstExpr *syntax,
          gsize         *length)
{
  char *bytes = umber_arena_new0 (c->unit->arena, char, syntax->name->length + 1);

  *length = 0;
  for (const char *text = syntax->name->text; *text != '\0';)
    {
      guint value = (guchar) *text++;

      if (value == '\\' && (value = read_escape (&text)) > G_MAXUINT8)
        {
          hlsl_error (c->unit, syntax->span, "an escape sequence here does not give one byte");
          return NULL;
        }
      bytes[(*length)++] = (char) value;
    }
  return bytes;
}

HlslExpr *
check_string (Checker       *c,
              const AstExpr *syntax)
{
  HlslExpr *node = check_new_expression (c, HLSL_EXPR_STRING, &hlsl_string_type, syntax->span, NULL,
                                         0);

  node->text = unescape (c, syntax, &(gsize) { 0 });
  return node->text != NULL ? node : check_error (c, syntax->span);
}

HlslExpr *
check_literal (Checker       *c,
               const AstExpr *syntax)
{
  const char *text = syntax->name->text;
  const char *after = text;

  if (text[0] == '\'')
    {
      gsize length;
      const char *quoted = unescape (c, syntax, &length);

      if (quoted == NULL)
        return check_error (c, syntax->span);
      if (length != 3)
        return check_fail (c, syntax->span, "%s is not one character", text);
      return check_new_integer (c, HLSL_LITERAL_INT, (guchar) quoted[1], syntax->span);
    }

  while (g_ascii_isdigit (*after))
    after++;
  if (*after == '.' || *after == 'e' || *after == 'E')
    return check_float (c, syntax);
  return check_integer (c, syntax);
}

/* Gives -1 if @op is no comparison. @order is below, at or above zero. */
static int
compare (HlslTokenKind op,
         int           order)
{
  switch (op)
    {
    case HLSL_TOKEN_EQUAL: return order == 0;
    case HLSL_TOKEN_NOT_EQUAL: return order != 0;
    case HLSL_TOKEN_LESS: return order < 0;
    case HLSL_TOKEN_LESS_EQUAL: return order <= 0;
    case HLSL_TOKEN_GREATER: return order > 0;
    case HLSL_TOKEN_GREATER_EQUAL: return order >= 0;
    default: return -1;
    }
}

static HlslExpr *
fold_floats (Checker       *c,
             HlslTokenKind  op,
             double         a,
             double         b,
             HlslSpan       span)
{
  int truth = isunordered (a, b) ? -1 : compare (op, (a > b) - (a < b));

  switch (op)
    {
    case HLSL_TOKEN_PLUS: return new_float (c, HLSL_LITERAL_FLOAT, a + b, span);
    case HLSL_TOKEN_MINUS: return new_float (c, HLSL_LITERAL_FLOAT, a - b, span);
    case HLSL_TOKEN_STAR: return new_float (c, HLSL_LITERAL_FLOAT, a * b, span);
    case HLSL_TOKEN_SLASH: return new_float (c, HLSL_LITERAL_FLOAT, a / b, span);
    case HLSL_TOKEN_PERCENT: return new_float (c, HLSL_LITERAL_FLOAT, fmod (a, b), span);
    default: return truth >= 0 ? check_new_integer (c, HLSL_BOOL, truth, span) : NULL;
    }
}

static HlslExpr *
fold_integers (Checker       *c,
               HlslTokenKind  op,
               gint64         a,
               gint64         b,
               HlslSpan       span)
{
  int truth = compare (op, (a > b) - (a < b));
  guint64 x = (guint64) a, y = (guint64) b, result;

  if (truth >= 0)
    return check_new_integer (c, HLSL_BOOL, truth, span);
  if ((op == HLSL_TOKEN_SLASH || op == HLSL_TOKEN_PERCENT) && (b == 0 || b == -1))
    return NULL;

  switch (op)
    {
    case HLSL_TOKEN_PLUS: result = x + y; break;
    case HLSL_TOKEN_MINUS: result = x - y; break;
    case HLSL_TOKEN_STAR: result = x * y; break;
    case HLSL_TOKEN_SLASH: result = (guint64) (a / b); break;
    case HLSL_TOKEN_PERCENT: result = (guint64) (a % b); break;
    case HLSL_TOKEN_AND: result = x & y; break;
    case HLSL_TOKEN_OR: result = x | y; break;
    case HLSL_TOKEN_XOR: result = x ^ y; break;
    case HLSL_TOKEN_SHIFT_LEFT: result = x << (y & 63); break;
    case HLSL_TOKEN_SHIFT_RIGHT: result = (guint64) (a >> (y & 63)); break;
    default: return NULL;
    }
  return check_new_integer (c, HLSL_LITERAL_INT, (gint64) result, span);
}

static gboolean
is_untyped (const HlslExpr *node)
{
  return node->kind == HLSL_EXPR_LITERAL && hlsl_is_literal (node->type->scalar);
}

static double
as_float (const HlslExpr *literal)
{
  return hlsl_is_float (literal->type->scalar) ? literal->number : (double) literal->integer;
}

HlslExpr *
check_fold_literals (Checker       *c,
                     HlslTokenKind  op,
                     HlslExpr      *a,
                     HlslExpr      *b,
                     HlslSpan       span)
{
  if (!is_untyped (a) || (b != NULL && !is_untyped (b)))
    return NULL;

  if (b == NULL && hlsl_is_float (a->type->scalar))
    return op == HLSL_TOKEN_MINUS ? new_float (c, HLSL_LITERAL_FLOAT, -a->number, span) : NULL;
  if (b == NULL && op == HLSL_TOKEN_TILDE)
    return fold_integers (c, HLSL_TOKEN_XOR, a->integer, -1, span);
  if (b == NULL)
    return op == HLSL_TOKEN_MINUS ? fold_integers (c, op, 0, a->integer, span) : NULL;

  if (hlsl_is_float (a->type->scalar) || hlsl_is_float (b->type->scalar))
    return fold_floats (c, op, as_float (a), as_float (b), span);
  return fold_integers (c, op, a->integer, b->integer, span);
}
