/* Statements. */

#include "parser.h"

static AstStmt *parse_statement (Parser *p);

static AstStmt *
new_statement (Parser      *p,
               AstStmtKind  kind)
{
  return hlsl_new (p->unit, AstStmt, .kind = kind, .span = span_of (p->token));
}

/* block: "{" statement* "}". It keeps its statements up to the first error, since those after it
 * may need what that one declares. */
AstStmt *
parse_block (Parser *p)
{
  AstStmt *block = new_statement (p, AST_BLOCK), **link = &block->body;
  guint n_shadows = p->n_shadows, n_errors = p->unit->n_errors;
  const HlslToken *open = p->token;

  parser_expect (p, HLSL_TOKEN_OPEN_BRACE);
  while (before (p, HLSL_TOKEN_CLOSE_BRACE))
    {
      HlslToken *start = p->token;
      AstStmt *statement = parse_statement (p);

      if (p->unit->n_errors == n_errors)
        {
          *link = statement;
          link = &statement->next;
        }
      parser_recover (p, start);
    }
  block->span = span_of (p->token);
  parser_close_brace (p, open);
  parser_end_scope (p, n_shadows);
  return block;
}

/* simple-statement: declaration | expression? ";" */
static AstStmt *
parse_simple_statement (Parser       *p,
                        AstAttribute *attributes)
{
  AstStmt *statement = new_statement (p, AST_EMPTY);

  if (parser_at_declaration (p))
    {
      statement->kind = AST_DECLARATION;
      statement->declarations = parse_declaration (p, attributes);
      return statement;
    }

  if (!at (p, HLSL_TOKEN_SEMICOLON))
    {
      statement->kind = AST_EXPRESSION;
      statement->expression = parse_expression (p);
    }
  parser_expect (p, HLSL_TOKEN_SEMICOLON);
  statement->attributes = attributes;
  return statement;
}

/* test: expression | type identifier "=" assignment */
static void
parse_test (Parser  *p,
            AstStmt *statement)
{
  if (statement->kind != AST_DO && parser_at_declaration (p))
    {
      statement->declarations = parse_condition_variable (p);
      statement->expression = parser_new_expression (p, AST_NAME, statement->declarations->span);
      statement->expression->name = statement->declarations->name;
    }
  else
    statement->expression = parse_expression (p);
}

/* condition: "(" test ")" */
static void
parse_condition (Parser  *p,
                 AstStmt *statement)
{
  parser_expect (p, HLSL_TOKEN_OPEN_PAREN);
  parse_test (p, statement);
  parser_expect (p, HLSL_TOKEN_CLOSE_PAREN);

  if (statement->kind == AST_IF && at (p, HLSL_TOKEN_SEMICOLON) &&
      p->token->location == p->token[-1].location + 1 && keyword_of (p->token + 1) != KEYWORD_ELSE)
    hlsl_warn_as (p->unit, "empty-body", span_of (p->token), "this ';' is all that the 'if' guards");
}

/* for: "for" "(" simple-statement test? ";" expression? ")" statement */
static void
parse_for (Parser  *p,
           AstStmt *loop)
{
  guint n_shadows = p->n_shadows;

  parser_expect (p, HLSL_TOKEN_OPEN_PAREN);
  loop->other = parse_simple_statement (p, NULL);
  if (!at (p, HLSL_TOKEN_SEMICOLON))
    parse_test (p, loop);
  parser_expect (p, HLSL_TOKEN_SEMICOLON);
  if (!at (p, HLSL_TOKEN_CLOSE_PAREN))
    loop->step = parse_expression (p);
  parser_expect (p, HLSL_TOKEN_CLOSE_PAREN);
  loop->body = parse_statement (p);
  parser_end_scope (p, n_shadows);
}

/* What follows the keyword of a statement. */
static void
parse_keyword_statement (Parser  *p,
                         AstStmt *statement,
                         Keyword  keyword)
{
  switch (statement->kind)
    {
    case AST_FOR:
      parse_for (p, statement);
      return;

    case AST_IF:
    case AST_SWITCH:
    case AST_WHILE:
      parse_condition (p, statement);
      statement->body = parse_statement (p);
      if (statement->kind == AST_IF && consume_keyword (p, KEYWORD_ELSE))
        statement->other = parse_statement (p);
      return;

    case AST_CASE:
      if (keyword == KEYWORD_CASE)
        statement->expression = parse_assignment (p);
      parser_expect (p, HLSL_TOKEN_COLON);
      if (at (p, HLSL_TOKEN_CLOSE_BRACE))
        parser_fail_expecting (p, "a statement");
      return;

    case AST_DO:
      statement->body = parse_statement (p);
      if (!consume_keyword (p, KEYWORD_WHILE))
        parser_fail_expecting (p, "'while'");
      parse_condition (p, statement);
      break;

    case AST_RETURN:
      if (!at (p, HLSL_TOKEN_SEMICOLON))
        statement->expression = parse_expression (p);
      break;

    default:
      break;
    }
  parser_expect (p, HLSL_TOKEN_SEMICOLON);
}

/* statement: attribute* (block | keyword-statement | simple-statement) */
static AstStmt *
parse_statement (Parser *p)
{
  static const guint8 kinds[KEYWORD_WHILE + 1] = {
    [KEYWORD_BREAK] = AST_BREAK, [KEYWORD_CASE] = AST_CASE, [KEYWORD_CONTINUE] = AST_CONTINUE,
    [KEYWORD_DEFAULT] = AST_CASE, [KEYWORD_DISCARD] = AST_DISCARD, [KEYWORD_DO] = AST_DO,
    [KEYWORD_FOR] = AST_FOR, [KEYWORD_IF] = AST_IF, [KEYWORD_RETURN] = AST_RETURN,
    [KEYWORD_SWITCH] = AST_SWITCH, [KEYWORD_WHILE] = AST_WHILE,
  };
  AstAttribute *attributes;
  AstStmt *statement;
  Keyword keyword;

  parser_descend (p);
  attributes = parse_attributes (p);
  keyword = keyword_of (p->token);

  if (at (p, HLSL_TOKEN_OPEN_BRACE))
    statement = parse_block (p);
  else if (kinds[keyword] != AST_EMPTY)
    {
      statement = new_statement (p, kinds[keyword]);
      statement->attributes = attributes;
      advance (p);
      parse_keyword_statement (p, statement, keyword);
    }
  else
    statement = parse_simple_statement (p, attributes);

  parser_rise (p);
  return statement;
}
