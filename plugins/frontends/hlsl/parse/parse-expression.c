/* Expressions. Binary operators go by a table of precedences. */

#include "parser.h"

static const guint8 precedences[HLSL_N_TOKEN_KINDS] = {
  [HLSL_TOKEN_OR_OR] = 1,
  [HLSL_TOKEN_AND_AND] = 2,
  [HLSL_TOKEN_OR] = 3,
  [HLSL_TOKEN_XOR] = 4,
  [HLSL_TOKEN_AND] = 5,
  [HLSL_TOKEN_EQUAL] = 6, [HLSL_TOKEN_NOT_EQUAL] = 6,
  [HLSL_TOKEN_LESS] = 7, [HLSL_TOKEN_LESS_EQUAL] = 7,
  [HLSL_TOKEN_GREATER] = 7, [HLSL_TOKEN_GREATER_EQUAL] = 7,
  [HLSL_TOKEN_SHIFT_LEFT] = 8, [HLSL_TOKEN_SHIFT_RIGHT] = 8,
  [HLSL_TOKEN_PLUS] = 9, [HLSL_TOKEN_MINUS] = 9,
  [HLSL_TOKEN_STAR] = 10, [HLSL_TOKEN_SLASH] = 10, [HLSL_TOKEN_PERCENT] = 10,
};

static AstExpr *parse_unary (Parser *p);

AstExpr *
parser_new_expression (Parser      *p,
                       AstExprKind  kind,
                       HlslSpan     span)
{
  AstExpr *node = umber_arena_new0 (p->unit->arena, AstExpr, 1);

  node->kind = kind;
  node->span = node->extent = span;
  return node;
}

/* Loops build trees that recursion did not, so later phases need their height bounded here. */
static AstExpr *
join (Parser          *p,
      AstExprKind      kind,
      const HlslToken *token,
      AstExpr         *left,
      AstExpr         *right,
      AstExpr         *arguments)
{
  AstExpr *node = parser_new_expression (p, kind, span_of (token));

  node->op = token->kind;
  node->left = left;
  node->right = right;
  node->arguments = arguments;

  node->height = MAX (left != NULL ? left->height : 0, right != NULL ? right->height : 0);
  for (; arguments != NULL; arguments = arguments->next)
    node->height = MAX (node->height, arguments->height);
  if (++node->height > HLSL_MAX_EXPRESSION_HEIGHT)
    parser_fail (p, node->span, "the expression is more than %d operators deep",
                 HLSL_MAX_EXPRESSION_HEIGHT);
  return node;
}

/* Notes that the text of @node runs from @first to here. */
static AstExpr *
end (Parser          *p,
     const HlslToken *first,
     AstExpr         *node)
{
  node->extent = span_from (p, first);
  return node;
}

/* Parses up to a closing bracket, inside which ">" is an operator again. */
static AstExpr *
parse_enclosed (Parser         *p,
                AstExpr      *(*parse) (Parser *),
                HlslTokenKind   close)
{
  gboolean was_in_arguments = p->in_template_arguments;
  AstExpr *inside;

  p->in_template_arguments = FALSE;
  inside = parse (p);
  p->in_template_arguments = was_in_arguments;
  parser_expect (p, close);
  return inside;
}

static AstExpr *
parse_argument_list (Parser *p)
{
  AstExpr *first = NULL, **link = &first;

  if (!at (p, HLSL_TOKEN_CLOSE_PAREN))
    do
      {
        *link = parse_assignment (p);
        link = &(*link)->next;
      }
    while (consume (p, HLSL_TOKEN_COMMA));
  return first;
}

/* arguments: "(" (assignment ("," assignment)*)? ")" */
AstExpr *
parse_arguments (Parser *p)
{
  parser_expect (p, HLSL_TOKEN_OPEN_PAREN);
  return parse_enclosed (p, parse_argument_list, HLSL_TOKEN_CLOSE_PAREN);
}

/* Adjacent strings are one. Its name is their text, still escaped, without the quotes. */
static AstExpr *
parse_string (Parser *p)
{
  AstExpr *node = parser_new_expression (p, AST_STRING, span_of (p->token));
  g_autoptr (GString) text = g_string_new (NULL);

  while (at (p, HLSL_TOKEN_STRING))
    {
      const HlslName *piece = advance (p)->name;

      g_string_append_len (text, piece->text + 1, MAX (piece->length, 2) - 2);
    }
  node->name = hlsl_names_intern (p->unit->names, text->str, text->len);
  return node;
}

