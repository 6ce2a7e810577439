/* The expression of an #if, evaluated as it is parsed. Every value has 64 bits, and wraps. */

#include "preprocessor.h"

#include <errno.h>
#include <string.h>

typedef struct
{
  guint64 bits;
  gboolean is_unsigned;
} Value;

typedef struct
{
  HlslPreprocessor *pp;
  HlslToken token;
  guint depth;
  guint unevaluated; /* inside so many operands that && || ?: pass over */
  guint n_tokens;    /* read so far, bar the operands of "defined" */
  HlslName *tested;  /* by the last "defined" */
} Parser;

enum
{
  LEVEL_COMMA = 1,
  LEVEL_CONDITIONAL,
};

static const guint8 levels[HLSL_N_TOKEN_KINDS] = {
  [HLSL_TOKEN_COMMA] = LEVEL_COMMA,
  [HLSL_TOKEN_QUESTION] = LEVEL_CONDITIONAL,
  [HLSL_TOKEN_OR_OR] = 3,
  [HLSL_TOKEN_AND_AND] = 4,
  [HLSL_TOKEN_OR] = 5,
  [HLSL_TOKEN_XOR] = 6,
  [HLSL_TOKEN_AND] = 7,
  [HLSL_TOKEN_EQUAL] = 8, [HLSL_TOKEN_NOT_EQUAL] = 8,
  [HLSL_TOKEN_LESS] = 9, [HLSL_TOKEN_LESS_EQUAL] = 9,
  [HLSL_TOKEN_GREATER] = 9, [HLSL_TOKEN_GREATER_EQUAL] = 9,
  [HLSL_TOKEN_SHIFT_LEFT] = 10, [HLSL_TOKEN_SHIFT_RIGHT] = 10,
  [HLSL_TOKEN_PLUS] = 11, [HLSL_TOKEN_MINUS] = 11,
  [HLSL_TOKEN_STAR] = 12, [HLSL_TOKEN_SLASH] = 12, [HLSL_TOKEN_PERCENT] = 12,
};

#define LEVEL_UNARY 13

static Value parse_expression (Parser *p, guint level);

static void
advance (Parser *p)
{
  hlsl_pp_next (p->pp, &p->token);
  p->n_tokens++;
}

static void
expect (Parser        *p,
        HlslTokenKind  kind,
        const char    *what)
{
  if (p->token.kind != kind)
    hlsl_pp_expected (p->pp, &p->token, what);
  advance (p);
}

static gboolean
is_integer_suffix (const char *text)
{
  static const char suffixes[][4] = { "", "u", "l", "ul", "lu", "ll", "ull", "llu" };

  for (guint i = 0; i < G_N_ELEMENTS (suffixes); i++)
    if (g_ascii_strcasecmp (text, suffixes[i]) == 0)
      return TRUE;
  return FALSE;
}

static Value
number_value (Parser *p)
{
  const char *text = p->token.name->text;
  gboolean binary = text[0] == '0' && (text[1] | 0x20) == 'b' && g_ascii_isdigit (text[2]);
  char *suffix;
  guint64 bits;

  errno = 0;
  bits = binary ? g_ascii_strtoull (text + 2, &suffix, 2) : g_ascii_strtoull (text, &suffix, 0);
  if (errno == ERANGE)
    hlsl_pp_error (p->pp, &p->token, "%s does not fit in 64 bits", text);
  else if (!is_integer_suffix (suffix))
    hlsl_pp_expected (p->pp, &p->token, "an integer");

  return (Value) { bits, bits > G_MAXINT64 || strpbrk (suffix, "uU") != NULL };
}

static Value
character_value (Parser *p)
{
  static const char letters[] = "abfnrtv\\'\"?";
  static const char meanings[] = "\a\b\f\n\r\t\v\\'\"?";
  const char *text = p->token.name->text + 1;
  const char *letter = text[0] == '\\' ? memchr (letters, text[1], sizeof letters - 1) : NULL;
  char *end = (char *) text + 1;
  guint64 code = (guchar) *text;

  if (letter != NULL)
    {
      code = (guchar) meanings[letter - letters];
      end++;
    }
  else if (text[0] == '\\' && text[1] == 'x' && g_ascii_isxdigit (text[2]))
    code = g_ascii_strtoull (text + 2, &end, 16);
  else if (text[0] == '\\' && g_ascii_isdigit (text[1]))
    code = g_ascii_strtoull (text + 1, &end, 8);

  if (*end != '\'' || code > G_MAXUINT8)
    hlsl_pp_error (p->pp, &p->token, "%s is not one character", p->token.name->text);

  /* A char is signed. */
  return (Value) { (code ^ 0x80) - 0x80 };
}

