/* What the files of lowering share.
 *
 * A float matrix is an IR matrix whose columns are its rows, and any other is an array of its rows.
 * With one row or one column it is a vector, and with one component a scalar. A texture or a
 * sampler is itself, a buffer is the pointer to its block, and one with a counter is a struct of
 * two such pointers.
 *
 * After an error, lowering goes on with values of the right types, and its IR is thrown away. */

#pragma once

#include "lower.h"
#include "stages/stages.h"

/* A function, for one list of IR types. Those differ where a method's object lies in another kind
 * of memory, or where an image has another format. Each global array of resources that is passed
 * has its own too. */
struct HlslInstance
{
  HlslFunction *function;
  UmberValue value;
  HlslVariable **aliases; /* by parameter, or NULL */
  guint number;           /* from 1, among those of its function */
  HlslInstance *next;
  HlslInstance *next_to_lower;
};

typedef struct
{
  HlslVariable *owner;
  UmberValue variable;
  gboolean is_counter;
} Descriptor;

typedef struct
{
  UmberValue constant;
  UmberValue variable;
} ConstantTable;

struct Lowerer
{
  HlslUnit *unit;
  HlslProgram *program;
  UmberModule *module;
  UmberBuilder *b;
  UmberBuilder *globals;   /* stays before the first function */
  UmberBuilder *functions; /* stays after the last */
  gboolean is_precise;
  HlslSpan span;           /* of the expression at hand */

  HlslInstance *to_lower;
  HlslInstance **last_to_lower;
  guint n_searches;
  UmberValue function;
  UmberValue break_target;
  UmberValue continue_target;

  Descriptor *descriptors;
  guint n_descriptors;
  Stages stages;
  ConstantTable *tables;
  guint n_tables;
  UmberValue *shared_globals;
  guint n_shared_globals;

  guint64 n_parts;         /* see lower-budget.c */
  guint64 n_filled;
  gboolean is_over_budget;
};

typedef enum
{
  PLACE_VALUE,   /* not in memory */
  PLACE_POINTER,
  PLACE_TEXEL,   /* "value" is the image */
  PLACE_BINDING, /* a global resource, or an element or a row of an array of them */
  PLACE_ROW,     /* "value" points to the columns of a matrix, and "coordinate" is the row */
  PLACE_OUTPUT,  /* of a mesh shader: see stages/mesh-outputs.c */
} PlaceKind;

/* What an expression names, before it is read or written. */
typedef struct
{
  PlaceKind kind;
  const HlslType *type; /* of the whole, before any picks */
  UmberValue value;
  UmberValue coordinate;
  UmberValue level;     /* or the sample */
  HlslVariable *resource;
  UmberValue index;     /* into the flattened array of a binding; or among the picks */
  const HlslVariable *bit_field;
  guint8 is_in_buffer;
  guint8 is_row_major;  /* in a buffer */
  guint8 n_picks;
  guint8 picks[4];
} Place;

/* lower-budget.c: past a limit, which is reported once, each says no. */
gboolean lower_may_take_apart (Lowerer *l, const HlslType *type);
gboolean lower_may_fill (Lowerer *l, guint64 n_parts);
gboolean lower_may_add_instance (Lowerer *l, const HlslInstance *instance);
UmberValue lower_zero (Lowerer *l, const HlslType *type);
UmberValue lower_undefined (Lowerer *l, const HlslType *type);

/* lower-type.c */
UmberType lower_type (Lowerer *l, const HlslType *type);
UmberType lower_image_type (Lowerer *l, const HlslType *type, const HlslAttribute *attributes);
UmberType lower_counted_buffer_type (Lowerer *l, UmberType block_pointer);

/* lower-memory.c */
gboolean lower_is_transposed (const HlslType *type, gboolean is_row_major);
UmberValue lower_from_memory (Lowerer *l, UmberValue stored, const HlslType *type,
                              gboolean is_row_major);
UmberValue lower_to_memory (Lowerer *l, UmberValue value, const HlslType *type,
                            gboolean is_row_major);
/* A field's value from the member that holds it, and that member with a new value in it. */
UmberValue lower_extract_bits (Lowerer *l, UmberValue unit, const HlslVariable *field);
UmberValue lower_insert_bits (Lowerer *l, UmberValue unit, UmberValue value,
                              const HlslVariable *field);
/* What is left of @value once @field holds it. */
UmberValue lower_fit_bits (Lowerer *l, UmberValue value, const HlslVariable *field);
/* The mode of a buffer that is bound as a descriptor. */
UmberMode lower_buffer_mode (const HlslType *buffer);
/* The pointer to a buffer's laid-out block. */
UmberType lower_block_pointer (Lowerer *l, const HlslType *buffer, UmberMode mode);
/* What the buffer pointer @address, of @type, points to. */
Place lower_pointee (Lowerer *l, UmberValue address, const HlslType *type);
UmberType lower_counter_pointer (Lowerer *l);

/* lower-shape.c */
UmberValue lower_row (Lowerer *l, UmberValue value, const HlslType *type, guint row);
UmberValue lower_from_rows (Lowerer *l, const UmberValue *rows, guint n_rows);
/* A scalar is its own first lane. */
UmberValue lower_lane (Lowerer *l, UmberValue value, guint lane);
UmberValue lower_component (Lowerer *l, UmberValue value, const HlslType *type, guint position);
UmberValue lower_from_components (Lowerer *l, const HlslType *type, const UmberValue *components);
/* For one lane, the lane. */
UmberValue lower_vector (Lowerer *l, const UmberValue *lanes, guint n_lanes);
UmberValue lower_convert (Lowerer *l, UmberValue value, const HlslType *from, const HlslType *to);
UmberValue lower_transposed (Lowerer *l, UmberValue matrix, const HlslType *type);

