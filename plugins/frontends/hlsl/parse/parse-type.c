/* Names and types. */

#include "parser.h"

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

/* name: "::"? identifier template-arguments? ("::" "template"? identifier template-arguments?)*
 * In the name of a type, a "<" can be nothing else. */
static AstExpr *
parse_name_of (Parser   *p,
               gboolean  is_type)
{
  gboolean is_global = consume (p, HLSL_TOKEN_SCOPE);
  AstExpr *name = NULL;
  guint depth = p->depth;

  do
    {
      gboolean is_template = consume_keyword (p, KEYWORD_TEMPLATE) || is_type;
      const HlslToken *token = p->token;
      AstExpr *qualifier = name;

      parser_descend (p);
      name = parser_new_expression (p, AST_NAME, span_of (token));
      name->op = is_global && qualifier == NULL ? HLSL_TOKEN_SCOPE : 0;
      name->left = qualifier;
      name->name = keyword_of (token) == KEYWORD_OPERATOR ? parse_operator_name (p)
                                                          : parser_expect_name (p);
      if (at (p, HLSL_TOKEN_LESS) &&
          (is_template || parser_at_template_arguments (token, qualifier != NULL)))
        parse_template_arguments (p, name);
    }
  while (consume (p, HLSL_TOKEN_SCOPE));

  p->depth = depth;
  return name;
}

AstExpr *
parse_name (Parser *p)
{
  return parse_name_of (p, FALSE);
}

static HlslModifiers
parse_modifiers (Parser *p)
{
  HlslModifiers modifiers = 0;

  while (parser_is_modifier (p->token))
    modifiers |= hlsl_modifier_of (advance (p)->name);
  return modifiers;
}

/* type: modifier* (struct | enum | "__decltype" "(" expression ")" | "typename"? name) modifier* */
AstType *
parse_type (Parser *p)
{
  AstType *type = hlsl_new (p->unit, AstType, .modifiers = parse_modifiers (p));

  type->span = span_of (p->token);
  if (p->token->flags & (HLSL_TOKEN_ROW_MAJOR | HLSL_TOKEN_COLUMN_MAJOR))
    type->packing = p->token->flags & HLSL_TOKEN_ROW_MAJOR ? HLSL_MODIFIER_ROW_MAJOR
                                                           : HLSL_MODIFIER_COLUMN_MAJOR;

  if (parser_is_tag (p->token))
    type->definition = keyword_of (p->token) == KEYWORD_ENUM ? parse_enum (p) : parse_struct (p);
  else if (consume_keyword (p, KEYWORD_DECLTYPE))
    {
      type->sample = parse_arguments (p);
      if (type->sample == NULL || type->sample->next != NULL)
        parser_fail (p, type->span, "'__decltype' takes one expression");
    }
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
      type->name = parse_name_of (p, TRUE);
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
