/* Recursive descent over the tokens. After an error the parser stands at the end of the input, so
 * every rule unwinds by itself: each returns a node regardless, and none has an error path. A list
 * of statements or of declarations then takes the parser back, to just past the item at fault. */

#pragma once

#include "syntax.h"

/* Statements, parentheses and declarations within one another. */
#define HLSL_MAX_NESTING 400
/* Operators within one another, as in a long sum. */
#define HLSL_MAX_EXPRESSION_HEIGHT 1024

typedef enum
{
  KEYWORD_NONE,
  KEYWORD_MODIFIER,
  KEYWORD_SOFT_MODIFIER, /* may also be a name */
  KEYWORD_RESERVED,
  KEYWORD_ASSERT,
  KEYWORD_BREAK,
  KEYWORD_CASE,
  KEYWORD_CBUFFER,
  KEYWORD_CLASS,
  KEYWORD_CONTINUE,
  KEYWORD_DECLTYPE,
  KEYWORD_DEFAULT,
  KEYWORD_DISCARD,
  KEYWORD_DO,
  KEYWORD_ELSE,
  KEYWORD_ENUM,
  KEYWORD_FALSE,
  KEYWORD_FOR,
  KEYWORD_IF,
  KEYWORD_INTERFACE,
  KEYWORD_NAMESPACE,
  KEYWORD_OPERATOR,
  KEYWORD_PACKOFFSET,
  KEYWORD_REGISTER,
  KEYWORD_RETURN,
  KEYWORD_SIZEOF,
  KEYWORD_STRUCT,
  KEYWORD_SWITCH,
  KEYWORD_TBUFFER,
  KEYWORD_TECHNIQUE,
  KEYWORD_TEMPLATE,
  KEYWORD_TRUE,
  KEYWORD_TYPEDEF,
  KEYWORD_TYPENAME,
  KEYWORD_USING,
  KEYWORD_WHILE,
} Keyword;

/* All that the grammar needs to know of a name: "(a) - b" and "a < b > c" depend on it. */
typedef enum
{
  ROLE_TYPE = 1 << 0,
  ROLE_TEMPLATE = 1 << 1,
} Role;

/* What a name has been so far, in any scope; kept in its "classified". After "::" or ".", where
 * the parser cannot tell the scope, this and the tokens that follow decide. */
typedef enum
{
  SEEN_TYPE = ROLE_TYPE,
  SEEN_TEMPLATE = ROLE_TEMPLATE,
  SEEN_VALUE = 1 << 2,
  SEEN_MEMBER_VALUE = 1 << 3, /* outside functions */
  SEEN_MEMBER_TYPE = 1 << 4,  /* nor as a template's parameter */
  SEEN_AT_ALL = 1 << 5,
} Seen;

typedef struct
{
  HlslName *name;
  Role role;
} Shadow;

typedef struct
{
  HlslUnit *unit;
  HlslToken *token;
  HlslToken *first;
  HlslToken *end;
  HlslToken *fault;               /* of the error that is being unwound from, or NULL */
  gboolean is_hopeless;
  guint depth;
  guint n_contained;              /* errors that stayed inside a function's body */
  gboolean in_function;
  gboolean in_template_arguments; /* where ">" is no operator */
  gboolean declares_template;     /* the next name that is declared is a template's */
  Shadow *shadows;                /* roles to put back when their scopes end */
  guint n_shadows;
} Parser;

/* keywords.c */
void hlsl_classify (HlslName *name);
HlslModifiers hlsl_modifier_of (const HlslName *name);

/* parser.c */
HLSL_RARE void parser_fail (Parser *p, HlslSpan span, const char *format, ...) G_GNUC_PRINTF (3, 4);
void parser_recover (Parser *p, HlslToken *item);
HLSL_RARE void parser_fail_expecting (Parser *p, const char *what);
HLSL_RARE void parser_fail_too_deep (Parser *p);
HLSL_RARE void parser_refuse (Parser *p, const char *what);
void parser_expect (Parser *p, HlslTokenKind kind);
HlslName *parser_expect_name (Parser *p);
void parser_close_brace (Parser *p, const HlslToken *open);
void parser_set_role (Parser *p, HlslName *name, Role role);
void parser_end_scope (Parser *p, guint n_shadows);
void parser_skip_past (Parser *p, HlslTokenKind open, HlslTokenKind close);