typedef struct
{
  UmberValue value;
  const HlslType *type;
} Piece;

/* Fills @type from the flattened @pieces; one that @repeats never runs out. */
UmberValue lower_compose (Lowerer *l, const HlslType *type, const Piece *pieces, guint n_pieces,
                          gboolean repeats);
UmberValue lower_from_texel (Lowerer *l, UmberValue texel, const HlslType *type);

/* lower-place.c */
Place lower_place (Lowerer *l, const HlslExpr *expression);
UmberValue lower_new_local (Lowerer *l, UmberType type, const HlslName *name);
/* A new local that holds @value. */
UmberValue lower_spill (Lowerer *l, UmberValue value, const HlslName *name);
/* Memory for a value, so that it can be indexed. All uses of one constant share theirs. */
UmberValue lower_find_memory (Lowerer *l, UmberValue value);
/* The one global of this mode and type, through which shaders hand things to one another. */
UmberValue lower_shared_global (Lowerer *l, UmberMode mode, UmberType type, const char *name);
/* Whether @value has @type. One that has not is a resource of a special sort, which is reported. */
gboolean lower_fits (Lowerer *l, UmberValue value, UmberType type);

/* lower-access.c */
UmberValue lower_load (Lowerer *l, const Place *place);
/* Returns what the place then holds. */
UmberValue lower_store (Lowerer *l, const Place *place, UmberValue value);
/* UMBER_NONE if no one pointer is the place. */
UmberValue lower_pointer_to (Lowerer *l, const Place *place);
/* The sample that a texel is in, or UMBER_NONE if its image has no samples. */
UmberValue lower_sample_of (Lowerer *l, const Place *texel);

/* lower-expression.c */
UmberValue lower_expression (Lowerer *l, const HlslExpr *expression);
UmberValue lower_assignment (Lowerer *l, const HlslExpr *expression, Place *target);
/* These take scalars or vectors of one type. */
UmberValue lower_operator (Lowerer *l, HlslTokenKind op, UmberValue a, UmberValue b);
UmberValue lower_dot_product (Lowerer *l, UmberValue a, UmberValue b);

/* lower-call.c */
UmberValue lower_call (Lowerer *l, const HlslExpr *call);
UmberValue lower_intrinsic (Lowerer *l, const HlslExpr *node);
/* Whether @function, or one that it calls, names a resource or a groupshared variable that passes.
 */
typedef gboolean VariableTest (const HlslVariable *variable, const HlslVariable *other);
gboolean lower_may_reach (Lowerer *l, HlslFunction *function, VariableTest *test,
                          const HlslVariable *other);
/* Calls @function, which is lowered later. */
UmberValue lower_invoke (Lowerer *l, HlslFunction *function, const UmberValue *arguments,
                         HlslVariable **aliases, guint n_arguments);

/* lower-statement.c */
void lower_function (Lowerer *l, const HlslInstance *instance);
/* The three steps of an if. Each branch may give a value, which the last step returns. */
UmberValue lower_begin_if (Lowerer *l, UmberValue condition, UmberValueFlags hints);
void lower_else (Lowerer *l, UmberValue branch, UmberValue result);
UmberValue lower_end_if (Lowerer *l, UmberValue branch, UmberValue result);

/* lower-global.c */
UmberValue lower_new_global (Lowerer *l, UmberMode mode, UmberType type, UmberValue initializer,
                             const char *name, HlslSpan span);
void lower_globals (Lowerer *l);
void lower_local_static (Lowerer *l, HlslVariable *variable);

/* lower-resource.c */
/* Whether @variable, given the value of @place, can stand for that global array of resources. */
gboolean lower_can_alias (const HlslVariable *variable, const Place *place);
void lower_declare_resource (Lowerer *l, HlslVariable *variable);
/* Whether @entry, or a function that it calls, names a rasterizer ordered view. */
gboolean lower_uses_ordered_views (Lowerer *l, HlslFunction *entry);
Place lower_binding_element (Lowerer *l, Place array, UmberValue index);
UmberValue lower_load_binding (Lowerer *l, const Place *place);
UmberValue lower_buffer_block (Lowerer *l, const Place *buffer);
UmberValue lower_buffer_counter (Lowerer *l, const Place *buffer);
Place lower_buffer_element (Lowerer *l, const Place *buffer, UmberValue index);

/* bindings.c */
void lower_assign_bindings (Lowerer *l);

static inline guint
lower_n_rows (const HlslType *type)
{
  return hlsl_is_grid (type) ? type->rows : 1;
}

/* Whether a shader can write to laid-out memory of this mode. */
static inline gboolean
lower_is_buffer_mode (UmberMode mode)
{
  return mode == UMBER_MODE_STORAGE || mode == UMBER_MODE_DEVICE_ADDRESS;
}

/* Whether the place is a matrix that a buffer holds as an array of its columns. */
static inline gboolean
lower_is_by_column (const Place *place)
{
  return place->is_in_buffer && lower_is_transposed (place->type, place->is_row_major);
}

static inline void
lower_at (Lowerer  *l,
          HlslSpan  span)
{
  l->span = span;
  umber_builder_set_location (l->b, span.location);
}

static inline gboolean
lower_is_constant (Lowerer    *l,
                   UmberValue  value)
{
  return umber_value_get_op (l->module, value) == UMBER_OP_CONSTANT;
}
