/* What the checker's files share. No function here returns NULL for a fault: it reports it, and
 * gives an expression or a type that is marked as an error, which nothing reports again. */

#pragma once

#include "builtin-types.h"
#include "index.h"
#include "lower/lower.h"
#include "objects.h"

typedef enum
{
  HLSL_SYMBOL_VARIABLE,
  HLSL_SYMBOL_FIELD,      /* of a struct; "type" is that struct */
  HLSL_SYMBOL_UNIFORM,    /* a field of "buffer", or without a variable all of its contents */
  HLSL_SYMBOL_ENUMERATOR, /* or the value of a template's parameter */
  HLSL_SYMBOL_FUNCTION,   /* any of overloads, templates and an intrinsic */
  HLSL_SYMBOL_TYPE,
  HLSL_SYMBOL_BUILTIN_TYPE,
  HLSL_SYMBOL_TYPE_TEMPLATE,
  HLSL_SYMBOL_NAMESPACE,
  HLSL_SYMBOL_HEAP,       /* "type" is that of its entries */
} HlslSymbolKind;

typedef struct HlslTemplate HlslTemplate;
typedef struct HlslOverloadIndex HlslOverloadIndex;

struct HlslSymbol
{
  HlslSymbolKind kind;
  HlslName *name;
  HlslSpan span;
  HlslScope *scope;
  HlslSymbol *namesake; /* an older symbol of this name, in any scope */
  HlslSymbol *sibling;  /* an older symbol of this scope */
  HlslSymbol *hidden;   /* an older symbol of this name and this scope */

  const HlslType *type;
  HlslModifiers modifiers; /* that a typedef carries */
  HlslVariable *variable;
  HlslVariable *buffer;
  HlslFunction *overloads;
  HlslOverloadIndex *overload_index; /* or NULL while they are few */
  HlslTemplate *templates;
  const HlslIntrinsic *intrinsic;
  union
  {
    gint64 value;
    HlslScope *members;
    const HlslBuiltinType *builtin;
  };
  guint order;              /* how many functions and templates came before it */
  gboolean is_loop_counter; /* which, before HLSL 2021, outlives its loop and may be redeclared */
};

struct HlslScope
{
  HlslScope *parent;
  HlslType *owner;    /* the struct whose members it holds */
  HlslSymbol *symbols;
  guint n_symbols;
  HlslIndex *by_name;  /* or NULL while they are few */
  HlslScope **imports; /* a struct's base, or the namespaces that it uses */
  guint n_imports;
  guint horizon;       /* in a template, the order of the last function that it can see; else 0 */
  guint8 is_being_searched;
  guint8 is_listed;
  guint8 is_in_template;
  guint8 is_specialization; /* the scope of "template <>" */
  guint8 has_aliases;       /* "using a::b" */
  const HlslName *name;     /* of a namespace */
};

struct HlslPendingBody
{
  HlslFunction *function;
  HlslScope *scope;
  const AstDecl *syntax;
  HlslDemand demand;
  guint template_depth;
  HlslPendingBody *next;
};

/* What is known at the statement that is being checked. */
typedef struct
{
  guint8 is_dead;    /* nothing can get here */
  guint8 is_in_loop;
  guint8 is_in_switch;
  guint8 breaks;     /* a break that can be reached leaves the innermost loop or switch */
  guint8 continues;
  guint8 has_return;
  guint8 is_unevaluated;
} Flow;

typedef enum
{
  NEVER,
  SOMETIMES,
  ALWAYS,
} Truth;

struct Checker
{
  HlslUnit *unit;
  HlslProgram *program;
  HlslEvaluator *evaluator;
  HlslScope *global;
  HlslScope *scope;
  HlslVariable *buffer;     /* the cbuffer whose members are being declared */
  HlslVariable *push_constants;
  HlslMadeObjects made;
  HlslFunction *function;   /* the one that is being checked */
  HlslFunction initializers; /* stands for what runs before the entry point */
  HlslPendingBody *method_bodies;   /* to check when their struct is complete */
  HlslPendingBody *template_bodies; /* and when the file is */
  guint depth;              /* of the recursion, through all the instances that are being made */
  guint template_depth;
  guint n_specimens;
  guint n_repeated;         /* nodes in instances of templates */
  gboolean templates_are_spent;
  guint n_defaulted;        /* nodes in default arguments, each time that they are used */
  guint n_importers;        /* namespaces that use others */
  guint n_declared;         /* functions and templates, which numbers them in order */
  HlslIndex alias_names;    /* of alias templates, in any scope */
  HlslSymbol *truths[2];    /* std::false_type and std::true_type */
  Flow flow;
};

/* These go around each step of the checker's recursion. The parser has bounded that, but for
 * templates, which look at the counts. */
