/* An entry point in the form that the machine runs: the module's tree with pointers for handles,
 * and a place for each value. Functions do not recurse, so one place a value is enough. */

#pragma once

#include <umber-plugin.h>

typedef struct Lane Lane;
typedef struct Memory Memory;
typedef struct Node Node;
typedef struct Shape Shape;

typedef enum
{
  DEFINED,
  SOME_NAN, /* a NaN that was computed, whose sign and payload are the device's choice */
  UNDEFINED,
} Certainty;

/* A scalar or a pointer; an image or a sampler is the pointer to its descriptor. A composite is the
 * cells of its parts, one after the other. */
typedef struct
{
  guint64 bits; /* as in a constant; of a pointer, its offset in @memory */
  guint8 certainty;

  /* Only pointers have these. One that has left its bounds has no memory. */
  guint8 row_major;
  guint32 matrix_stride;
  Memory *memory;
} Cell;

/* A type, with the lengths that specialization constants give it. */
struct Shape
{
  const UmberTypeInfo *info;
  guint32 length;
  guint64 n_cells;
  const Shape *element;
  const Shape **members;
  guint64 *starts; /* the first cell of each member */
};

typedef struct
{
  const Node *first;
  const Node **parameters;
  const Node **labels; /* NULL stands for the default */
  guint n_labels;
} Region;

/* Does one instruction in one invocation. */
typedef void Step (Lane *lane, const Node *node);

/* A value or an instruction. */
struct Node
{
  UmberOp op;
  UmberValueFlags flags;
  Step *step; /* or NULL */
  const Shape *shape;
  const Node **operands;
  guint n_operands;
  guint line;
  const char *file;
  const Node *next;

  const Cell *constant;
  guint32 slot; /* where any other value is in an invocation's cells */
  guint n_regions;
  guint64 n_matches; /* of a deref through wildcards: how many places it stands for */

  union
  {
    const char *text;                /* of a string */
    const Region *regions;           /* of a construct or a function */
    const UmberType *argument_types; /* of debug_print */

    /* Of a terminator */
    struct
    {
      const Node **receivers;    /* if it is a jump */
      gconstpointer destination; /* a region, or the node that it leaves */
    };

    /* Of a variable */
    struct
    {
      guint32 number;  /* among the launch's bindings if it has one, and if not among the others */
      guint32 word;    /* its first in a bundle, or UMBER_NO_SLOT */
      guint32 storage; /* its first cell */
      guint32 builtin;
    };
  };
};

typedef struct
{
  UmberModule *module; /* for its types and names */
  UmberArena *arena;

  Region root; /* as much of it as the entry point uses */
  const Node *function;
  UmberStage stage;
  guint32 denormals;         /* an UmberDenormals */
  gboolean has_full_quads;   /* helpers take part in wave ops */
  gboolean has_square_quads; /* each four lanes are two by two in the workgroup, for derivatives */
  guint32 workgroup_size[3]; /* for vertices and pixels, a bundle is the workgroup */
  guint n_lanes;
  guint n_words;
  guint n_variables;   /* that have no binding */
  guint64 n_own_cells; /* of each invocation: its values and its variables */
  guint64 n_shared_cells;
} Program;

/* Loads @executable too. */
Program *program_new (UmberExecutable *executable, UmberModule *module, const char *entry,
                      UmberDenormals denormals, GError **error);
void program_free (Program *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Program, program_free)

static inline gboolean
shape_has_parts (const Shape *shape)
{
  return shape->info->kind >= UMBER_KIND_VECTOR && shape->info->kind <= UMBER_KIND_STRUCT;
}

static inline const Shape *
shape_get_part (const Shape *shape,
                guint64      index)
{
  return shape->members != NULL ? shape->members[index] : shape->element;
}

static inline guint64
shape_get_start (const Shape *shape,
                 guint64      index)
{
  return shape->members != NULL ? shape->starts[index] : index * shape->element->n_cells;
}

static inline gboolean
mode_is_bound (UmberMode mode)
{
  return mode == UMBER_MODE_UNIFORM || mode == UMBER_MODE_STORAGE ||
         mode == UMBER_MODE_PUSH_CONSTANT || mode == UMBER_MODE_RESOURCE;
}