/* defined: "defined" NAME | "defined" "(" NAME ")" */
static gboolean
parse_defined (Parser *p)
{
  gboolean parenthesized;
  HlslToken token;

  hlsl_pp_read (p->pp, &token);
  parenthesized = token.kind == HLSL_TOKEN_OPEN_PAREN;
  if (parenthesized)
    hlsl_pp_read (p->pp, &token);

  if (token.kind != HLSL_TOKEN_IDENTIFIER)
    {
      hlsl_pp_expected (p->pp, &token, "the name of a macro after 'defined'");
      return FALSE;
    }

  p->tested = token.name;
  if (parenthesized)
    {
      hlsl_pp_read (p->pp, &token);
      if (token.kind != HLSL_TOKEN_CLOSE_PAREN)
        hlsl_pp_expected (p->pp, &token, "')'");
    }
  return p->tested->macro != NULL;
}

static Value
parse_identifier (Parser *p)
{
  HlslToken name = p->token;
  gboolean holds;

  if (name.name == p->pp->defined)
    holds = parse_defined (p);
  else if (name.name->macro != NULL && name.name->macro->kind == HLSL_MACRO_HAS_INCLUDE)
    holds = hlsl_pp_has_include (p->pp);
  else
    holds = hlsl_token_is (&name, "true");

  advance (p);
  if (p->token.kind == HLSL_TOKEN_OPEN_PAREN && name.name->macro == NULL
      && name.name != p->pp->defined)
    hlsl_pp_error (p->pp, &name, "function-like macro '%s' is not defined", name.name->text);
  return (Value) { holds };
}

/* operand: NUMBER | CHARACTER | NAME | defined | "(" expression ")" | ("+"|"-"|"~"|"!") operand */
static Value
parse_operand (Parser *p)
{
  HlslTokenKind kind = p->token.kind;
  Value value = { 0 };

  switch (kind)
    {
    case HLSL_TOKEN_IDENTIFIER:
      return parse_identifier (p);

    case HLSL_TOKEN_NUMBER:
    case HLSL_TOKEN_CHARACTER:
      value = kind == HLSL_TOKEN_NUMBER ? number_value (p) : character_value (p);
      advance (p);
      return value;

    case HLSL_TOKEN_OPEN_PAREN:
      advance (p);
      value = parse_expression (p, LEVEL_COMMA);
      expect (p, HLSL_TOKEN_CLOSE_PAREN, "')'");
      return value;

    case HLSL_TOKEN_PLUS:
    case HLSL_TOKEN_MINUS:
    case HLSL_TOKEN_TILDE:
    case HLSL_TOKEN_NOT:
      advance (p);
      value = parse_expression (p, LEVEL_UNARY);
      if (kind == HLSL_TOKEN_NOT)
        return (Value) { value.bits == 0 };
      if (kind != HLSL_TOKEN_PLUS)
        value.bits = kind == HLSL_TOKEN_MINUS ? -value.bits : ~value.bits;
      return value;

    default:
      hlsl_pp_expected (p->pp, &p->token, "a value in the condition");
      return value;
    }
}

static guint64
divide (Parser          *p,
        const HlslToken *operator,
        guint64          a,
        guint64          b,
        gboolean         is_unsigned)
{
  guint64 quotient;

  if (b == 0)
    {
      if (p->unevaluated == 0)
        hlsl_pp_error (p->pp, operator, "division by zero in the condition");
      return 0;
    }

  if (is_unsigned)
    quotient = a / b;
  else
    quotient = b == G_MAXUINT64 ? -a : (guint64) ((gint64) a / (gint64) b);
  return operator->kind == HLSL_TOKEN_SLASH ? quotient : a - quotient * b;
}

