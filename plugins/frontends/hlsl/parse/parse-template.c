/* What HLSL 2021 took from C++: templates, and the names of operators. */

#include "parser.h"

static AstDecl *parse_template_parameters (Parser *p);

/* template-parameter: ("typename" | "class") identifier? ("=" abstract-type)?
 *                   | "template" template-parameters "class" identifier? ("=" name)?
 *                   | type identifier? ("=" assignment)? */
static AstDecl *
parse_template_parameter (Parser *p)
{
  AstDecl *parameter = parser_new_declaration (p, AST_TYPEDEF);
  Role role = ROLE_TYPE;

  if (consume_keyword (p, KEYWORD_TEMPLATE))
    {
      guint n_shadows = p->n_shadows;

      parameter->kind = AST_TEMPLATE;
      parameter->members = parse_template_parameters (p);
      parser_end_scope (p, n_shadows);
      role |= ROLE_TEMPLATE;
    }

  if ((keyword_of (p->token) == KEYWORD_TYPENAME || keyword_of (p->token) == KEYWORD_CLASS) &&
      (p->token[1].kind != HLSL_TOKEN_IDENTIFIER ||
       (p->token[2].kind != HLSL_TOKEN_SCOPE && p->token[2].kind != HLSL_TOKEN_LESS)))
    advance (p);
  else if (parameter->kind == AST_TEMPLATE)
    parser_fail_expecting (p, "'class'");
  else
    {
      parameter->kind = AST_VARIABLE;
      parameter->type = parse_type (p);
      role = 0;
    }
  if (at (p, HLSL_TOKEN_ELLIPSIS))
    parser_fail (p, span_of (p->token), "HLSL has no variadic templates");

  if (is_name (p->token))
    {
      parameter->span = span_of (p->token);
      parameter->name = advance (p)->name;
      parser_set_role (p, parameter->name, role);
    }

  if (!consume (p, HLSL_TOKEN_ASSIGN))
    return parameter;

  parameter->initializer = role != 0 ? parser_new_expression (p, AST_TYPE, span_of (p->token))
                                     : parse_assignment (p);
  if (role != 0)
    parameter->initializer->type = parse_abstract_type (p);
  return parameter;
}

/* template-parameters: "<" (template-parameter ("," template-parameter)*)? ">" */
static AstDecl *
parse_template_parameters (Parser *p)
{
  gboolean was_in_arguments = p->in_template_arguments;
  AstDecl *first = NULL, **link = &first;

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
  p->in_template_arguments = was_in_arguments;
  parser_expect (p, HLSL_TOKEN_GREATER);
  parser_rise (p);
  return first;
}

/* Makes a variable the one member of a struct, which takes over its name. */
static AstDecl *
wrap_variable (Parser  *p,
               AstDecl *variable)
{
  AstDecl *wrapper = hlsl_new (p->unit, AstDecl, AST_STRUCT, variable->span, variable->name,
                               .annotations = &hlsl_no_annotations, .members = variable,
                               .specialized = variable->specialized, .has_members = TRUE,
                               .is_variable = TRUE);

  variable->name = hlsl_intern (p->unit, umber_arena_printf (p->unit->arena, "%s<>",
                                                             variable->name->text));
  variable->type->modifiers |= HLSL_MODIFIER_STATIC;
  return hlsl_new (p->unit, AstDecl, AST_TYPE_ONLY, variable->span,
                   .type = hlsl_new (p->unit, AstType, variable->span, .definition = wrapper),
                   .annotations = &hlsl_no_annotations);
}

static AstDecl *
parse_pattern (Parser       *p,
               AstAttribute *attributes)
{
  HlslSpan span = span_of (p->token);
  AstDecl *pattern;

  parser_descend (p);
  p->declares_template = TRUE;
  pattern = keyword_of (p->token) == KEYWORD_TEMPLATE ? parse_template (p, attributes)
                                                      : parse_declaration (p, attributes);
  p->declares_template = FALSE;
  parser_rise (p);

  if (pattern == NULL || pattern->next != NULL)
    {
      parser_fail (p, span, "a template declares one thing");
      return parser_new_declaration (p, AST_VARIABLE);
    }
  return pattern->kind == AST_VARIABLE && pattern->qualifier == NULL ? wrap_variable (p, pattern)
                                                                     : pattern;
}

/* template: "template" template-parameters? attributes (template | declaration)
 * Without parameters it asks for an instance, and gives NULL: instances are made as needed. */
AstDecl *
parse_template (Parser       *p,
                AstAttribute *attributes)
{
  AstDecl *template = parser_new_declaration (p, AST_TEMPLATE);
  AstAttribute **more = &attributes;
  guint n_shadows = p->n_shadows;
  const AstDecl *named;
  Role role;

  if (p->unit->options->version < 2021)
    parser_fail (p, template->span, "templates need HLSL 2021");
  advance (p);
  p->declares_template = FALSE;
  if (!at (p, HLSL_TOKEN_LESS))
    {
      parse_declaration (p, parse_attributes (p));
      parser_end_scope (p, n_shadows);
      return NULL;
    }

  template->members = parse_template_parameters (p);
  while (*more != NULL)
    more = &(*more)->next;
  *more = parse_attributes (p);
  template->pattern = parse_pattern (p, attributes);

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
