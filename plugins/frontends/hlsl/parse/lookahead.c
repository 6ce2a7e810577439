/* What the tokens ahead must be, where the grammar alone does not say: a type or a value, a cast or
 * a group, a template's arguments or a comparison. */

#include "parser.h"

gboolean
parser_is_modifier (const HlslToken *token)
{
  return keyword_of (token) == KEYWORD_MODIFIER ||
         (keyword_of (token) == KEYWORD_SOFT_MODIFIER && token[1].kind == HLSL_TOKEN_IDENTIFIER);
}

gboolean
parser_is_tag (const HlslToken *token)
{
  Keyword keyword = keyword_of (token);

  return keyword == KEYWORD_STRUCT || keyword == KEYWORD_CLASS || keyword == KEYWORD_ENUM ||
         keyword == KEYWORD_INTERFACE;
}

static gboolean
starts_only_a_type (const HlslToken *token)
{
  Keyword keyword = keyword_of (token);

  return keyword != KEYWORD_NONE && (parser_is_modifier (token) || parser_is_tag (token) ||
                                     keyword == KEYWORD_TYPENAME || keyword == KEYWORD_DECLTYPE);
}

/* The token after the ">" that matches the "<" at @token, or NULL. The second half of a ">>" counts
 * as a token. A @guess gives up at a logical operator too. */
static const HlslToken *
skip_angles (const HlslToken *token,
             gboolean         is_guess)
{
  int angles = 0, brackets = 0;

  for (const HlslToken *first = token; token - first < 4096; token++)
    {
      HlslTokenKind kind = token->kind;

      brackets += (kind == HLSL_TOKEN_OPEN_PAREN || kind == HLSL_TOKEN_OPEN_BRACKET) -
                  (kind == HLSL_TOKEN_CLOSE_PAREN || kind == HLSL_TOKEN_CLOSE_BRACKET);
      if (brackets < 0 || kind == HLSL_TOKEN_END || kind == HLSL_TOKEN_SEMICOLON ||
          (is_guess && brackets == 0 &&
           (kind == HLSL_TOKEN_AND_AND || kind == HLSL_TOKEN_OR_OR || kind == HLSL_TOKEN_QUESTION)))
        break;

      if (brackets == 0)
        angles += (kind == HLSL_TOKEN_LESS) - (kind == HLSL_TOKEN_GREATER) -
                  2 * (kind == HLSL_TOKEN_SHIFT_RIGHT);
      if (angles <= 0)
        return token + (angles == 0);
    }
  return NULL;
}

static gboolean
leads_on (const HlslToken *token)
{
  return token != NULL && (token->kind == HLSL_TOKEN_OPEN_PAREN || token->kind == HLSL_TOKEN_SCOPE);
}

/* Whether the name is somewhere that of a field or a variable, which a "<" may compare. */
static gboolean
is_plain_member (Seen seen)
{
  return seen & SEEN_VALUE && seen & SEEN_MEMBER_VALUE;
}

/* "f (a < b, c > (d))" */
static gboolean
may_be_two_comparisons (const HlslToken *less)
{
  return is_name (less + 1) && !(less[1].name->role & ROLE_TYPE) && less[2].kind == HLSL_TOKEN_COMMA;
}

/* Whether a template's arguments follow @name. One that is not declared yet, such as a later member
 * of the struct, is taken for a template where it is used like one. */
gboolean
parser_at_template_arguments (const HlslToken *name,
                              gboolean         is_qualified)
{
  Seen seen = name->name->classified;

  if (name[1].kind != HLSL_TOKEN_LESS)
    return FALSE;
  if (is_qualified && seen & SEEN_TEMPLATE)
    return !is_plain_member (seen) || skip_angles (name + 1, TRUE) != NULL;
  if (!is_qualified && name->name->role & ROLE_TEMPLATE)
    return TRUE;
  return !(seen & (is_qualified ? SEEN_MEMBER_VALUE : SEEN_VALUE)) &&
         (is_qualified || !may_be_two_comparisons (name + 1)) &&
         leads_on (skip_angles (name + 1, TRUE));
}

/* The same after a dot, where only a call can follow. */
gboolean
parser_at_method_arguments (const HlslToken *name)
{
  Seen seen = name->name->classified;

  return name[1].kind == HLSL_TOKEN_LESS && (seen & SEEN_TEMPLATE || parser_at_type (name + 2)) &&
         leads_on (skip_angles (name + 1, is_plain_member (seen)));
}

typedef enum
{
  IS_NO_NAME,
  IS_VALUE, /* as far as is known */
  IS_TYPE,
} Verdict;

