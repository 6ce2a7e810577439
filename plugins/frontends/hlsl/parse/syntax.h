/* The syntax tree: the source as it was written, with no name looked up and no type known. The
 * checker only reads it, so it can check one piece many times, as a template's body needs. Lists
 * are linked through "next". */

#pragma once

#include "unit.h"

typedef struct AstExpr AstExpr;
typedef struct AstType AstType;
typedef struct AstStmt AstStmt;
typedef struct AstDecl AstDecl;

typedef enum
{
  HLSL_MODIFIER_CONST = 1 << 0,
  HLSL_MODIFIER_STATIC = 1 << 1,
  HLSL_MODIFIER_GROUPSHARED = 1 << 2,
  HLSL_MODIFIER_UNIFORM = 1 << 3,
  HLSL_MODIFIER_EXTERN = 1 << 4,
  HLSL_MODIFIER_IN = 1 << 5,
  HLSL_MODIFIER_OUT = 1 << 6,
  HLSL_MODIFIER_ROW_MAJOR = 1 << 7,
  HLSL_MODIFIER_COLUMN_MAJOR = 1 << 8,
  HLSL_MODIFIER_PRECISE = 1 << 9,
  HLSL_MODIFIER_COHERENT = 1 << 10,
  HLSL_MODIFIER_LINEAR = 1 << 11,
  HLSL_MODIFIER_NOINTERPOLATION = 1 << 12,
  HLSL_MODIFIER_NOPERSPECTIVE = 1 << 13,
  HLSL_MODIFIER_CENTROID = 1 << 14,
  HLSL_MODIFIER_SAMPLE = 1 << 15,
  HLSL_MODIFIER_UNSIGNED = 1 << 16,
  HLSL_MODIFIER_NORMALIZED = 1 << 17, /* snorm and unorm */
  HLSL_MODIFIER_EXPORT = 1 << 18,
  HLSL_MODIFIER_HINT = 1 << 19,       /* inline, volatile and the like, which change nothing */
  HLSL_MODIFIER_POINT = 1 << 20,
  HLSL_MODIFIER_LINE = 1 << 21,
  HLSL_MODIFIER_TRIANGLE = 1 << 22,
  HLSL_MODIFIER_LINEADJ = 1 << 23,
  HLSL_MODIFIER_TRIANGLEADJ = 1 << 24,
  HLSL_MODIFIER_VERTICES = 1 << 25,
  HLSL_MODIFIER_INDICES = 1 << 26,
  HLSL_MODIFIER_PRIMITIVES = 1 << 27,
  HLSL_MODIFIER_PAYLOAD = 1 << 28,

  HLSL_MODIFIER_MAJORNESS = HLSL_MODIFIER_ROW_MAJOR | HLSL_MODIFIER_COLUMN_MAJOR,
  HLSL_MODIFIER_PRIMITIVE = HLSL_MODIFIER_POINT | HLSL_MODIFIER_LINE | HLSL_MODIFIER_TRIANGLE |
                            HLSL_MODIFIER_LINEADJ | HLSL_MODIFIER_TRIANGLEADJ,
  HLSL_MODIFIER_MESH = HLSL_MODIFIER_VERTICES | HLSL_MODIFIER_INDICES | HLSL_MODIFIER_PRIMITIVES |
                       HLSL_MODIFIER_PAYLOAD,
  HLSL_MODIFIER_INTERPOLATION = HLSL_MODIFIER_LINEAR | HLSL_MODIFIER_NOINTERPOLATION |
                                HLSL_MODIFIER_NOPERSPECTIVE | HLSL_MODIFIER_CENTROID |
                                HLSL_MODIFIER_SAMPLE,
} HlslModifiers;

typedef enum
{
  AST_LITERAL,     /* token: a number or a character */
  AST_BOOL,        /* op is its value */
  AST_STRING,
  AST_NAME,        /* left::name<arguments>; with op SCOPE and no left, it is in the global scope */
  AST_TYPE,        /* a type where a template's argument or sizeof's operand stands */
  AST_MEMBER,      /* left.right::name<arguments> */
  AST_INDEX,       /* left[right] */
  AST_CALL,        /* left (arguments) */
  AST_CAST,        /* (type) left */
  AST_SIZEOF,
  AST_PREFIX,
  AST_POSTFIX,
  AST_BINARY,      /* assignments and the comma too */
  AST_CONDITIONAL, /* arguments ? left : right */
  AST_LIST,        /* { arguments } */
  AST_UNSIZED,     /* an array's missing length */
} AstExprKind;

