/* A generated shader, as a tree that can be both printed and run. Nothing here comes from Umber,
 * so the values that it works out are a second opinion on the front end too. */

#pragma once

#include <glib.h>

#define MAX_SCALARS 32
#define MAX_PARTS 6
#define MAX_PARAMETERS 4

/* Any scalar, by its true value. A float is a count of sixteenths, so it is exact by nature. */
typedef __int128 Number;

#define FLOAT_ONE 16
/* Never written, outside an operation's domain, or a float that some device might round. */
#define UNDEFINED ((Number) 1 << 100)

/* In the order of rank: of two operands, the later type wins. */
typedef enum
{
  BOOL, INT16, UINT16, INT, UINT, INT64, UINT64, HALF, FLOAT, DOUBLE, N_SCALARS
} Scalar;

/* Sets of them. */
enum
{
  BOOLS = 1 << BOOL,
  SIGNED = 1 << INT16 | 1 << INT | 1 << INT64,
  UNSIGNED = 1 << UINT16 | 1 << UINT | 1 << UINT64,
  FLOATS = 1 << HALF | 1 << FLOAT | 1 << DOUBLE,
  INTEGERS = SIGNED | UNSIGNED,
  WORDS = 1 << INT | 1 << UINT,
  NUMBERS = INTEGERS | FLOATS,
  SCALARS = BOOLS | NUMBERS,
};

#define IS_IN(scalar, set) (((set) >> (scalar) & 1) != 0)

typedef struct
{
  const char *name;
  guint bits; /* in a buffer */
} ScalarInfo;

extern const ScalarInfo scalar_infos[N_SCALARS];

typedef enum
{
  SHAPE_SCALAR, SHAPE_VECTOR, SHAPE_MATRIX, SHAPE_ARRAY, SHAPE_STRUCT
} Shape;

typedef struct Type Type;

struct Type
{
  Shape shape;
  char name[16];
  guint rows;    /* of a matrix, or else 0 */
  guint columns; /* of a matrix or a vector, or else 0 */
  guint n_parts; /* lanes, rows, elements or members */
  const Type *parts[MAX_PARTS];
  gboolean has_base; /* as its first part */
  guint size;
  Scalar scalars[MAX_SCALARS];
};

#define IS_NUMERIC(type) ((type)->shape <= SHAPE_MATRIX)
#define SCALAR_OF(type) ((type)->scalars[0])

typedef enum
{
  COMMA, ASSIGNMENT, CONDITIONAL, LOGICAL_OR, LOGICAL_AND, BIT_OR, BIT_XOR, BIT_AND, EQUALITY,
  RELATION, SHIFT, SUM, PRODUCT, PREFIX, POSTFIX
} Precedence;

#define SAME N_SCALARS

/* What an operator or an intrinsic does to each lane. */
typedef struct
{
  const char *format;
  Precedence precedence;
  guint accepted; /* the scalars that its operands may have */
  /* A letter for each operand:
   *   v  a value, which may be converted to meet the others   d  a divisor
   *   x  a value of exactly the type                          c  a condition for each lane
   *   m  such a value without side effects, for a macro */
  const char *operands;
  Scalar result; /* or SAME, for that of the operands */
  Number (*compute) (Number a, Number b, Number c, Number one, guint bits);
} Operation;

typedef enum
{
  LAYOUT_PACKED = 1 << 0,  /* as in a byte-address buffer */
  LAYOUT_UNIFORM = 1 << 1, /* std140 rather than std430, with one value for all invocations */
  LAYOUT_RELAXED = 1 << 2,
  LAYOUT_ROW_MAJOR = 1 << 3,
} Layout;

/* Holds a value for each invocation. */
typedef struct
{
  const char *name;
  const Type *type;
  Layout layout;
  gboolean is_written;
  Number *initial;
} Buffer;

