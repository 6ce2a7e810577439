/* Names and types, and looking ahead for them. */

#include "parser.h"

static gboolean
is_modifier (const HlslToken *token)
{
  return keyword_of (token) == KEYWORD_MODIFIER ||
         (keyword_of (token) == KEYWORD_SOFT_MODIFIER && token[1].kind == HLSL_TOKEN_IDENTIFIER);
}

static gboolean
is_tag (const HlslToken *token)
{
  Keyword keyword = keyword_of (token);

  return keyword == KEYWORD_STRUCT || keyword == KEYWORD_CLASS || keyword == KEYWORD_ENUM;
}

static const HlslToken *
skip_template_arguments (const HlslToken *token)
{
  int angles = 0, parentheses = 0;

  do
    {
      if (token->kind == HLSL_TOKEN_END || token->kind == HLSL_TOKEN_SEMICOLON)
        break;
      parentheses += (token->kind == HLSL_TOKEN_OPEN_PAREN) -
                     (token->kind == HLSL_TOKEN_CLOSE_PAREN);
      if (parentheses == 0)
        angles += (token->kind == HLSL_TOKEN_LESS) - (token->kind == HLSL_TOKEN_GREATER) -
                  2 * (token->kind == HLSL_TOKEN_SHIFT_RIGHT);
      if (angles >= 0)
        token++;
    }
  while (angles > 0);
  return token;
}

/* The token after a qualified name, whose last part is put in *@last. */
static const HlslToken *
skip_name (const HlslToken  *token,
           const HlslName  **last)
{
  *last = NULL;
  token += token->kind == HLSL_TOKEN_SCOPE;
  while (is_name (token))
    {
      *last = token++->name;
      if ((*last)->role & ROLE_TEMPLATE && token->kind == HLSL_TOKEN_LESS)
        token = skip_template_arguments (token);
      if (token->kind != HLSL_TOKEN_SCOPE)
        break;
      token += 1 + (keyword_of (token + 1) == KEYWORD_TEMPLATE);
    }
  return token;
}

/* Whether a type starts at @token, and is not the start of a constructor such as float2 (a, b). */
gboolean
parser_at_type (const HlslToken *token)
{
  const HlslName *last;

  if (is_modifier (token) || is_tag (token) || keyword_of (token) == KEYWORD_TYPENAME)
    return TRUE;

  token = skip_name (token, &last);
  return last != NULL && last->role & ROLE_TYPE && token->kind != HLSL_TOKEN_OPEN_PAREN;
}

/* No expression has two names in a row, so this holds for a misspelt type too. */
gboolean
parser_at_declaration (Parser *p)
{
  Keyword keyword = keyword_of (p->token);
  const HlslToken *after;
  const HlslName *last;

  if (is_modifier (p->token) || is_tag (p->token) || keyword == KEYWORD_TYPEDEF ||
      keyword == KEYWORD_USING || keyword == KEYWORD_TYPENAME || keyword == KEYWORD_ASSERT)
    return TRUE;

  after = skip_name (p->token, &last);
  return last != NULL && after->kind == HLSL_TOKEN_IDENTIFIER;
}

/* template-arguments: "<" ((type | expression) ("," (type | expression))*)? ">" */
void
parse_template_arguments (Parser  *p,
                          AstExpr *name)
{
  gboolean was_in_arguments = p->in_template_arguments;
  AstExpr **link = &name->arguments;

  parser_descend (p);
  parser_expect (p, HLSL_TOKEN_LESS);
  name->has_template_arguments = TRUE;
  p->in_template_arguments = TRUE;

  if (!at (p, HLSL_TOKEN_GREATER))
    do
      {
        if (parser_at_type (p->token))
          {
            *link = parser_new_expression (p, AST_TYPE, span_of (p->token));
            (*link)->type = parse_abstract_type (p);
          }
        else
          *link = parse_assignment (p);
        link = &(*link)->next;
      }
    while (consume (p, HLSL_TOKEN_COMMA));

  /* The first half of ">>" closes this list. */
  if (at (p, HLSL_TOKEN_SHIFT_RIGHT))
    p->token->kind = HLSL_TOKEN_GREATER;
  else
    parser_expect (p, HLSL_TOKEN_GREATER);

  p->in_template_arguments = was_in_arguments;
  parser_rise (p);
}