static inline void
check_descend (Checker *c)
{
  c->depth++;
  c->n_repeated += c->template_depth > 0;
}

static inline void
check_ascend (Checker *c)
{
  c->depth--;
}

/* A type with what its declaration, or a typedef, says of it. */
typedef struct
{
  const HlslType *type;
  HlslModifiers modifiers;
} Qualified;

typedef enum
{
  ON_GLOBAL = 1 << 0,
  ON_FIELD = 1 << 1,
  ON_PARAMETER = 1 << 2,
  ON_FUNCTION = 1 << 3,
  ON_LOCAL = 1 << 4,
  ON_LOOP = 1 << 5,
  ON_BRANCH = 1 << 6,
  ON_OTHER = 1 << 7,
} Subject;

/* scope.c */
HlslScope *check_new_scope (Checker *c);
void check_close_scope (Checker *c);
void check_end_search (HlslScope *scope);
HlslSymbol *check_find_here (HlslScope *scope, const HlslName *name);
HlslSymbol *check_find_member (HlslScope *scope, const HlslName *name);
/* A second symbol of one name is reported, and goes nowhere. */
HlslSymbol *check_declare (Checker *c, HlslScope *scope, HlslSymbolKind kind, HlslName *name,
                           HlslSpan span);
/* NULL after an error, which calls the name a @what. */
HlslSymbol *check_lookup (Checker *c, const AstExpr *name, const char *what);
HlslScope *check_lookup_scope (Checker *c, const AstExpr *name);
/* The scope for a member of @home that is defined here, outside it. */
HlslScope *check_member_scope (Checker *c, HlslScope *home);
HlslSymbol *check_add_symbol (Checker *c, HlslScope *scope, HlslSymbolKind kind, HlslName *name,
                              HlslSpan span);
HlslSymbol *check_find_visible (Checker *c, HlslName *name);
void check_suggest_from (UmberSuggestion *suggestion, const HlslScope *scope);

/* check-type.c */
Qualified check_type (Checker *c, const AstType *syntax);
const HlslType *check_named_type (Checker *c, const HlslSymbol *symbol, const AstExpr *name);
guint check_count_arguments (const AstExpr *name);
Qualified check_qualified_argument (Checker *c, const AstExpr *argument);
const HlslType *check_type_argument (Checker *c, const AstExpr *argument);
const HlslType *check_lengths (Checker *c, const HlslType *element, const AstExpr *lengths);
/* Whether a variable can have the type: whole, and not too large. */
gboolean check_member_count (Checker *c, const HlslType *type, HlslSpan span);
gboolean check_is_storable (Checker *c, const HlslType *type, HlslSpan span);
HlslModifiers check_majorness (Checker *c, HlslModifiers modifiers);

/* check-record.c */
const HlslType *check_definition (Checker *c, const AstDecl *definition);
HlslType *check_new_struct (Checker *c, const char *name);
void check_struct_members (Checker *c, HlslType *type, const AstDecl *syntax);
void check_anonymous_struct (Checker *c, const HlslType *type, HlslSpan span);
/* A subobject is the struct itself, a base or an anonymous struct in it, at any depth. */
gboolean check_has_subobject (const HlslType *type, const HlslType *part);
HlslExpr *check_subobject (Checker *c, HlslExpr *object, const HlslType *type);

/* check-template.c and template-struct.c */
void check_template (Checker *c, const AstDecl *syntax);
Qualified check_type_template (Checker *c, HlslTemplate *template, const AstExpr *name);
/* Gives an instance of a struct template its members, if @type is one that lacks them. */
void check_complete (Checker *c, const HlslType *type, HlslSpan span);
gboolean check_is_variable_template (const HlslSymbol *symbol);
/* The instance that @name means, or NULL after an error. */
HlslVariable *check_variable_template (Checker *c, HlslTemplate *template, const AstExpr *name);

/* check-std.c. What @name, which has a qualifier, means in the built-in std; or NULL. */
HlslSymbol *check_find_in_std (Checker *c, const AstExpr *name);

/* check-attribute.c */
const HlslAttribute *check_attributes (Checker *c, const AstAttribute *syntax, Subject subject);

/* check-declaration.c */
/* Returns statements for the locals among them. */
HlslStmt *check_declarations (Checker *c, const AstDecl *declarations);
/* Reports @what as not supported, or leaves that until the function proves to be reached. */
HLSL_RARE void check_refuse (Checker *c, HlslSpan span, const char *what);

/* check-variable.c */
HlslVariable *check_new_variable (Checker *c, const AstDecl *syntax, Qualified base,
                                  Subject subject);
HlslStmt *check_variable (Checker *c, const AstDecl *syntax, Qualified base);
void check_add_global (Checker *c, HlslVariable *variable, HlslStorage storage);
HlslSymbol *check_declare_variable (Checker *c, HlslSymbolKind kind, HlslVariable *variable);
/* Gives the variable the type of errors if it cannot have its own. */
void check_require_storable (Checker *c, HlslVariable *variable);

