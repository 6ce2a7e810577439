/* Operators. All work component by component, on operands that were brought to one type. */

#include "checker.h"

static gboolean
is_comparison (HlslTokenKind op)
{
  return op >= HLSL_TOKEN_EQUAL && op <= HLSL_TOKEN_GREATER_EQUAL;
}

static gboolean
is_shift (HlslTokenKind op)
{
  return op == HLSL_TOKEN_SHIFT_LEFT || op == HLSL_TOKEN_SHIFT_RIGHT;
}

static gboolean
is_bitwise (HlslTokenKind op)
{
  return op >= HLSL_TOKEN_AND && op <= HLSL_TOKEN_SHIFT_RIGHT;
}

static gboolean
is_logical (HlslTokenKind op)
{
  return op == HLSL_TOKEN_AND_AND || op == HLSL_TOKEN_OR_OR;
}

/* Like an implicit conversion, except that a scoped enum is let through. */
static HlslExpr *
convert_operand (Checker        *c,
                 HlslExpr       *operand,
                 const HlslType *type)
{
  return operand->type->record != NULL ? check_cast (c, operand, type, operand->span)
                                       : check_convert (c, operand, type);
}

static HlslScalar
find_operation_scalar (HlslTokenKind op,
                       HlslScalar    left,
                       HlslScalar    right)
{
  HlslScalar scalar = hlsl_scalar_combine (left, right);

  if (is_logical (op))
    return HLSL_BOOL;
  if (is_shift (op))
    scalar = left != HLSL_LITERAL_INT || right == left ? left
             : right == HLSL_UINT                      ? HLSL_UINT
                                                       : HLSL_INT;
  if (scalar == HLSL_BOOL && op != HLSL_TOKEN_EQUAL && op != HLSL_TOKEN_NOT_EQUAL)
    return HLSL_INT;
  return scalar;
}

/* A buffer pointer is a number that can only be compared. */
static gboolean
takes (HlslTokenKind   op,
       const HlslType *type)
{
  return hlsl_is_numeric (type) && !(is_bitwise (op) && hlsl_is_float (type->scalar)) &&
         (type->object == NULL || op == HLSL_TOKEN_EQUAL || op == HLSL_TOKEN_NOT_EQUAL);
}

/* Unlike in C++, "A | B" is still of the enum. */
static gboolean
keeps_enum (const HlslType *left,
            const HlslType *right)
{
  return left->record != NULL && left == right && !left->record->is_scoped;
}

/* The type to which both operands are converted. NULL after an error. */
static const HlslType *
find_operation_type (Checker        *c,
                     HlslTokenKind   op,
                     const HlslType *left,
                     const HlslType *right,
                     HlslSpan        span)
{
  const HlslType *shape = NULL;

  if (left->kind == HLSL_TYPE_ERROR || right->kind == HLSL_TYPE_ERROR)
    return NULL;

  if (takes (op, left) && takes (op, right))
    shape = check_common_shape (left, right);
  if (shape != NULL)
    return hlsl_type_with_scalar (shape, find_operation_scalar (op, left->scalar, right->scalar));

  hlsl_error (c->unit, span, "'%s' does not apply to '%s' and '%s'%s", hlsl_token_kind_spelling (op),
              check_name_of (c, left), check_name_of (c, right),
              op == HLSL_TOKEN_STAR && (hlsl_is_grid (left) || hlsl_is_grid (right))
                ? "; for a matrix product, use mul()" : "");
  return NULL;
}

static HlslExpr *
check_update (Checker       *c,
              HlslTokenKind  op,
              HlslExpr      *target,
              HlslExpr      *value,
              HlslSpan       span)
{
  const HlslType *type = find_operation_type (c, op, target->type, value->type, span);
  HlslExpr *node;

  if (type == NULL || !check_writable (c, target))
    return check_error (c, span);
  if (check_conversion_cost (type, target->type) == CHECK_NO_CONVERSION &&
      !keeps_enum (target->type, value->type))
    return check_fail (c, span, "the result, '%s', cannot be stored as '%s'",
                       check_name_of (c, type), check_name_of (c, target->type));

  if (c->unit->options->warnings != NULL)
    warn_of_operand (c, op, type, value);
  value = convert_operand (c, value, hlsl_type_with_scalar (target->type, type->scalar));
  node = check_node (c, HLSL_EXPR_UPDATE, target->type, span, target, value);
  node->op = op;
  return node;
}