/* Moves *@cursor past a qualified name. */
static Verdict
skip_name (const HlslToken **cursor)
{
  const HlslToken *token = *cursor + ((*cursor)->kind == HLSL_TOKEN_SCOPE), *after;
  Verdict verdict = IS_NO_NAME;
  gboolean is_template = FALSE;

  for (gboolean is_qualified = FALSE; is_name (token); is_qualified = TRUE)
    {
      const HlslName *name = token->name;

      verdict = (is_qualified ? name->classified & SEEN_MEMBER_TYPE &&
                                  !(name->classified & SEEN_MEMBER_VALUE)
                              : name->role & ROLE_TYPE)
                  ? IS_TYPE
                  : IS_VALUE;
      is_template |= parser_at_template_arguments (token++, is_qualified);
      if (is_template && token->kind == HLSL_TOKEN_LESS && (after = skip_angles (token, FALSE)))
        token = after;
      if (token->kind != HLSL_TOKEN_SCOPE)
        break;

      is_template = keyword_of (token + 1) == KEYWORD_TEMPLATE;
      token += 1 + is_template;
    }
  *cursor = token;
  return verdict;
}

/* unsigned (x) */
gboolean
parser_at_unsigned_cast (const HlslToken *token)
{
  return keyword_of (token) == KEYWORD_MODIFIER && token[1].kind == HLSL_TOKEN_OPEN_PAREN &&
         hlsl_modifier_of (token->name) == HLSL_MODIFIER_UNSIGNED;
}

static gboolean
can_follow_type (const HlslToken *token)
{
  return token->kind == HLSL_TOKEN_IDENTIFIER || token->kind == HLSL_TOKEN_OPEN_BRACKET ||
         token->kind == HLSL_TOKEN_CLOSE_PAREN || token->kind == HLSL_TOKEN_COMMA ||
         token->kind == HLSL_TOKEN_GREATER || token->kind == HLSL_TOKEN_SHIFT_RIGHT ||
         token->kind == HLSL_TOKEN_SEMICOLON;
}

/* Whether a type starts at @token, and is not the start of a constructor such as float2 (a, b). */
gboolean
parser_at_type (const HlslToken *token)
{
  gboolean says_so = keyword_of (token) == KEYWORD_TYPENAME;

  if (!says_so && starts_only_a_type (token))
    return !parser_at_unsigned_cast (token);

  token += says_so;
  return (skip_name (&token) == IS_TYPE || says_so) && can_follow_type (token);
}

static gboolean
can_start_operand (const HlslToken *token)
{
  return (token->kind >= HLSL_TOKEN_IDENTIFIER && token->kind <= HLSL_TOKEN_OPEN_PAREN) ||
         (token->kind >= HLSL_TOKEN_NOT && token->kind <= HLSL_TOKEN_DECREMENT) ||
         token->kind == HLSL_TOKEN_PLUS || token->kind == HLSL_TOKEN_MINUS ||
         token->kind == HLSL_TOKEN_SCOPE;
}

/* @token follows a parenthesis. No group is followed by an operand, so "(a) b" is always a cast. */
gboolean
parser_at_cast (const HlslToken *token)
{
  const HlslToken *after = token;

  if (token->kind != HLSL_TOKEN_IDENTIFIER && token->kind != HLSL_TOKEN_SCOPE)
    return FALSE;
  if (starts_only_a_type (token))
    return parser_at_type (token);

  switch (skip_name (&after))
    {
    case IS_TYPE:
      return after->kind == HLSL_TOKEN_CLOSE_PAREN ? can_start_operand (after + 1)
                                                   : can_follow_type (after);
    case IS_VALUE:
      return after->kind == HLSL_TOKEN_CLOSE_PAREN &&
             (after[1].kind == HLSL_TOKEN_NUMBER || is_name (after + 1)) &&
             !(after[1].flags & HLSL_TOKEN_STARTS_LINE);
    default:
      return FALSE;
    }
}

/* No expression has two names in a row, so this holds for a misspelt type too. */
gboolean
parser_at_declaration (Parser *p)
{
  Keyword keyword = keyword_of (p->token);
  const HlslToken *after = p->token;

  if (starts_only_a_type (p->token) || keyword == KEYWORD_TYPEDEF || keyword == KEYWORD_USING ||
      keyword == KEYWORD_ASSERT)
    return TRUE;
  if (skip_name (&after) == IS_NO_NAME)
    return FALSE;

  if (after->kind == HLSL_TOKEN_LESS && !(after[-1].kind == HLSL_TOKEN_IDENTIFIER &&
                                          after[-1].name->classified & SEEN_VALUE))
    after = skip_angles (after, TRUE);
  return after != NULL && after->kind == HLSL_TOKEN_IDENTIFIER;
}
