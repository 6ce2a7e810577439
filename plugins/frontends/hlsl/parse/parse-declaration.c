/* Declarations: variables, functions, buffers and namespaces. */

#include "parser.h"

AstDecl *
parser_new_declaration (Parser      *p,
                        AstDeclKind  kind)
{
  return hlsl_new (p->unit, AstDecl, .kind = kind, .span = span_of (p->token),
                   .annotations = &hlsl_no_annotations);
}

void
parser_declare (Parser   *p,
                HlslName *name,
                Role      role)
{
  parser_set_role (p, name, role | (p->declares_template ? ROLE_TEMPLATE : 0));
  p->declares_template = FALSE;
  if (!p->in_function)
    name->classified |= role & ROLE_TYPE ? SEEN_MEMBER_TYPE : SEEN_MEMBER_VALUE;
}

/* parameter: attributes type identifier? lengths annotations ("=" initializer)? */
static AstDecl *
parse_parameter (Parser *p)
{
  AstAttribute *attributes = parse_attributes (p);
  AstType *type = parse_type (p);
  AstDecl *parameter = parser_new_declaration (p, AST_VARIABLE);

  parameter->attributes = attributes;
  parameter->type = type;
  if (at (p, HLSL_TOKEN_IDENTIFIER))
    parameter->name = parser_expect_name (p);
  else
    parameter->span = type->span;
  parser_set_role (p, parameter->name, 0);

  parameter->lengths = parse_lengths (p);
  parameter->annotations = parse_annotations (p);
  if (consume (p, HLSL_TOKEN_ASSIGN))
    parameter->initializer = parse_initializer (p);
  return parameter;
}

static void
parse_body (Parser  *p,
            AstDecl *function)
{
  guint n_errors = p->unit->n_errors, n_contained = p->n_contained;

  function->body = parse_block (p);
  function->has_fault = p->unit->n_errors != n_errors;
  if (p->fault == NULL)
    p->n_contained = n_contained + p->unit->n_errors - n_errors;
}

/* function: "(" ("void" | parameter ("," parameter)*)? ")" lengths "const"? annotations block? */
static void
parse_function (Parser  *p,
                AstDecl *function)
{
  AstDecl **link = &function->members;
  gboolean was_in_function = p->in_function;
  guint n_shadows = p->n_shadows;

  p->in_function = TRUE;
  function->kind = AST_FUNCTION;
  parser_expect (p, HLSL_TOKEN_OPEN_PAREN);
  if (at (p, HLSL_TOKEN_IDENTIFIER) && p->token[1].kind == HLSL_TOKEN_CLOSE_PAREN &&
      strcmp (p->token->name->text, "void") == 0)
    advance (p);

  if (!at (p, HLSL_TOKEN_CLOSE_PAREN))
    do
      {
        *link = parse_parameter (p);
        link = &(*link)->next;
      }
    while (consume (p, HLSL_TOKEN_COMMA));
  parser_expect (p, HLSL_TOKEN_CLOSE_PAREN);

  function->lengths = parse_lengths (p);
  if (keyword_of (p->token) == KEYWORD_MODIFIER &&
      hlsl_modifier_of (p->token->name) == HLSL_MODIFIER_CONST)
    function->is_const = advance (p) != NULL;
  function->annotations = parse_annotations (p);
  if (at (p, HLSL_TOKEN_OPEN_BRACE))
    parse_body (p, function);
  parser_end_scope (p, n_shadows);
  p->in_function = was_in_function;
}

/* declarator: (name "::")? identifier (function | lengths annotations ("=" initializer)?) */
static AstDecl *
parse_declarator (Parser      *p,
                  AstDeclKind  kind,
                  AstType     *type)
{
  AstDecl *declaration = parser_new_declaration (p, kind);

  declaration->type = type;
  if (keyword_of (p->token) == KEYWORD_OPERATOR ||
      (is_name (p->token) &&
       (p->token[1].kind == HLSL_TOKEN_SCOPE ||
        (p->token[1].kind == HLSL_TOKEN_LESS && p->token->name->role & ROLE_TEMPLATE))))
    {
      AstExpr *name = parse_name (p);

      declaration->specialized = name->has_template_arguments ? name : NULL;
      declaration->qualifier = name->left;
      declaration->name = name->name;
      declaration->span = name->span;
    }
  else if (at (p, HLSL_TOKEN_COLON) && p->token[1].kind == HLSL_TOKEN_NUMBER)
    parser_refuse (p, "bit fields without a name");
  if (declaration->name == NULL)
    declaration->name = parser_expect_name (p);

  if (kind == AST_VARIABLE && at (p, HLSL_TOKEN_OPEN_PAREN))
    {
      if (p->declares_template)
        parser_declare (p, declaration->name, 0);
      parse_function (p, declaration);
      return declaration;
    }

  declaration->lengths = parse_lengths (p);
  if (declaration->qualifier == NULL)
    parser_declare (p, declaration->name, kind == AST_TYPEDEF ? ROLE_TYPE : 0);
  p->declares_template = FALSE;
  if (kind == AST_VARIABLE)
    {
      declaration->annotations = parse_annotations (p);
      parser_skip_effect_state (p);
      if (consume (p, HLSL_TOKEN_ASSIGN))
        declaration->initializer = parse_initializer (p);
    }
  return declaration;
}

AstDecl *
parse_condition_variable (Parser *p)
{
  AstDecl *variable = parse_declarator (p, AST_VARIABLE, parse_type (p));

  if (variable->initializer == NULL)
    parser_fail_expecting (p, "'='");
  return variable;
}