static HlslExpr *
check_step (Checker       *c,
            const AstExpr *syntax,
            HlslExpr      *target)
{
  HlslExpr *node;

  if (target->type->scalar == HLSL_BOOL)
    return check_fail (c, syntax->span, "'%s' does not apply to a bool",
                       hlsl_token_kind_spelling (syntax->op));

  node = check_update (c, syntax->op == HLSL_TOKEN_INCREMENT ? HLSL_TOKEN_PLUS : HLSL_TOKEN_MINUS,
                       target, check_new_integer (c, HLSL_LITERAL_INT, 1, syntax->span),
                       syntax->span);
  node->is_postfix = syntax->kind == AST_POSTFIX;
  return node;
}

HlslExpr *
check_unary (Checker       *c,
             const AstExpr *syntax)
{
  HlslExpr *operand = check_expression (c, syntax->left);
  HlslScalar scalar = operand->type->scalar;
  HlslTokenKind op = syntax->op;
  HlslExpr *node;

  if (is_error (operand))
    return operand;
  if ((node = check_overloaded_operator (c, op, &operand, 1, syntax->span)) != NULL)
    return node;
  if (!takes (op == HLSL_TOKEN_TILDE ? HLSL_TOKEN_XOR : op, operand->type))
    return check_fail (c, syntax->span, "'%s' does not apply to '%s'", hlsl_token_kind_spelling (op),
                       check_name_of (c, operand->type));

  if (op == HLSL_TOKEN_INCREMENT || op == HLSL_TOKEN_DECREMENT)
    return check_step (c, syntax, operand);
  if ((node = check_fold_literals (c, op, operand, NULL, syntax->span)) != NULL)
    return node;

  scalar = op == HLSL_TOKEN_NOT ? HLSL_BOOL : scalar == HLSL_BOOL ? HLSL_INT : scalar;
  operand = convert_operand (c, operand, hlsl_type_with_scalar (operand->type, scalar));
  if (op == HLSL_TOKEN_PLUS && operand->kind == HLSL_EXPR_LITERAL)
    return operand;

  node = check_node (c, HLSL_EXPR_UNARY, operand->type, syntax->span, operand);
  node->op = op;
  return node;
}

static HlslExpr *
check_assignment (Checker       *c,
                  const AstExpr *syntax,
                  HlslExpr      *target)
{
  HlslExpr *value = check_expression (c, syntax->right);

  if (syntax->op != HLSL_TOKEN_ASSIGN)
    return check_update (c, syntax->op - HLSL_TOKEN_PLUS_ASSIGN + HLSL_TOKEN_PLUS, target, value,
                         syntax->span);
  if (!check_writable (c, target))
    return check_error (c, syntax->span);

  value = check_assigned (c, value, target->type);
  return check_node (c, HLSL_EXPR_ASSIGN, target->type, syntax->span, target, value);
}

/* Since HLSL 2021, && and || are as in C: scalar, and lazy. */
static HlslExpr *
check_short_circuit (Checker       *c,
                     HlslTokenKind  op,
                     HlslExpr      *left,
                     HlslExpr      *right,
                     HlslSpan       span)
{
  gboolean is_and = op == HLSL_TOKEN_AND_AND;
  HlslExpr *known = check_new_integer (c, HLSL_BOOL, !is_and, span);

  if (left->type->components > 1 || right->type->components > 1)
    return check_fail (c, span, "since HLSL 2021, '%s' takes only scalars; for vectors, use %s()",
                       hlsl_token_kind_spelling (op), is_and ? "and" : "or");

  left = check_condition (c, left);
  right = check_condition (c, right);
  return check_node (c, HLSL_EXPR_CONDITIONAL, known->type, span, left, is_and ? right : known,
                     is_and ? known : right);
}

HlslExpr *
check_operation (Checker       *c,
                 HlslTokenKind  op,
                 HlslExpr      *left,
                 HlslExpr      *right,
                 HlslSpan       span)
{
  const HlslType *type = find_operation_type (c, op, left->type, right->type, span);
  const HlslType *enumeration = keeps_enum (left->type, right->type) ? left->type : NULL;
  HlslExpr *node;

  if (type == NULL)
    return check_error (c, span);
  if (op == HLSL_TOKEN_SLASH && type->scalar == HLSL_MIN16INT)
    return check_fail (c, span,
                       "integers of minimum precision have no signed division; cast to int");
  if (c->unit->options->warnings != NULL)
    warn_of_operand (c, op, type, right);
  if (is_logical (op) && c->unit->options->version >= 2021)
    return check_short_circuit (c, op, left, right, span);
  if ((node = check_fold_literals (c, op, left, right, span)) != NULL)
    return node;

  if (type->scalar == HLSL_LITERAL_INT || is_shift (op))
    {
      left = check_settle_large (c, left);
      right = check_settle_large (c, right);
      type = find_operation_type (c, op, left->type, right->type, span);
    }

  left = convert_operand (c, left, type);
  right = convert_operand (c, right, type);
  node = check_node (c, HLSL_EXPR_BINARY,
                     is_comparison (op) ? hlsl_type_with_scalar (type, HLSL_BOOL) : type, span,
                     left, right);
  node->op = op;
  return enumeration != NULL && !is_comparison (op) && !is_logical (op)
           ? check_cast (c, node, enumeration, span)
           : node;
}