struct AstExpr
{
  guint8 kind;
  guint8 op; /* an HlslTokenKind */
  guint8 has_template_arguments;
  guint8 is_parenthesized;
  guint16 height;
  HlslSpan span;   /* of its own token, such as the operator */
  HlslSpan extent; /* of all its text */
  union
  {
    HlslName *name;
    AstType *type;
  };
  AstExpr *left;
  AstExpr *right;
  AstExpr *arguments;
  AstExpr *next;
};

struct AstType
{
  HlslSpan span;
  HlslModifiers modifiers;
  HlslModifiers packing; /* the majorness that #pragma pack_matrix asks for here */
  AstExpr *name;         /* or else it is defined in place, */
  AstDecl *definition;
  AstExpr *sample;       /* or is __decltype of this */
  AstType *next;         /* among a struct's bases */
  AstExpr *lengths;      /* of a type that no name follows, such as a cast's */
};

typedef struct AstAttribute
{
  HlslSpan span;
  HlslName *space; /* the vk of vk::location, or NULL */
  HlslName *name;
  AstExpr *arguments;
  struct AstAttribute *next;
} AstAttribute;

/* What follows a declarator's colons. */
typedef struct
{
  HlslName *semantic;
  HlslSpan semantic_span;
  HlslSpan register_span;
  char register_class; /* b, c, s, t or u; or 0 */
  guint32 register_number;
  gboolean has_space;
  guint32 space;
  gboolean has_offset; /* packoffset, in bytes */
  guint32 offset;
  AstExpr *bits;       /* of a bit field */
} AstAnnotations;

extern const AstAnnotations hlsl_no_annotations;

typedef enum
{
  AST_VARIABLE,
  AST_FUNCTION,
  AST_TYPEDEF,
  AST_TYPE_ONLY, /* a struct or an enum, and no declarator */
  AST_STRUCT,    /* this and the next stand only as a type's definition */
  AST_ENUM,
  AST_BUFFER,    /* cbuffer or tbuffer */
  AST_NAMESPACE, /* with a qualifier, another name for that one */
  AST_USING,
  AST_USING_NAMESPACE,
  AST_TEMPLATE,  /* its members are its parameters: typedefs, variables and templates */
  AST_ASSERTION, /* its initializer is the condition, and then the message */
} AstDeclKind;

struct AstDecl
{
  AstDeclKind kind;
  HlslSpan span;
  HlslName *name;         /* or NULL */
  AstExpr *qualifier;     /* the S of S::name; the name or the namespace that is used */
  AstType *type;          /* shared by the declarators of a declaration; a struct's or enum's base */
  AstExpr *lengths;
  AstAttribute *attributes;
  const AstAnnotations *annotations; /* never NULL */
  AstExpr *initializer;
  AstDecl *members;       /* or parameters, or enumerators */
  AstStmt *body;
  AstDecl *pattern;       /* what a template declares */
  AstExpr *specialized;   /* its name with arguments, if it specializes a template */
  guint has_members : 1;  /* it has braces, even if they are empty */
  guint is_scoped : 1;    /* enum class */
  guint is_texture : 1;   /* tbuffer */
  guint is_interface : 1;
  guint is_const : 1;     /* a method */
  guint is_variable : 1;  /* a variable template is a struct template with one static member */
  guint has_fault : 1;    /* its body stops short, before a syntax error */
  AstDecl *next;
};

typedef enum
{
  AST_EMPTY,
  AST_EXPRESSION,
  AST_DECLARATION,
  AST_BLOCK,
  AST_IF,
  AST_SWITCH,
  AST_CASE, /* a label alone; without an expression, the default */
  AST_FOR,
  AST_WHILE,
  AST_DO,
  AST_BREAK,
  AST_CONTINUE,
  AST_RETURN,
  AST_DISCARD,
} AstStmtKind;

struct AstStmt
{
  AstStmtKind kind;
  HlslSpan span;
  AstAttribute *attributes;
  AstExpr *expression;  /* or the condition */
  AstExpr *step;
  AstDecl *declarations;
  AstStmt *body;
  AstStmt *other;       /* an if's else, or what a for starts with */
  AstStmt *next;
};

/* The second phase. Returns whether the declarations are fit to be checked, as they still are if
 * all errors were inside the bodies of functions. *@declarations may be NULL without an error. */
gboolean hlsl_parse (HlslUnit *unit, HlslToken *tokens, AstDecl **declarations);

void hlsl_suggest_keywords (UmberSuggestion *suggestion);
HlslName *hlsl_operator_name (HlslUnit *unit, HlslTokenKind op);
/* The function, the struct or the alias that a template is of. */
const AstDecl *ast_named_by (const AstDecl *template);
