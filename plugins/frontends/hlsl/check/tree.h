/* The checked program: every name resolved, every type known, every conversion spelled out. */

#pragma once

#include "attribute.h"
#include "parse/syntax.h"
#include "type.h"

typedef struct HlslExpr HlslExpr;
typedef struct HlslStmt HlslStmt;
typedef struct HlslFunction HlslFunction;
typedef struct HlslInstance HlslInstance;
typedef struct HlslIntrinsic HlslIntrinsic;
typedef struct HlslPendingBody HlslPendingBody;

typedef enum
{
  HLSL_STORAGE_LOCAL, /* parameters too */
  HLSL_STORAGE_FIELD,
  HLSL_STORAGE_STATIC,
  HLSL_STORAGE_LOCAL_STATIC,
  HLSL_STORAGE_GROUPSHARED,
  HLSL_STORAGE_RESOURCE,
  HLSL_STORAGE_SPEC_CONSTANT,
} HlslStorage;

/* Which descriptor heap a resource is a view of. A heap has an unbounded array for each type. */
typedef enum
{
  HLSL_HEAP_NONE,
  HLSL_HEAP_RESOURCES,
  HLSL_HEAP_SAMPLERS,
} HlslHeap;

/* Also a field, a parameter, or what a function returns. A cbuffer, the push constants and the
 * loose globals are each a ConstantBuffer variable, and their members are its fields. */
struct HlslVariable
{
  HlslName *name; /* or NULL */
  HlslSpan span;
  const HlslType *type;
  HlslStorage storage;
  HlslModifiers modifiers; /* with exactly one majorness */
  guint index;             /* among its struct's fields, or the program's globals */
  guint unit;              /* of a field: which member of the struct in a buffer has it */
  guint bits;              /* of a bit field; else 0 */
  guint first_bit;
  const AstAnnotations *annotations;
  const HlslAttribute *attributes;
  const HlslVariable *group; /* the global struct that a resource is part of */
  guint group_offset;
  HlslHeap heap;
  HlslExpr *initializer;   /* or a parameter's default */
  UmberValue constant;     /* the value of a const that is known while checking */
  guint is_used : 1;
  guint is_written : 1;    /* after its initializer */
  guint is_hoisted : 1;    /* its memory is made before its switch */
  guint sees_itself : 1;   /* in its initializer */
  guint lacks_value : 1;   /* so far, in the walk of warn-variables.c */

  /* Lowering's */
  guint is_value : 1;      /* "lowered" is the value itself, and not a pointer to it */
  HlslVariable *alias; /* the global array of resources that it stands for; "lowered" is the row */
  UmberValue lowered;
  UmberValue companion;    /* a buffer's counter, or whether a local static has its value */
};

typedef struct HlslCallee
{
  HlslFunction *function;
  HlslSpan span;
  struct HlslCallee *next;
} HlslCallee;

struct HlslFunction
{
  HlslVariable result;      /* which has the function's name, place and attributes too */
  HlslVariable *self;       /* a method's "this" */
  HlslVariable **parameters;
  guint n_parameters;
  gboolean is_defined;
  gboolean is_called;
  gboolean is_const;        /* a method */
  gboolean is_specialized;  /* a method of a template, for this instance alone */
  guint order;              /* of its first declaration, among all */
  HlslPendingBody *unchecked; /* in a template, a body is checked only once it is called */
  HlslStmt *body;
  HlslFunction *next_overload;
  HlslCallee *callees;
  const HlslVariable **shared; /* the groupshared variables and resources that it names */
  guint n_shared;

  /* What it uses that Umber cannot compile. That is an error only if the entry point gets here,
   * since one file often holds the shaders of several stages. */
  const char *unsupported;
  HlslSpan unsupported_span;

  enum { HLSL_UNSEEN, HLSL_ON_PATH, HLSL_REACHED } mark;
  guint height; /* of the calls below it */
  guint last_search; /* through the calls, which so comes by once */
  HlslInstance *instances;
};

