/* Warnings about expressions. One is on by default only if it is in DXC, since projects build with
 * warnings as errors. */

#include <math.h>

#include "checker.h"

gboolean
warn_is_wanted (const Checker *c,
                const char    *name)
{
  const char *const *wanted = (const char *const *) c->unit->options->warnings;

  return wanted != NULL && (g_strv_contains (wanted, name) || g_strv_contains (wanted, "all"));
}

/* The bits that are sure to be kept. */
static guint
width_of (HlslScalar scalar)
{
  return scalar == HLSL_MIN16INT || scalar == HLSL_MIN16UINT || scalar == HLSL_MIN16FLOAT
           ? 16
           : hlsl_scalar_bits (scalar);
}

static void
warn_of_literal (Checker        *c,
                 const HlslExpr *literal,
                 HlslScalar      scalar)
{
  const char *type = check_name_of (c, hlsl_scalar_type (scalar));
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  guint bits = hlsl_scalar_bits (scalar);

  if (hlsl_is_float (literal->type->scalar))
    {
      if (literal->number != trunc (literal->number))
        hlsl_warn_as (c->unit, "literal-conversion", literal->span, "%s loses its fraction as '%s'",
                      g_ascii_formatd (text, sizeof text, "%g", literal->number), type);
    }
  else if (bits < hlsl_scalar_bits (literal->type->scalar) ||
           (bits < 64 && literal->type->scalar == HLSL_LITERAL_INT))
    {
      if (literal->integer >> bits > 0 || literal->integer >> bits < -1)
        hlsl_warn_as (c->unit, "constant-conversion", literal->span,
                      "%" G_GINT64_FORMAT " becomes %" G_GINT64_FORMAT " as '%s'", literal->integer,
                      check_new_integer (c, scalar, literal->integer, literal->span)->integer, type);
    }
}

static void
warn_of_loss (Checker        *c,
              const HlslExpr *value,
              const HlslType *type)
{
  HlslScalar from = value->type->scalar, to = type->scalar;

  if (value->kind == HLSL_EXPR_LITERAL && !hlsl_is_float (to))
    warn_of_literal (c, value, to);
  else if (value->kind == HLSL_EXPR_LITERAL)
    {
      if (!hlsl_is_float (from) && to == HLSL_FLOAT &&
          (double) (float) value->integer != (double) value->integer &&
          warn_is_wanted (c, "implicit-const-int-float-conversion"))
        hlsl_warn_as (c->unit, "implicit-const-int-float-conversion", value->span,
                      "%" G_GINT64_FORMAT " becomes %.0f as 'float'", value->integer,
                      (double) (float) value->integer);
    }
  else if (!value->is_constant && from > HLSL_LITERAL_INT && from != HLSL_LITERAL_FLOAT &&
           width_of (to) < width_of (from) &&
           check_conversion_cost (value->type, type) != CHECK_NO_CONVERSION)
    hlsl_warn_as (c->unit, "conversion", value->span,
                  "'%s' is narrowed to '%s', which may lose data", check_name_of (c, value->type),
                  check_name_of (c, type));
}

HlslExpr *
check_assigned (Checker        *c,
                HlslExpr       *value,
                const HlslType *type)
{
  if (value->type == type)
    return value;

  if (value->type->scalar != type->scalar && type->scalar != HLSL_BOOL && hlsl_is_numeric (type) &&
      hlsl_is_numeric (value->type) && !c->flow.is_dead)
    warn_of_loss (c, value, type);
  return check_convert (c, value, type);
}

/* A macro may give a value that only some of its uses want. */
void
warn_of_unused_value (Checker        *c,
                      const AstExpr  *syntax,
                      const HlslExpr *value)
{
  gboolean compares = syntax->kind == AST_BINARY &&
                      (syntax->op == HLSL_TOKEN_EQUAL || syntax->op == HLSL_TOKEN_NOT_EQUAL);

  if (!hlsl_is_numeric (value->type) || hlsl_is_pointer (value->type) ||
      value->kind == HLSL_EXPR_TEXEL || value->kind == HLSL_EXPR_INDEX ||
      value->kind == HLSL_EXPR_CONDITIONAL || hlsl_macro_at (c->unit, syntax->span) != NULL ||
      hlsl_macro_at (c->unit, syntax->extent) != NULL)
    return;

  if (compares)
    hlsl_warn_as (c->unit, "unused-comparison", syntax->span,
                  "the comparison's result is not used; write '%s' to assign",
                  syntax->op == HLSL_TOKEN_EQUAL ? "=" : "|=");
  else
    hlsl_warn_as (c->unit, "unused-value", syntax->extent, "the result is not used");
}

static gboolean
is_bare (const AstExpr *operand,
         HlslTokenKind  first,
         HlslTokenKind  last)
{
  return operand->kind == AST_BINARY && !operand->is_parenthesized && operand->op >= first &&
         operand->op <= last;
}

/* "a & b == c" and "a << b + c". With comparisons on both sides, & is meant as a logical one. */
void
warn_of_precedence (Checker       *c,
                    const AstExpr *syntax)
{
  gboolean is_shift = syntax->op >= HLSL_TOKEN_SHIFT_LEFT;
  HlslTokenKind first = is_shift ? HLSL_TOKEN_PLUS : HLSL_TOKEN_EQUAL;
  HlslTokenKind last = is_shift ? HLSL_TOKEN_MINUS : HLSL_TOKEN_GREATER_EQUAL;
  gboolean on_left = is_bare (syntax->left, first, last);
  const AstExpr *other = on_left ? syntax->right : syntax->left;

  if (on_left == is_bare (syntax->right, first, last) ||
      is_bare (other, HLSL_TOKEN_AND, HLSL_TOKEN_XOR))
    return;

  hlsl_warn_as (c->unit, is_shift ? "shift-op-parentheses" : "parentheses", syntax->span,
                "'%s' is evaluated before this '%s'; parentheses would say what is meant",
                hlsl_token_kind_spelling ((on_left ? syntax->left : syntax->right)->op),
                hlsl_token_kind_spelling (syntax->op));
}

void
warn_of_operand (Checker        *c,
                 HlslTokenKind   op,
                 const HlslType *type,
                 const HlslExpr *right)
{
  gboolean divides = op == HLSL_TOKEN_SLASH || op == HLSL_TOKEN_PERCENT;
  gboolean shifts = op == HLSL_TOKEN_SHIFT_LEFT || op == HLSL_TOKEN_SHIFT_RIGHT;
  guint bits = type->scalar == HLSL_LITERAL_INT ? 64 : hlsl_scalar_bits (type->scalar);
  const char *name;
  gint64 number;

  if (!(divides || shifts) || hlsl_is_float (type->scalar) || c->flow.is_dead ||
      !check_known_integer (c, right, &number) || (divides ? number != 0 : (guint64) number < bits))
    return;

  name = divides ? "division-by-zero" : number < 0 ? "shift-count-negative" : "shift-count-overflow";
  if (warn_is_wanted (c, name) && divides)
    hlsl_warn_as (c->unit, name, right->span, "a division by zero is undefined");
  else if (warn_is_wanted (c, name))
    hlsl_warn_as (c->unit, name, right->span,
                  "'%s' has %u bits, so a shift by %" G_GINT64_FORMAT " is one by %u",
                  check_name_of (c, type), bits, number, (guint) number & (bits - 1));
}