/* check-function.c */
void check_function (Checker *c, const AstDecl *syntax, Qualified result);
HlslFunction *check_header (Checker *c, const AstDecl *syntax, Qualified result);
void check_complete_signature (Checker *c, HlslFunction *function);
gboolean check_have_same_parameters (const HlslFunction *a, const HlslFunction *b);
HlslSymbol *check_function_symbol (Checker *c, const AstDecl *syntax);
/* Leaves the body, in the current scope, until @function is called. */
void check_defer_body (Checker *c, HlslFunction *function, const AstDecl *syntax);
void check_template_bodies (Checker *c);
/* Of the struct whose scope is the current one, now that it is complete. */
void check_method_bodies (Checker *c);
void check_note_call (Checker *c, HlslFunction *callee, HlslSpan span);
/* The operand of sizeof or __decltype, which calls nothing. */
HlslExpr *check_unevaluated (Checker *c, const AstExpr *syntax);
const char *check_signature (Checker *c, const HlslFunction *function);
void check_reach (Checker *c, HlslFunction *function, guint depth);

/* check-statement.c */
HlslStmt *check_statements (Checker *c, const AstStmt *statements);
HlslStmt *check_statement (Checker *c, const AstStmt *syntax);
/* Adds a list to the end of another, and returns the new end. */
HlslStmt **check_append (HlslStmt **link, HlslStmt *statements);
UmberValueFlags check_hints (Checker *c, const AstStmt *syntax, Subject subject);

/* check-switch.c */
HlslStmt *check_switch (Checker *c, const AstStmt *syntax);

/* check-expression.c */
HlslExpr *check_new_expression (Checker *c, HlslExprKind kind, const HlslType *type, HlslSpan span,
                                HlslExpr *const *operands, guint n_operands);
HLSL_RARE HlslExpr *check_error (Checker *c, HlslSpan span);
HLSL_RARE HlslExpr *check_fail (Checker *c, HlslSpan span, const char *format, ...)
  G_GNUC_PRINTF (3, 4);
HlslExpr *check_expression (Checker *c, const AstExpr *syntax);
HlslExpr *check_variable_use (Checker *c, HlslVariable *variable, HlslSpan span);
HlslExpr *check_symbol_use (Checker *c, const HlslSymbol *symbol, const AstExpr *name);
HlslExpr *check_self (Checker *c, const HlslType *owner, const AstExpr *name);
/* Checks a list into an array. FALSE if any of it is an error. */
gboolean check_arguments (Checker *c, const AstExpr *list, HlslExpr ***arguments,
                          guint *n_arguments);
gboolean check_integer_constant (Checker *c, const AstExpr *syntax, const char *what,
                                 gint64 *number);
/* The same of a checked expression, and without an error. */
gboolean check_known_integer (Checker *c, const HlslExpr *value, gint64 *number);
Truth check_truth (Checker *c, const HlslExpr *condition);

/* check-literal.c */
HlslExpr *check_literal (Checker *c, const AstExpr *syntax);
HlslExpr *check_string (Checker *c, const AstExpr *syntax);
HlslExpr *check_new_integer (Checker *c, HlslScalar scalar, gint64 integer, HlslSpan span);
HlslExpr *check_convert_literal (Checker *c, const HlslExpr *literal, HlslScalar scalar);
/* Operators on untyped literals compute in 64 bits. NULL if this one does not. */
HlslExpr *check_fold_literals (Checker *c, HlslTokenKind op, HlslExpr *a, HlslExpr *b,
                               HlslSpan span);

/* check-access.c */
HlslExpr *check_member (Checker *c, const AstExpr *syntax);
HlslExpr *check_index (Checker *c, const AstExpr *syntax);
/* The symbol that object.name or object.Base::name means, or NULL after an error. */
const HlslSymbol *check_member_symbol (Checker *c, const HlslType *type, const AstExpr *syntax);
HlslExpr *check_no_member (Checker *c, const HlslType *type, const AstExpr *syntax);
HlslExpr *check_field (Checker *c, HlslExpr *object, guint index, HlslSpan span);
/* Looks through a ConstantBuffer; anything else stays as it is. */
HlslExpr *check_contents (Checker *c, HlslExpr *object);
/* NULL if @target can be written, which is then noted; else why not. */
const char *check_mark_written (Checker *c, const HlslExpr *target);
gboolean check_writable (Checker *c, const HlslExpr *target);