typedef enum
{
  HLSL_EXPR_ERROR,
  HLSL_EXPR_LITERAL,
  HLSL_EXPR_STRING,
  HLSL_EXPR_VARIABLE,
  HLSL_EXPR_CONTENTS,    /* of a ConstantBuffer, or at a buffer pointer */
  HLSL_EXPR_FIELD,
  HLSL_EXPR_INDEX,       /* into an array, a matrix, a vector or a structured buffer */
  HLSL_EXPR_TEXEL,       /* image, coordinate, and perhaps a level or a sample */
  HLSL_EXPR_SLICE,       /* image.mips[level], on its way to being a texel */
  HLSL_EXPR_SWIZZLE,
  HLSL_EXPR_CONVERT,     /* between numeric types, or aggregates of the same scalars */
  HLSL_EXPR_COMPOSE,     /* fills its type with the flattened operands */
  HLSL_EXPR_FILL,        /* fills its type with one scalar */
  HLSL_EXPR_UNARY,
  HLSL_EXPR_BINARY,      /* of two operands of one type, both evaluated */
  HLSL_EXPR_SELECT,      /* a ?: whose operands are all evaluated */
  HLSL_EXPR_CONDITIONAL, /* a ?:, && or || that evaluates one branch */
  HLSL_EXPR_COMMA,
  HLSL_EXPR_ASSIGN,
  HLSL_EXPR_UPDATE,      /* a += b, ++a or a++, computed in the type of b */
  HLSL_EXPR_CALL,        /* a method's object comes first, in an intrinsic too */
  HLSL_EXPR_INTRINSIC,   /* an optional operand that is left out is NULL */
  HLSL_EXPR_OUTPUT,      /* an argument that is written back; it has its parameter's type */
  HLSL_EXPR_REFERENCE,   /* an argument that is used where it is */
} HlslExprKind;

struct HlslExpr
{
  guint8 kind;
  guint8 op;               /* an HlslTokenKind */
  guint8 is_constant : 1;  /* it reads nothing that is unknown while checking */
  guint8 has_effects : 1;
  guint8 is_postfix : 1;
  guint8 copies_in : 1;    /* an inout argument */
  guint8 is_writable : 1;  /* a method's object */
  guint8 is_precise : 1;   /* it feeds something that is declared so */
  guint n_operands;
  HlslSpan span;
  const HlslType *type;
  union
  {
    gint64 integer;
    double number;
    const char *text;
    HlslVariable *variable;
    HlslFunction *function;
    const HlslIntrinsic *intrinsic;
    guint field;
    guint8 picks[4];       /* places in the flattened operand, row by row */
  };
  HlslExpr *operands[];
};

typedef enum
{
  HLSL_STMT_EXPRESSION,
  HLSL_STMT_DECLARE,
  HLSL_STMT_IF,
  HLSL_STMT_SWITCH, /* its body is a list of cases, and "other" declares what they share */
  HLSL_STMT_CASE,
  HLSL_STMT_LOOP,   /* "other" is its step */
  HLSL_STMT_BREAK,
  HLSL_STMT_CONTINUE,
  HLSL_STMT_RETURN,
  HLSL_STMT_DISCARD,
} HlslStmtKind;

struct HlslStmt
{
  HlslStmtKind kind;
  UmberValueFlags hints;
  UmberLocation location;
  gboolean tests_last;    /* a do-while */
  HlslExpr *expression;   /* or the condition */
  HlslVariable *variable;
  UmberValue *labels;     /* as umber_switch_add_case() takes them */
  guint n_labels;
  HlslStmt *body;
  HlslStmt *other;
  HlslStmt *next;
};

static inline const char *
hlsl_variable_name (const HlslVariable *variable)
{
  return variable->name != NULL ? variable->name->text : NULL;
}

static inline gboolean
hlsl_is_row_major (const HlslVariable *variable)
{
  return (variable->modifiers & HLSL_MODIFIER_ROW_MAJOR) != 0;
}

/* Whether a field is the first in a member of its struct in a buffer. An empty one has no member. */
static inline gboolean
hlsl_starts_unit (const HlslVariable *field)
{
  return field->first_bit == 0 && field->type->components > 0;
}
