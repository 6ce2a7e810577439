/* Declarations: variables, functions, structs, enums, buffers and namespaces. */

#include "parser.h"

AstDecl *
parser_new_declaration (Parser      *p,
                        AstDeclKind  kind)
{
  return hlsl_new (p->unit, AstDecl, .kind = kind, .span = span_of (p->token),
                   .annotations = &hlsl_no_annotations);
}

/* A struct's or a namespace's types stay types after it, for the sake of Outer::Inner. */
static void
end_member_scope (Parser *p,
                  guint   n_shadows)
{
  guint n_kept = n_shadows;

  for (guint i = n_shadows; i < p->n_shadows; i++)
    if (p->shadows[i].role != 0)
      p->shadows[i].name->role = p->shadows[i].role;
    else
      p->shadows[n_kept++] = p->shadows[i];
  p->n_shadows = n_kept;
}

static void
declare_role (Parser   *p,
              HlslName *name,
              Role      role)
{
  parser_set_role (p, name, role | (p->declares_template ? ROLE_TEMPLATE : 0));
  p->declares_template = FALSE;
}

/* members: "{" declaration* "}" */
static void
parse_members (Parser  *p,
               AstDecl *owner)
{
  guint n_shadows = p->n_shadows;

  parser_descend (p);
  parser_expect (p, HLSL_TOKEN_OPEN_BRACE);
  owner->has_members = TRUE;
  owner->members = parse_declarations (p, HLSL_TOKEN_CLOSE_BRACE);
  parser_expect (p, HLSL_TOKEN_CLOSE_BRACE);
  if (owner->kind != AST_BUFFER)
    end_member_scope (p, n_shadows);
  parser_rise (p);
}

/* The optional name of a struct or an enum, and what it is based on. */
static void
parse_tag (Parser  *p,
           AstDecl *declaration)
{
  declaration->attributes = parse_attributes (p);
  if (is_name (p->token))
    {
      declaration->span = span_of (p->token);
      if (p->token->name->role & ROLE_TEMPLATE && p->token[1].kind == HLSL_TOKEN_LESS)
        declaration->specialized = parse_name (p);
      declaration->name = declaration->specialized != NULL ? declaration->specialized->name
                                                           : advance (p)->name;
      declare_role (p, declaration->name,
                    ROLE_TYPE | (declaration->specialized != NULL ? ROLE_TEMPLATE : 0));
    }

  if (consume (p, HLSL_TOKEN_COLON))
    {
      parser_descend (p);
      declaration->type = parse_type (p);
      parser_rise (p);
      if (at (p, HLSL_TOKEN_COMMA))
        parser_refuse (p, "types with several bases");
    }
  if (!at (p, HLSL_TOKEN_OPEN_BRACE) && (declaration->name == NULL || declaration->type != NULL))
    parser_fail_expecting (p, "'{'");
}

/* struct: ("struct" | "class") identifier? (":" type)? members? */
AstDecl *
parse_struct (Parser *p)
{
  AstDecl *declaration = parser_new_declaration (p, AST_STRUCT);

  advance (p);
  parse_tag (p, declaration);
  if (at (p, HLSL_TOKEN_OPEN_BRACE))
    parse_members (p, declaration);
  return declaration;
}

/* enum: "enum" "class"? identifier? (":" type)? ("{" (identifier ("=" assignment)? ",")* "}")? */
AstDecl *
parse_enum (Parser *p)
{
  AstDecl *declaration = parser_new_declaration (p, AST_ENUM), **link = &declaration->members;

  advance (p);
  declaration->is_scoped = consume_keyword (p, KEYWORD_CLASS) || consume_keyword (p, KEYWORD_STRUCT);
  parse_tag (p, declaration);
  if (!consume (p, HLSL_TOKEN_OPEN_BRACE))
    return declaration;

  declaration->has_members = TRUE;
  while (before (p, HLSL_TOKEN_CLOSE_BRACE))
    {
      *link = parser_new_declaration (p, AST_VARIABLE);
      (*link)->name = parser_expect_name (p);
      if (consume (p, HLSL_TOKEN_ASSIGN))
        (*link)->initializer = parse_assignment (p);
      link = &(*link)->next;
      if (!consume (p, HLSL_TOKEN_COMMA))
        break;
    }
  parser_expect (p, HLSL_TOKEN_CLOSE_BRACE);
  return declaration;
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

/* function: "(" ("void" | parameter ("," parameter)*)? ")" lengths "const"? annotations block? */
static void
parse_function (Parser  *p,
                AstDecl *function)
{
  AstDecl **link = &function->members;
  guint n_shadows = p->n_shadows;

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
    advance (p);
  function->annotations = parse_annotations (p);
  if (at (p, HLSL_TOKEN_OPEN_BRACE))
    function->body = parse_block (p);
  parser_end_scope (p, n_shadows);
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
  else
    declaration->name = parser_expect_name (p);

  if (kind == AST_VARIABLE && at (p, HLSL_TOKEN_OPEN_PAREN))
    {
      if (p->declares_template)
        declare_role (p, declaration->name, 0);
      parse_function (p, declaration);
      return declaration;
    }

  declaration->lengths = parse_lengths (p);
  p->declares_template = FALSE;
  if (declaration->qualifier == NULL)
    parser_set_role (p, declaration->name, kind == AST_TYPEDEF ? ROLE_TYPE : 0);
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

/* using: "using" ("namespace"? name | identifier "=" abstract-type) ";" */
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
      AstExpr *name = parse_name (p);

      declaration->name = name->name;
      if (consume (p, HLSL_TOKEN_ASSIGN))
        {
          declare_role (p, declaration->name, ROLE_TYPE);
          declaration->type = parse_abstract_type (p);
        }
      else
        {
          declaration->kind = AST_USING;
          declaration->qualifier = name;
        }
    }
  parser_expect (p, HLSL_TOKEN_SEMICOLON);
  return declaration;
}

/* assertion: "_Static_assert" arguments ";" */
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

/* group: ("cbuffer" | "tbuffer") identifier annotations members | "namespace" identifier members */
static AstDecl *
parse_group (Parser       *p,
             AstAttribute *attributes)
{
  Keyword keyword = keyword_of (advance (p));
  AstDecl *group = parser_new_declaration (p, keyword == KEYWORD_NAMESPACE ? AST_NAMESPACE
                                                                           : AST_BUFFER);

  group->attributes = attributes;
  group->is_texture = keyword == KEYWORD_TBUFFER;
  if (keyword != KEYWORD_NAMESPACE || !at (p, HLSL_TOKEN_OPEN_BRACE))
    group->name = parser_expect_name (p);
  if (keyword != KEYWORD_NAMESPACE)
    group->annotations = parse_annotations (p);
  parse_members (p, group);
  return group;
}

/* declarations: (attributes (group | template | declaration) | ";")* */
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
        case KEYWORD_NAMESPACE:
          *link = parse_group (p, attributes);
          break;
        case KEYWORD_TEMPLATE:
          *link = parse_template (p, attributes);
          break;
        case KEYWORD_INTERFACE:
          parser_refuse (p, "interfaces");
          break;
        case KEYWORD_OPERATOR:
          parser_refuse (p, "conversion operators");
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