/* primary: number | character | string+ | "true" | "false" | name | "(" expression ")" */
static AstExpr *
parse_primary (Parser *p)
{
  const HlslToken *token = p->token;
  Keyword keyword = keyword_of (token);
  AstExpr *node;

  if (is_name (token) || at (p, HLSL_TOKEN_SCOPE) || keyword == KEYWORD_OPERATOR ||
      consume_keyword (p, KEYWORD_TYPENAME))
    return parse_name (p);
  if (consume (p, HLSL_TOKEN_OPEN_PAREN))
    {
      node = parse_enclosed (p, parse_expression, HLSL_TOKEN_CLOSE_PAREN);
      node->is_parenthesized = TRUE;
      return node;
    }
  if (at (p, HLSL_TOKEN_STRING))
    return parse_string (p);

  if (at (p, HLSL_TOKEN_NUMBER) || at (p, HLSL_TOKEN_CHARACTER))
    {
      node = parser_new_expression (p, AST_LITERAL, span_of (token));
      node->name = advance (p)->name;
      return node;
    }

  if (parser_at_unsigned_cast (token))
    {
      node = parser_new_expression (p, AST_NAME, span_of (advance (p)));
      node->name = hlsl_intern (p->unit, "uint");
      return node;
    }

  node = parser_new_expression (p, AST_BOOL, span_of (token));
  node->op = keyword == KEYWORD_TRUE;
  if (keyword == KEYWORD_TRUE || keyword == KEYWORD_FALSE)
    advance (p);
  else
    parser_fail_expecting (p, "an expression");
  return node;
}

static AstExpr *
parse_member (Parser  *p,
              AstExpr *object)
{
  gboolean is_template = consume_keyword (p, KEYWORD_TEMPLATE);
  const HlslToken *token = p->token;
  AstExpr *node = join (p, AST_MEMBER, token, object, NULL, NULL);

  if (is_name (p->token) && p->token[1].kind == HLSL_TOKEN_SCOPE)
    {
      AstExpr *name = parse_name (p);

      name->kind = AST_MEMBER;
      name->right = name->left;
      name->left = object;
      name->height = node->height;
      return name;
    }

  node->name = keyword_of (p->token) == KEYWORD_OPERATOR ? parse_operator_name (p)
                                                         : parser_expect_name (p);
  if (at (p, HLSL_TOKEN_LESS) && (is_template || parser_at_method_arguments (token)))
    parse_template_arguments (p, node);
  return node;
}

/* postfix: primary ("[" expression "]" | arguments | "." identifier | "++" | "--")* */
static AstExpr *
parse_postfix (Parser *p)
{
  const HlslToken *first = p->token;
  AstExpr *node = parse_primary (p);

  for (;;)
    {
      const HlslToken *token = p->token;

      if (token > first + 1)
        end (p, first, node);
      if (consume (p, HLSL_TOKEN_DOT))
        node = parse_member (p, node);
      else if (at (p, HLSL_TOKEN_OPEN_PAREN))
        node = join (p, AST_CALL, token, node, NULL, parse_arguments (p));
      else if (consume (p, HLSL_TOKEN_OPEN_BRACKET))
        node = join (p, AST_INDEX, token, node,
                     parse_enclosed (p, parse_expression, HLSL_TOKEN_CLOSE_BRACKET), NULL);
      else if (consume (p, HLSL_TOKEN_INCREMENT) || consume (p, HLSL_TOKEN_DECREMENT))
        node = join (p, AST_POSTFIX, token, node, NULL, NULL);
      else
        return node;
    }
}

static AstType *
parse_parenthesized_type (Parser    *p,
                          gboolean (*is_type) (const HlslToken *))
{
  AstType *type;

  if (!at (p, HLSL_TOKEN_OPEN_PAREN) || !is_type (p->token + 1))
    return NULL;

  advance (p);
  type = parse_abstract_type (p);
  parser_expect (p, HLSL_TOKEN_CLOSE_PAREN);
  return type;
}

