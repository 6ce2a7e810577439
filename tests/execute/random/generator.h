/* What the parts of the generator share. It keeps side effects sequenced and invocations apart as
 * it goes. Whatever depends on values is mostly guarded, and the rest is repaired afterwards. */

#pragma once

#include "tree.h"

#define MAX_VARIABLES 64 /* that are in scope, so that a set of them is one word */
#define MAX_TYPES 12
#define MAX_FUNCTIONS 8
#define MAX_STATEMENT_KINDS 16

typedef struct
{
  const char *name; /* any postfix expression, such as "shared[id]" */
  const Type *type;
  guint cell;
  gboolean is_writable;
  gboolean is_hidden;        /* it has no value yet */
  gboolean has_bare_members; /* as a cbuffer has, and `this` */
  gboolean is_unseen;        /* nothing has read it since it was written */
  guint limit;               /* a loop's counter stays below this */
  const char *store;         /* the format that writes a byte-address buffer */
  const char *shared;        /* the groupshared array that it is an element of */
} Variable;

/* Sets of variables, by their index. */
typedef struct
{
  guint64 read;
  guint64 written;
} Accesses;

#define HASH_VARIABLE 0

typedef struct
{
  Function *function;
  const char *call; /* the format */
  gboolean takes_exact_types;
  gboolean is_called;
  Accesses accesses; /* of globals */
} Callee;

typedef struct
{
  Tree *tree;
  GRand *random;

  /* Each program favours a few types and statements, so that those meet one another often. */
  guint scalars;
  const Type *types[MAX_TYPES];
  Node *definitions[MAX_TYPES]; /* of the structs among those, for their methods to go in */
  guint n_types;
  guint weights[MAX_STATEMENT_KINDS];
  Callee callees[MAX_FUNCTIONS];
  guint n_callees;
  Variable *id; /* of the invocation; NULL in the initializers of globals */

  /* At the cursor */
  Variable variables[MAX_VARIABLES];
  guint n_variables;
  GPtrArray *block;
  Callee *callee;            /* NULL in main */
  const Type *template_type; /* which is spelled T */
  Accesses unsequenced;      /* by operands that may be evaluated before or after this one */
  gboolean is_pure;          /* this operand may write nothing */
  guint depth;               /* of blocks */
  gboolean may_break;
  gboolean may_continue;
  int budget;                /* of statements */
} Generator;

#define NEW(g, kind, type, format, precedence, ...) \
  node_new ((g)->tree, NODE_##kind, type, format, precedence, NODES (__VA_ARGS__))
#define STATEMENT(g, kind, format, ...) NEW (g, kind, NULL, format, POSTFIX, __VA_ARGS__)
#define FOREACH_VARIABLE(variable, g, first)                                                      \
  for (Variable *variable = &(g)->variables[first]; variable < &(g)->variables[(g)->n_variables]; \
       variable++)
#define TEXT(g, ...) tree_printf ((g)->tree, __VA_ARGS__)
#define ONE_OF(g, Type, ...) \
  ((Type[]) { __VA_ARGS__ })[below (g, sizeof ((Type[]) { __VA_ARGS__ }) / sizeof (Type))]

static inline guint
below (Generator *g,
       guint      bound)
{
  return g_rand_int (g->random) % MAX (bound, 1);
}

static inline gboolean
chance (Generator *g,
        guint      percent)
{
  return below (g, 100) < percent;
}

static inline const Type *
scalar_type (Scalar scalar)
{
  return numeric_type (scalar, 0, 0);
}

static inline const Type *
with_scalar (const Type *type,
             Scalar      scalar)
{
  return numeric_type (scalar, type->rows, type->columns);
}

/* types.c */
void choose_types (Generator *g);
Type *make_aggregate (Generator *g, Shape shape, const Type *(*choose) (Generator *g));
Scalar any_scalar (Generator *g, guint set);
const Type *any_type (Generator *g);
Number any_number (Generator *g, Scalar scalar);
const char *spell_type (Generator *g, const Type *type);
const char *spell_declaration (Generator *g, const Type *type, const char *name);
const char *spell_member (Generator *g, const Type *type, guint index);
const char *spell_members (Generator *g, const Type *type);
/* @n signs for operands, with @separator between them. */
const char *spell_list (Generator *g, guint n, const char *separator);

/* places.c. Those that choose a variable give NULL if there is none to choose. */
Variable *add_variable (Generator *g, const char *name, const Type *type, gboolean is_writable);
void note_accesses (Generator *g, Accesses accesses);
guint64 get_bit (Generator *g, const Variable *variable);
Variable *choose_variable (Generator *g, const Type *part, gboolean is_written);
Node *name_variable (Generator *g, const Variable *variable);
Node *make_part (Generator *g, Node *whole, guint index);
gboolean type_contains (const Type *type, const Type *part, gboolean is_written);
Node *narrow (Generator *g, Node *whole, const Type *part, gboolean is_written, int depth);
/* Counts as a read of @variable. A NULL @part stands for any. */
Node *make_place (Generator *g, Variable *variable, const Type *part, gboolean is_written,
                  int depth);

/* @depth is how many more levels the expression may have. */
typedef Node *Maker (Generator *g, const Type *type, int depth);

/* expressions.c */
Maker make_expression;
Maker make_converted; /* for where the language converts by itself */
Maker make_initializer;
Node *make_number (Generator *g, const Type *type, Number number);
/* For the @letter of an operation. */
Node *make_argument (Generator *g, char letter, const Type *type, int depth);
Node *make_condition (Generator *g, int depth);
Node *make_index (Generator *g, guint limit, int depth);
Node *apply (Generator *g, const char *format, Node *a, Node *b);
guint get_lesser_scalars (Scalar scalar);

/* effects.c. These give NULL where they cannot serve. */
Maker make_lazy, make_choice, make_comma, make_any_call;
Maker make_assignment; /* a NULL type stands for any */
Node *make_call (Generator *g, Callee *callee, int depth);
Node *increment (Generator *g, Node *place, gboolean is_up, gboolean is_postfix);

/* statements.c */
void emit (Generator *g, Node *statement);
Node *emit_text (Generator *g, const char *text);
/* Returns the block that was open, for end_block (). */
GPtrArray *begin_block (Generator *g);
Node *end_block (Generator *g, GPtrArray *outer);
/* A NULL @type stands for any. */
void declare (Generator *g, const char *qualifier, const Type *type);
void initialize (Generator *g, Variable *variable, gboolean leaves_gap);
void emit_call (Generator *g, Callee *callee);
void emit_statements (Generator *g, guint count);
void emit_return (Generator *g);
/* Adds to the hash what nothing has read, of the variables from @first on. */
void see_variables (Generator *g, guint first);
void choose_weights (Generator *g);