/* lookahead.c */
gboolean parser_is_modifier (const HlslToken *token);
gboolean parser_is_tag (const HlslToken *token);
gboolean parser_at_template_arguments (const HlslToken *name, gboolean is_qualified);
gboolean parser_at_type (const HlslToken *token);
gboolean parser_at_unsigned_cast (const HlslToken *token);
gboolean parser_at_cast (const HlslToken *token);
gboolean parser_at_declaration (Parser *p);
gboolean parser_at_method_arguments (const HlslToken *name);

/* parse-type.c */
AstExpr *parse_name (Parser *p);
void parse_template_arguments (Parser *p, AstExpr *name);
AstType *parse_type (Parser *p);
AstType *parse_abstract_type (Parser *p);
AstExpr *parse_lengths (Parser *p);

/* parse-expression.c */
AstExpr *parser_new_expression (Parser *p, AstExprKind kind, HlslSpan span);
AstExpr *parse_expression (Parser *p);
AstExpr *parse_assignment (Parser *p);
AstExpr *parse_initializer (Parser *p);
AstExpr *parse_arguments (Parser *p);

/* parse-statement.c */
AstStmt *parse_block (Parser *p);

/* parse-annotation.c */
AstAttribute *parse_attributes (Parser *p);
const AstAnnotations *parse_annotations (Parser *p);

/* parse-ignored.c */
void parser_skip_technique (Parser *p);
void parser_skip_effect_state (Parser *p);
gboolean parser_skip_ignored_objects (Parser *p, const AstType *type);

/* parse-template.c */
AstDecl *parse_template (Parser *p, AstAttribute *attributes);
HlslName *parse_operator_name (Parser *p);

/* parse-declaration.c */
AstDecl *parser_new_declaration (Parser *p, AstDeclKind kind);
AstDecl *parse_declaration (Parser *p, AstAttribute *attributes);
AstDecl *parse_declarations (Parser *p, HlslTokenKind end);
AstDecl *parse_condition_variable (Parser *p);
void parser_declare (Parser *p, HlslName *name, Role role);

/* parse-record.c */
void parse_members (Parser *p, AstDecl *owner);
AstDecl *parse_struct (Parser *p);
AstDecl *parse_enum (Parser *p);

/* Call parser_rise() afterwards, whatever happens. */
static inline void
parser_descend (Parser *p)
{
  if (++p->depth > HLSL_MAX_NESTING)
    parser_fail_too_deep (p);
}

static inline void
parser_rise (Parser *p)
{
  p->depth--;
}

static inline HlslSpan
span_of (const HlslToken *token)
{
  return (HlslSpan) { token->location, token->length };
}

/* From @first to the last token that was read. Macros and includes may leave no such text. */
static inline HlslSpan
span_from (const Parser    *p,
           const HlslToken *first)
{
  const HlslToken *last = p->token - (p->token > first);
  guint32 distance = last->location - first->location;

  return (HlslSpan) { first->location, distance < 4096 ? distance + last->length : first->length };
}

static inline Keyword
keyword_of (const HlslToken *token)
{
  if (token->kind != HLSL_TOKEN_IDENTIFIER)
    return KEYWORD_NONE;
  if (!token->name->classified)
    hlsl_classify (token->name);
  return token->name->keyword;
}

static inline gboolean
is_name (const HlslToken *token)
{
  return token->kind == HLSL_TOKEN_IDENTIFIER &&
         (keyword_of (token) == KEYWORD_NONE || keyword_of (token) == KEYWORD_SOFT_MODIFIER);
}

static inline gboolean
at (const Parser  *p,
    HlslTokenKind  kind)
{
  return p->token->kind == kind;
}

static inline const HlslToken *
advance (Parser *p)
{
  return at (p, HLSL_TOKEN_END) ? p->token : p->token++;
}

static inline gboolean
consume (Parser        *p,
        HlslTokenKind  kind)
{
  return at (p, kind) && advance (p);
}

static inline gboolean
consume_keyword (Parser  *p,
                Keyword  keyword)
{
  return keyword_of (p->token) == keyword && advance (p);
}

/* For loops over the items before a closing token. */
static inline gboolean
before (const Parser  *p,
        HlslTokenKind  kind)
{
  return !at (p, kind) && !at (p, HLSL_TOKEN_END);
}