/* check-conversion.c */
#define CHECK_NO_CONVERSION G_MAXUINT64
/* How bad an implicit conversion is, for overloads. Costs of arguments add up. */
guint64 check_conversion_cost (const HlslType *from, const HlslType *to);
/* The shape in which two numeric operands meet, or NULL. */
const HlslType *check_common_shape (const HlslType *a, const HlslType *b);
HlslExpr *check_convert (Checker *c, HlslExpr *value, const HlslType *type);
HlslExpr *check_cast (Checker *c, HlslExpr *value, const HlslType *type, HlslSpan span);
HlslExpr *check_condition (Checker *c, HlslExpr *value);
/* Gives an untyped literal the type that it has when nothing else decides. */
HlslExpr *check_settle (Checker *c, HlslExpr *value);
/* The same, but only for an integer that is too large for an int. What is computed at run time
 * from untyped integers is computed as int. */
HlslExpr *check_settle_large (Checker *c, HlslExpr *value);

/* check-initializer.c */
/* *@type may be an array without a length, which it then gets. */
HlslExpr *check_initializer (Checker *c, const AstExpr *syntax, const HlslType **type);
HlslExpr *check_compose (Checker *c, const HlslType *type, HlslExpr **parts, guint n_parts,
                         HlslSpan span);
HlslExpr *check_constructor (Checker *c, const HlslType *type, const AstExpr *call);

/* check-operator.c */
HlslExpr *check_unary (Checker *c, const AstExpr *syntax);
HlslExpr *check_binary (Checker *c, const AstExpr *syntax);
HlslExpr *check_operation (Checker *c, HlslTokenKind op, HlslExpr *left, HlslExpr *right,
                           HlslSpan span);
HlslExpr *check_conditional (Checker *c, const AstExpr *syntax);
HlslExpr *check_select (Checker *c, HlslExprKind kind, HlslExpr **operands, HlslSpan span);

/* overload-sets.c */
void overload_add (Checker *c, HlslSymbol *symbol, HlslFunction *function);
/* Gives @symbol an index of its own. */
void overload_build_index (Checker *c, HlslSymbol *symbol);
/* The overload that has the same parameters as @function, or NULL. */
HlslFunction *overload_find_same (const HlslSymbol *symbol, const HlslFunction *function);

/* check-call.c */
HlslExpr *check_call (Checker *c, const AstExpr *syntax);
/* NULL if no operand is a struct or an enum with such an operator. */
HlslExpr *check_overloaded_operator (Checker *c, HlslTokenKind op, HlslExpr **operands,
                                     guint n_operands, HlslSpan span);
HlslExpr *check_output (Checker *c, HlslExpr *target, const HlslType *type, gboolean copies_in);
const char *check_argument_types (Checker *c, HlslExpr *const *arguments, guint n_arguments);

/* check-intrinsic.c */
/* @rows is the first with the callee's name. NULL if none fits. */
HlslExpr *check_intrinsic (Checker *c, const HlslIntrinsic *rows, const AstExpr *callee,
                           HlslExpr *object, HlslExpr **arguments, guint n_arguments);

/* intrinsic-forms.c. @object is NULL for a function. */
/* NULL if the type depends on the arguments. */
const HlslType *check_form_type (Checker *c, guint16 form, const HlslExpr *object);
gboolean check_form_is_left_out (guint16 form, const HlslExpr *object);

/* precise.c. Runs once the roots are known, and only if something is precise. */
void check_precise (Checker *c);

/* warn-values.c */
/* For a warning that is off by default. */
gboolean warn_is_wanted (const Checker *c, const char *name);
/* check_convert() for a value that is stored, passed or returned: it warns of what may be lost. */
HlslExpr *check_assigned (Checker *c, HlslExpr *value, const HlslType *type);
void warn_of_unused_value (Checker *c, const AstExpr *syntax, const HlslExpr *value);
void warn_of_precedence (Checker *c, const AstExpr *syntax);
/* Of a divisor or a shift's count, in an operation on @type. */
void warn_of_operand (Checker *c, HlslTokenKind op, const HlslType *type, const HlslExpr *right);

/* warn-variables.c */
void warn_of_variables (Checker *c, const HlslFunction *function);

#define check_node(c, kind, type, span, ...)                                 \
  check_new_expression (c, kind, type, span, (HlslExpr *[]) { __VA_ARGS__ }, \
                        G_N_ELEMENTS (((HlslExpr *[]) { __VA_ARGS__ })))

/* Reports, and gives the type of errors. */
#define check_bad_type(c, span, ...) (check_fail (c, span, __VA_ARGS__)->type)

#define check_name_of(c, type) hlsl_type_name ((c)->unit, (type))

static inline gboolean
is_error (const HlslExpr *expression)
{
  return expression->type->kind == HLSL_TYPE_ERROR;
}

static inline gboolean
check_is_type (const HlslSymbol *symbol)
{
  return symbol->kind >= HLSL_SYMBOL_TYPE && symbol->kind <= HLSL_SYMBOL_TYPE_TEMPLATE;
}