/* using: "using" ("namespace"? name | identifier attributes "=" abstract-type) ";" */
static AstDecl *
parse_using (Parser *p)
{
  AstDecl *declaration = parser_new_declaration (p, AST_TYPEDEF);

  if (consume_keyword (p, KEYWORD_NAMESPACE))
    {
      declaration->kind = AST_USING_NAMESPACE;
      declaration->qualifier = parse_name (p);
    }
  else
    {
      gboolean is_type = parser_at_type (p->token);
      AstExpr *name;

      consume_keyword (p, KEYWORD_TYPENAME);
      name = parse_name (p);
      declaration->name = name->name;
      declaration->span = name->span;
      declaration->attributes = parse_attributes (p);
      if (consume (p, HLSL_TOKEN_ASSIGN))
        {
          parser_declare (p, declaration->name, ROLE_TYPE);
          declaration->type = parse_abstract_type (p);
        }
      else
        {
          declaration->kind = AST_USING;
          declaration->qualifier = name;
          if (is_type)
            parser_set_role (p, name->name, name->name->classified & (ROLE_TYPE | ROLE_TEMPLATE));
        }
    }
  parser_expect (p, HLSL_TOKEN_SEMICOLON);
  return declaration;
}

/* assertion: ("_Static_assert" | "static_assert") arguments ";" */
static AstDecl *
parse_assertion (Parser *p)
{
  AstDecl *assertion = parser_new_declaration (p, AST_ASSERTION);

  advance (p);
  assertion->initializer = parse_arguments (p);
  if (assertion->initializer == NULL)
    parser_fail (p, assertion->span, "the assertion needs a condition");
  parser_expect (p, HLSL_TOKEN_SEMICOLON);
  return assertion;
}

/* declaration: using | assertion | "typedef"? type (declarator ("," declarator)*)? ";"
 * A function with a body needs no semicolon. Each declarator gives a node. */
AstDecl *
parse_declaration (Parser       *p,
                   AstAttribute *attributes)
{
  AstDecl *first = NULL, **link = &first;
  AstDeclKind kind;
  AstType *type;

  if (consume_keyword (p, KEYWORD_USING))
    return parse_using (p);
  if (keyword_of (p->token) == KEYWORD_ASSERT)
    return parse_assertion (p);

  kind = consume_keyword (p, KEYWORD_TYPEDEF) ? AST_TYPEDEF : AST_VARIABLE;
  type = parse_type (p);
  if (parser_skip_ignored_objects (p, type))
    return NULL;
  if (type->definition != NULL && consume (p, HLSL_TOKEN_SEMICOLON))
    return hlsl_new (p->unit, AstDecl, AST_TYPE_ONLY, type->span, .type = type,
                     .attributes = attributes, .annotations = &hlsl_no_annotations);

  do
    {
      *link = parse_declarator (p, kind, type);
      (*link)->attributes = attributes;
      if ((*link)->body != NULL)
        return first;
      link = &(*link)->next;
    }
  while (consume (p, HLSL_TOKEN_COMMA));
  parser_expect (p, HLSL_TOKEN_SEMICOLON);
  return first;
}

/* buffer: ("cbuffer" | "tbuffer") identifier annotations members */
static AstDecl *
parse_buffer (Parser       *p,
              AstAttribute *attributes)
{
  gboolean is_texture = keyword_of (advance (p)) == KEYWORD_TBUFFER;
  AstDecl *buffer = parser_new_declaration (p, AST_BUFFER);

  buffer->attributes = attributes;
  buffer->is_texture = is_texture;
  buffer->name = parser_expect_name (p);
  buffer->annotations = parse_annotations (p);
  parse_members (p, buffer);
  return buffer;
}

/* namespace: "namespace" ((identifier ("::" identifier)*)? members | identifier "=" name ";") */
static AstDecl *
parse_namespace (Parser *p)
{
  AstDecl *space = parser_new_declaration (p, AST_NAMESPACE);

  parser_descend (p);
  if (!at (p, HLSL_TOKEN_OPEN_BRACE))
    space->name = parser_expect_name (p);

  if (consume (p, HLSL_TOKEN_SCOPE))
    space->members = parse_namespace (p);
  else if (consume (p, HLSL_TOKEN_ASSIGN))
    {
      space->qualifier = parse_name (p);
      parser_expect (p, HLSL_TOKEN_SEMICOLON);
    }
  else
    parse_members (p, space);
  parser_rise (p);
  return space;
}

/* declarations: (attributes (buffer | namespace | template | declaration) | ";")* */
AstDecl *
parse_declarations (Parser        *p,
                    HlslTokenKind  end)
{
  AstDecl *first = NULL, **link = &first;

  while (before (p, end))
    {
      HlslToken *start = p->token;
      AstAttribute *attributes = parse_attributes (p);

      switch (keyword_of (p->token))
        {
        case KEYWORD_CBUFFER:
        case KEYWORD_TBUFFER:
          *link = parse_buffer (p, attributes);
          break;
        case KEYWORD_NAMESPACE:
          advance (p);
          *link = parse_namespace (p);
          break;
        case KEYWORD_TEMPLATE:
          *link = parse_template (p, attributes);
          break;
        case KEYWORD_OPERATOR:
          parser_fail (p, span_of (p->token), "HLSL has no conversion operators");
          break;
        case KEYWORD_TECHNIQUE:
          parser_skip_technique (p);
          break;
        default:
          if (!consume (p, HLSL_TOKEN_SEMICOLON))
            *link = parse_declaration (p, attributes);
        }

      while (*link != NULL)
        link = &(*link)->next;
      parser_recover (p, start);
    }
  return first;
}
