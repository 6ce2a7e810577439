/* What HLSL 2021 took from C++: templates, and the names of operators. */

#include "parser.h"

/* template-parameter: ("typename" | "class") identifier? ("=" abstract-type)?
 *                   | type identifier? ("=" assignment)? */
static AstDecl *
parse_template_parameter (Parser *p)
{
  gboolean is_type =
    (keyword_of (p->token) == KEYWORD_TYPENAME || keyword_of (p->token) == KEYWORD_CLASS) &&
    (p->token[1].kind != HLSL_TOKEN_IDENTIFIER || p->token[2].kind != HLSL_TOKEN_SCOPE);
  AstDecl *parameter = parser_new_declaration (p, is_type ? AST_TYPEDEF : AST_VARIABLE);

  if (keyword_of (p->token) == KEYWORD_TEMPLATE)
    parser_refuse (p, "templates as parameters of templates");
  if (is_type)
    advance (p);
  else
    parameter->type = parse_type (p);
  if (at (p, HLSL_TOKEN_ELLIPSIS))
    parser_refuse (p, "variadic templates");

  if (is_name (p->token))
    {
      parameter->span = span_of (p->token);
      parameter->name = advance (p)->name;
      parser_set_role (p, parameter->name, is_type ? ROLE_TYPE : 0);
    }

  if (!consume (p, HLSL_TOKEN_ASSIGN))
    return parameter;

  parameter->initializer = is_type ? parser_new_expression (p, AST_TYPE, span_of (p->token))
                                   : parse_assignment (p);
  if (is_type)
    parameter->initializer->type = parse_abstract_type (p);
  return parameter;
}

/* template: "template" "<" (template-parameter ("," template-parameter)*)? ">"
 *           attributes (template | declaration) */
AstDecl *
parse_template (Parser       *p,
                AstAttribute *attributes)
{
  AstDecl *template = parser_new_declaration (p, AST_TEMPLATE), **link = &template->members;
  AstAttribute **more = &attributes;
  guint n_shadows = p->n_shadows;
  const AstDecl *named;
  Role role;

  if (p->unit->options->version < 2021)
    parser_fail (p, template->span, "templates need HLSL 2021");
  advance (p);
  if (!at (p, HLSL_TOKEN_LESS))
    parser_refuse (p, "explicit instantiations");
  parser_descend (p);
  parser_expect (p, HLSL_TOKEN_LESS);

  p->in_template_arguments = TRUE;
  if (!at (p, HLSL_TOKEN_GREATER))
    do
      {
        *link = parse_template_parameter (p);
        link = &(*link)->next;
      }
    while (consume (p, HLSL_TOKEN_COMMA));
  p->in_template_arguments = FALSE;
  parser_expect (p, HLSL_TOKEN_GREATER);

  while (*more != NULL)
    more = &(*more)->next;
  *more = parse_attributes (p);

  p->declares_template = TRUE;
  template->pattern = keyword_of (p->token) == KEYWORD_TEMPLATE ? parse_template (p, attributes)
                                                                : parse_declaration (p, attributes);
  p->declares_template = FALSE;
  if (template->pattern == NULL)
    {
      parser_fail (p, template->span, "this cannot be a template");
      template->pattern = parser_new_declaration (p, AST_VARIABLE);
    }
  parser_rise (p);

  /* What it declares outlives its parameters. */
  named = ast_named_by (template);
  role = named->name != NULL ? named->name->role : 0;
  parser_end_scope (p, n_shadows);
  if (named->qualifier == NULL)
    parser_set_role (p, named->name, role);
  return template;
}

/* operator-name: "operator" ("(" ")" | "[" "]" | punctuator). It is a name like "operator+". */
HlslName *
parse_operator_name (Parser *p)
{
  const HlslToken *token;

  if (p->unit->options->version < 2021)
    parser_fail (p, span_of (p->token), "overloaded operators need HLSL 2021");
  advance (p);
  token = p->token;

  if (consume (p, HLSL_TOKEN_OPEN_PAREN))
    parser_expect (p, HLSL_TOKEN_CLOSE_PAREN);
  else if (consume (p, HLSL_TOKEN_OPEN_BRACKET))
    parser_expect (p, HLSL_TOKEN_CLOSE_BRACKET);
  else if (token->kind < HLSL_TOKEN_NOT || token->kind >= HLSL_TOKEN_ASSIGN ||
           token->kind == HLSL_TOKEN_INCREMENT || token->kind == HLSL_TOKEN_DECREMENT)
    parser_fail (p, span_of (token), "'%s' cannot be overloaded in HLSL",
                 hlsl_token_spelling (token));
  else
    advance (p);
  return hlsl_operator_name (p->unit, token->kind);
}

HlslName *
hlsl_operator_name (HlslUnit      *unit,
                    HlslTokenKind  op)
{
  const char *closer = op == HLSL_TOKEN_OPEN_PAREN ? ")" : op == HLSL_TOKEN_OPEN_BRACKET ? "]" : "";

  return hlsl_intern (unit, umber_arena_printf (unit->arena, "operator%s%s",
                                                hlsl_token_kind_spelling (op), closer));
}

const AstDecl *
ast_named_by (const AstDecl *template)
{
  const AstDecl *pattern = template->pattern;

  if (pattern->kind == AST_TEMPLATE)
    return ast_named_by (pattern);
  return pattern->kind == AST_TYPE_ONLY ? pattern->type->definition : pattern;
}