/* name: "::"? identifier template-arguments? ("::" identifier template-arguments?)* */
AstExpr *
parse_name (Parser *p)
{
  gboolean is_global = consume (p, HLSL_TOKEN_SCOPE);
  AstExpr *name = NULL;
  guint depth = p->depth;

  do
    {
      AstExpr *qualifier = name;

      parser_descend (p);
      consume_keyword (p, KEYWORD_TEMPLATE);
      name = parser_new_expression (p, AST_NAME, span_of (p->token));
      name->op = is_global && qualifier == NULL ? HLSL_TOKEN_SCOPE : 0;
      name->left = qualifier;
      name->name = keyword_of (p->token) == KEYWORD_OPERATOR ? parse_operator_name (p)
                                                             : parser_expect_name (p);
      if (name->name->role & ROLE_TEMPLATE && at (p, HLSL_TOKEN_LESS))
        parse_template_arguments (p, name);
    }
  while (consume (p, HLSL_TOKEN_SCOPE));

  p->depth = depth;
  return name;
}

static HlslModifiers
parse_modifiers (Parser *p)
{
  HlslModifiers modifiers = 0;

  while (is_modifier (p->token))
    modifiers |= hlsl_modifier_of (advance (p)->name);
  return modifiers;
}

/* type: modifier* (struct | enum | name) "const"? */
AstType *
parse_type (Parser *p)
{
  AstType *type = hlsl_new (p->unit, AstType, .modifiers = parse_modifiers (p));

  type->span = span_of (p->token);
  if (p->token->flags & (HLSL_TOKEN_ROW_MAJOR | HLSL_TOKEN_COLUMN_MAJOR))
    type->packing = p->token->flags & HLSL_TOKEN_ROW_MAJOR ? HLSL_MODIFIER_ROW_MAJOR
                                                           : HLSL_MODIFIER_COLUMN_MAJOR;

  if (is_tag (p->token))
    type->definition = keyword_of (p->token) == KEYWORD_ENUM ? parse_enum (p) : parse_struct (p);
  else if (type->modifiers & HLSL_MODIFIER_UNSIGNED && !(is_name (p->token) && p->token->name->role))
    {
      type->name = parser_new_expression (p, AST_NAME, type->span);
      type->name->name = hlsl_intern (p->unit, "int");
    }
  else
    {
      consume_keyword (p, KEYWORD_TYPENAME);
      if (!is_name (p->token) && !at (p, HLSL_TOKEN_SCOPE))
        parser_fail_expecting (p, "a type");
      type->name = parse_name (p);
    }

  while (keyword_of (p->token) == KEYWORD_MODIFIER)
    type->modifiers |= hlsl_modifier_of (advance (p)->name);
  return type;
}

/* lengths: ("[" expression? "]")* */
AstExpr *
parse_lengths (Parser *p)
{
  AstExpr *first = NULL, **link = &first;
  guint depth = p->depth;

  while (at (p, HLSL_TOKEN_OPEN_BRACKET) && p->token[1].kind != HLSL_TOKEN_OPEN_BRACKET)
    {
      HlslSpan span = span_of (advance (p));

      parser_descend (p);
      *link = at (p, HLSL_TOKEN_CLOSE_BRACKET) ? parser_new_expression (p, AST_UNSIZED, span)
                                               : parse_expression (p);
      link = &(*link)->next;
      parser_expect (p, HLSL_TOKEN_CLOSE_BRACKET);
    }

  p->depth = depth;
  return first;
}

/* abstract-type: type lengths */
AstType *
parse_abstract_type (Parser *p)
{
  AstType *type = parse_type (p);

  type->lengths = parse_lengths (p);
  return type;
}