static AstExpr *
parse_sizeof (Parser *p)
{
  const HlslToken *token = advance (p);
  AstExpr *operand = parser_new_expression (p, AST_TYPE, span_of (p->token));

  operand->type = parse_parenthesized_type (p, parser_at_type);
  return join (p, AST_SIZEOF, token, operand->type != NULL ? operand : parse_unary (p), NULL, NULL);
}

/* unary: ("+" | "-" | "!" | "~" | "++" | "--" | "(" abstract-type ")" | "sizeof")* postfix */
static AstExpr *
parse_unary (Parser *p)
{
  const HlslToken *token = p->token;
  AstExpr *node;
  AstType *type;

  parser_descend (p);
  switch (p->token->kind)
    {
    case HLSL_TOKEN_PLUS:
    case HLSL_TOKEN_MINUS:
    case HLSL_TOKEN_NOT:
    case HLSL_TOKEN_TILDE:
    case HLSL_TOKEN_INCREMENT:
    case HLSL_TOKEN_DECREMENT:
      advance (p);
      node = end (p, token, join (p, AST_PREFIX, token, parse_unary (p), NULL, NULL));
      break;

    default:
      if ((type = parse_parenthesized_type (p, parser_at_cast)) != NULL)
        {
          node = end (p, token, join (p, AST_CAST, token, parse_unary (p), NULL, NULL));
          node->type = type;
        }
      else
        node = keyword_of (p->token) == KEYWORD_SIZEOF ? parse_sizeof (p) : parse_postfix (p);
    }
  parser_rise (p);
  return node;
}

/* binary: unary (operator unary)*, by precedence */
static AstExpr *
parse_binary (Parser *p,
              guint   weakest)
{
  const HlslToken *first = p->token;
  AstExpr *left = parse_unary (p);

  while (
    precedences[p->token->kind] >= weakest &&
    !(p->in_template_arguments && (at (p, HLSL_TOKEN_GREATER) || at (p, HLSL_TOKEN_SHIFT_RIGHT))))
    {
      const HlslToken *token = advance (p);

      left = join (p, AST_BINARY, token, left, parse_binary (p, precedences[token->kind] + 1), NULL);
      end (p, first, left);
    }
  return left;
}

/* assignment: binary ("?" expression ":" assignment | assignment-operator assignment)? */
AstExpr *
parse_assignment (Parser *p)
{
  const HlslToken *first = p->token;
  AstExpr *node = parse_binary (p, 1);
  const HlslToken *token = p->token;

  if (token->kind != HLSL_TOKEN_QUESTION &&
      (token->kind < HLSL_TOKEN_ASSIGN || token->kind > HLSL_TOKEN_SHIFT_RIGHT_ASSIGN))
    return node;

  advance (p);
  parser_descend (p);
  if (token->kind == HLSL_TOKEN_QUESTION)
    {
      AstExpr *chosen = parse_enclosed (p, parse_expression, HLSL_TOKEN_COLON);

      node = join (p, AST_CONDITIONAL, token, chosen, parse_assignment (p), node);
    }
  else
    node = join (p, AST_BINARY, token, node, parse_initializer (p), NULL);
  parser_rise (p);
  return end (p, first, node);
}

/* expression: assignment ("," assignment)* */
AstExpr *
parse_expression (Parser *p)
{
  const HlslToken *first = p->token;
  AstExpr *node = parse_assignment (p);

  while (at (p, HLSL_TOKEN_COMMA))
    {
      const HlslToken *token = advance (p);

      node = end (p, first, join (p, AST_BINARY, token, node, parse_assignment (p), NULL));
    }
  return node;
}

/* initializer: assignment | "{" (initializer ("," initializer)* ","?)? "}" */
AstExpr *
parse_initializer (Parser *p)
{
  const HlslToken *token = p->token;
  AstExpr *first = NULL, **link = &first;

  if (!consume (p, HLSL_TOKEN_OPEN_BRACE))
    return parse_assignment (p);

  parser_descend (p);
  while (before (p, HLSL_TOKEN_CLOSE_BRACE))
    {
      *link = parse_initializer (p);
      link = &(*link)->next;
      if (!consume (p, HLSL_TOKEN_COMMA))
        break;
    }
  parser_expect (p, HLSL_TOKEN_CLOSE_BRACE);
  parser_rise (p);
  return end (p, token, join (p, AST_LIST, token, NULL, NULL, first));
}