typedef enum
{
  /* Expressions */
  NODE_LITERAL,   /* number */
  NODE_VARIABLE,  /* cell */
  NODE_NEIGHBOR,  /* that cell of the next invocation */
  NODE_PICK,      /* lanes of the operand */
  NODE_INDEX,     /* whole, index */
  NODE_CONVERT,   /* all the operands' scalars, or one over and over */
  NODE_OPERATION, /* operation */
  NODE_PRODUCT,   /* of two matrices or vectors */
  NODE_VOTE,      /* number if any lane is that as a bool, or else the opposite */
  NODE_LAZY,      /* the second operand, unless the first is number */
  NODE_ASSIGN,    /* place, value; with an operation, a compound assignment */
  NODE_EXCHANGE,  /* the same, but it gives the old value */
  NODE_CALL,      /* function */
  /* Either */
  NODE_SEQUENCE,
  NODE_CHOICE, /* condition, then, else */
  /* Statements */
  NODE_SET,    /* cell, to the operand or else to nothing */
  NODE_BUFFER, /* cell, buffer */
  NODE_TEXT,   /* is printed and not run */
  NODE_SEE,    /* adds the operand to the hash */
  NODE_FOR,    /* start, condition, step, body */
  NODE_DO,     /* body, condition */
  NODE_SWITCH, /* selector, and a body for each of the labels */
  NODE_BREAK,
  NODE_CONTINUE,
  NODE_RETURN,
} NodeKind;

#define DEFAULT_LABEL 0xff

/* The cells of an invocation that the prelude declares. */
enum { CELL_ID, CELL_HASH, N_FIXED_CELLS };

typedef struct Node Node;

typedef enum { PASS_IN = 1, PASS_OUT = 2, PASS_INOUT = 3 } Passing;

typedef struct
{
  const Type *type;
  Passing passing;
  guint cell;
} Parameter;

typedef struct
{
  const Type *result; /* or NULL */
  guint n_parameters;
  Parameter parameters[MAX_PARAMETERS];
  Node *body;
} Function;

struct Node
{
  NodeKind kind;
  const Type *type; /* NULL for a statement */
  /* Each of these signs stands for the next operand, in parentheses unless it binds:
   *   $  as tightly as this node    #  more tightly    @  more tightly than a comma
   * Without a format, the one operand is printed in this node's place. */
  const char *format;
  Precedence precedence;
  gboolean is_implicit; /* only its context gives it its type */
  guint n_operands;
  Node **operands;

  Number number;
  guint cell;
  guint n_cells;
  guint8 lanes[MAX_SCALARS]; /* or a switch's labels */
  const Operation *operation;
  const Function *function;
  const Buffer *buffer;
};

typedef struct
{
  GPtrArray *allocations;
  const char *options; /* as directives */
  guint n_invocations;
  guint n_cells;   /* of one invocation. Nothing recurses, so each variable has its own */
  Node *globals;
  Node *main;      /* all invocations finish one of its statements before any starts the next */
  Number *memory;  /* as the last run left it */
} Tree;

#define NODES(...) (Node *[]) { __VA_ARGS__ }, sizeof ((Node *[]) { __VA_ARGS__ }) / sizeof (Node *)

/* tree.c */
Tree *tree_new (void);
void tree_free (Tree *self);
gpointer tree_allocate (Tree *self, gsize size);
const char *tree_printf (Tree *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
const Type *numeric_type (Scalar scalar, guint rows, guint columns);
void type_add_part (Type *type, const Type *part);
guint type_get_offset (const Type *type, guint part);
Node *node_new (Tree *tree, NodeKind kind, const Type *type, const char *format,
                Precedence precedence, Node *const *operands, guint n_operands);
/* A bare one has no suffix, and takes the type of what it meets. */
Node *literal_new (Tree *tree, Scalar scalar, Number number, gboolean is_bare);

/* operations.c. The operators come first, and of those the ones that combine with `=`. */
#define N_OPERATORS 19
#define N_COMPOUND_OPERATIONS 10
extern const Operation operations[];
extern const guint n_operations;
const Operation *operation_find (const char *format);
Number operation_apply (const Operation *self, Scalar scalar, Number a, Number b, Number c);
Number number_convert (Number number, Scalar from, Scalar to);

/* evaluate.c. Returns the first node that does something undefined, or NULL. */
Node *tree_run (Tree *self);

/* print.c. An execution case that expects the values of the last run. */
char *tree_print (const Tree *self);

/* layout.c */
guint layout_get_stride (Layout layout, const Type *type);
gboolean buffer_needs_scalar_layout (const Buffer *buffer);
/* Appends the bytes that @value has in @buffer, as a case spells them. */
void buffer_print_value (const Buffer *buffer, const Number *value, GString *text);

/* simplify.c. Both leave a tree that is well defined, and has been run. */
typedef gboolean TreeTest (const Tree *tree, gpointer data);
void tree_repair (Tree *self);
/* Makes the tree as small as it can while @test holds. */
void tree_reduce (Tree *self, TreeTest *test, gpointer data);

/* declarations.c. A tree that is well defined, and has been run. */
Tree *tree_generate (guint32 seed, guint n_statements);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Tree, tree_free)