HlslExpr *
check_binary (Checker       *c,
              const AstExpr *syntax)
{
  HlslExpr *left = check_expression (c, syntax->left), *right, *node;
  gboolean was_dead = c->flow.is_dead;

  if (syntax->op >= HLSL_TOKEN_ASSIGN)
    return check_assignment (c, syntax, left);

  c->flow.is_dead |= left->is_constant && is_logical (syntax->op);
  right = check_expression (c, syntax->right);
  c->flow.is_dead = was_dead;
  if ((node = check_overloaded_operator (c, syntax->op, (HlslExpr *[]) { left, right }, 2,
                                         syntax->span)) != NULL)
    return node;
  if (is_bitwise (syntax->op))
    warn_of_precedence (c, syntax);
  if (syntax->op != HLSL_TOKEN_COMMA)
    return check_operation (c, syntax->op, left, right, syntax->span);

  right = check_settle (c, right);
  return check_node (c, HLSL_EXPR_COMMA, right->type, syntax->span, left, right);
}

/* @operands are a condition and two values. A condition with several components chooses for each. */
HlslExpr *
check_select (Checker       *c,
              HlslExprKind   kind,
              HlslExpr     **operands,
              HlslSpan       span)
{
  const HlslType *condition = operands[0]->type, *a, *b, *type = NULL;

  if (is_error (operands[0]) || is_error (operands[1]) || is_error (operands[2]))
    return check_error (c, span);

  if (operands[1]->type->scalar == HLSL_LITERAL_INT && operands[2]->type->scalar == HLSL_LITERAL_INT)
    for (guint i = 1; i <= 2; i++)
      operands[i] = check_settle_large (c, operands[i]);

  a = operands[1]->type;
  b = operands[2]->type;
  if (hlsl_type_equal (a, b))
    type = a;
  else if (hlsl_is_numeric (a) && hlsl_is_numeric (b) && (type = check_common_shape (a, b)) != NULL)
    type = hlsl_type_with_scalar (type, hlsl_scalar_combine (a->scalar, b->scalar));

  if (type != NULL && hlsl_is_numeric (condition) && condition->components > 1)
    {
      const HlslType *shape = hlsl_is_numeric (type) ? check_common_shape (condition, type) : NULL;

      type = shape != NULL ? hlsl_type_with_scalar (shape, type->scalar) : NULL;
      if (type != NULL)
        operands[0] = check_convert (c, operands[0], hlsl_type_with_scalar (shape, HLSL_BOOL));
    }
  else
    operands[0] = check_condition (c, operands[0]);

  if (type == NULL || type->kind == HLSL_TYPE_STRING)
    return check_fail (c, span, "'%s' cannot choose between '%s' and '%s'",
                       check_name_of (c, condition), check_name_of (c, a), check_name_of (c, b));

  operands[1] = convert_operand (c, operands[1], type);
  operands[2] = convert_operand (c, operands[2], type);
  return check_new_expression (c, kind, type, span, operands, 3);
}

HlslExpr *
check_conditional (Checker       *c,
                   const AstExpr *syntax)
{
  gboolean is_lazy = c->unit->options->version >= 2021;
  gboolean was_dead = c->flow.is_dead;
  HlslExpr *operands[3];

  /* A constant may guard either branch. */
  operands[0] = check_expression (c, syntax->arguments);
  c->flow.is_dead |= operands[0]->is_constant;
  operands[1] = check_expression (c, syntax->left);
  operands[2] = check_expression (c, syntax->right);
  c->flow.is_dead = was_dead;

  if (is_lazy && hlsl_is_numeric (operands[0]->type) && operands[0]->type->components > 1)
    return check_fail (c, syntax->span,
                       "since HLSL 2021, '?' takes a scalar condition; for vectors, use select()");
  return check_select (c, is_lazy ? HLSL_EXPR_CONDITIONAL : HLSL_EXPR_SELECT, operands,
                       syntax->span);
}