static Value
apply (Parser          *p,
       const HlslToken *operator,
       Value            left,
       Value            right)
{
  gboolean is_unsigned = left.is_unsigned || right.is_unsigned;
  guint64 a = left.bits;
  guint64 b = right.bits;
  gboolean less = is_unsigned ? a < b : (gint64) a < (gint64) b;

  switch (operator->kind)
    {
    case HLSL_TOKEN_OR_OR: return (Value) { a != 0 || b != 0 };
    case HLSL_TOKEN_AND_AND: return (Value) { a != 0 && b != 0 };
    case HLSL_TOKEN_EQUAL: return (Value) { a == b };
    case HLSL_TOKEN_NOT_EQUAL: return (Value) { a != b };
    case HLSL_TOKEN_LESS: return (Value) { less };
    case HLSL_TOKEN_LESS_EQUAL: return (Value) { less || a == b };
    case HLSL_TOKEN_GREATER: return (Value) { !less && a != b };
    case HLSL_TOKEN_GREATER_EQUAL: return (Value) { !less };
    case HLSL_TOKEN_OR: return (Value) { a | b, is_unsigned };
    case HLSL_TOKEN_XOR: return (Value) { a ^ b, is_unsigned };
    case HLSL_TOKEN_AND: return (Value) { a & b, is_unsigned };
    case HLSL_TOKEN_PLUS: return (Value) { a + b, is_unsigned };
    case HLSL_TOKEN_MINUS: return (Value) { a - b, is_unsigned };
    case HLSL_TOKEN_STAR: return (Value) { a * b, is_unsigned };
    case HLSL_TOKEN_SHIFT_LEFT: return (Value) { b < 64 ? a << b : 0, left.is_unsigned };

    case HLSL_TOKEN_SHIFT_RIGHT:
      b = MIN (b, 63);
      return (Value) { left.is_unsigned ? a >> b : (guint64) ((gint64) a >> b), left.is_unsigned };

    case HLSL_TOKEN_SLASH:
    case HLSL_TOKEN_PERCENT:
      return (Value) { divide (p, operator, a, b, is_unsigned), is_unsigned };

    default:
      return right;
    }
}

static Value
parse_branch (Parser  *p,
              guint    level,
              gboolean evaluated)
{
  Value value;

  p->unevaluated += !evaluated;
  value = parse_expression (p, level);
  p->unevaluated -= !evaluated;
  return value;
}

/* expression: operand {OPERATOR expression | "?" expression ":" expression}
 * It takes the operators that bind at least as tightly as @level. */
static Value
parse_expression (Parser *p,
                  guint   level)
{
  Value value;

  if (p->depth == HLSL_MAX_CONDITION_NESTING)
    {
      hlsl_pp_error (p->pp, &p->token, "the condition nests deeper than the limit of %d",
                     HLSL_MAX_CONDITION_NESTING);
      return (Value) { 0 };
    }

  p->depth++;
  value = parse_operand (p);
  while (levels[p->token.kind] >= level)
    {
      HlslToken operator = p->token;
      gboolean holds = value.bits != 0;

      advance (p);
      if (operator.kind == HLSL_TOKEN_QUESTION)
        {
          Value then = parse_branch (p, LEVEL_COMMA, holds);

          expect (p, HLSL_TOKEN_COLON, "':'");
          value = parse_branch (p, LEVEL_CONDITIONAL, !holds);
          value = (Value) { holds ? then.bits : value.bits, then.is_unsigned || value.is_unsigned };
        }
      else
        {
          gboolean decided = operator.kind == (holds ? HLSL_TOKEN_OR_OR : HLSL_TOKEN_AND_AND);

          value = apply (p, &operator, value, parse_branch (p, levels[operator.kind] + 1, !decided));
        }
    }
  p->depth--;
  return value;
}

/* Reads the rest of the line. If that is "!defined NAME" as written, @only_undefined gets NAME. */
gboolean
hlsl_pp_evaluate (HlslPreprocessor *pp,
                  HlslName        **only_undefined)
{
  gsize expansion = pp->expansion;
  Parser p = { pp };
  gboolean negated;
  Value value;

  advance (&p);
  negated = p.token.kind == HLSL_TOKEN_NOT;
  value = parse_expression (&p, LEVEL_COMMA);
  if (p.token.kind != HLSL_TOKEN_END)
    hlsl_pp_expected (pp, &p.token, "an operator in the condition");

  *only_undefined = negated && p.n_tokens == 3 && pp->expansion == expansion ? p.tested : NULL;
  return value.bits != 0;
}
