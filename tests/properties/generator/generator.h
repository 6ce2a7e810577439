/* What the parts of the generator share. Nothing is folded as it is built: that is left for the
 * passes to get right. */

#pragma once

#include "generate.h"

#define MAX_CARRIED 3
#define MAX_OPEN 8
#define MAX_STATEMENT_KINDS 32

typedef enum
{
  ROOT_PLAIN,    /* the pointer itself */
  ROOT_OWN,      /* the invocation's element of an array, or of a block's array */
  ROOT_OWN_WORD, /* a word of that element, through a view of its buffer */
  ROOT_ARRAYED,  /* that element in one of an array of buffers */
  ROOT_ADDRESS,  /* that element in the buffer whose address is there */
} RootKind;

/* Memory that the invocation may use without a race, and in which all is defined. */
typedef struct
{
  RootKind kind;
  UmberValue pointer;
  UmberType type; /* bare */
  gboolean is_writable;
} Root;

/* A construct around the cursor. */
typedef struct
{
  UmberValue construct;
  UmberValue counter; /* of a loop: what `continue` must carry first, if anything */
  gboolean is_in_body;
} Open;

typedef struct
{
  UmberModule *module;
  UmberTypeCache *types;
  UmberBuilder *builder;
  GRand *random;

  /* Each program favours some types and statements, so that those meet one another often. */
  GArray *bases;
  GArray *palette;
  guint weights[MAX_STATEMENT_KINDS];
  guint percent_recent; /* of the places, that are below one of the last roots */
  guint n_structs;

  guint n_lanes;
  UmberValue global_id, local_index;
  UmberValue hash, hashes, counters, shared, first;
  UmberValue length; /* a specialization constant */
  UmberType far_block;
  guint32 own_stride; /* in the first buffer */
  GArray *functions;

  /* At the cursor */
  GArray *values;
  GArray *roots;
  UmberValue function;
  gboolean is_main;
  Open open[MAX_OPEN];
  guint n_open;
  guint fence;         /* jumps leave only the constructs from this one on */
  gboolean may_return;
  gboolean is_uniform; /* all invocations of the workgroup get here together */
  int budget;          /* of statements */
} Generator;

#define LIST(...) \
  (const UmberValue[]) { __VA_ARGS__ }, sizeof ((UmberValue[]) { __VA_ARGS__ }) / sizeof (UmberValue)
#define EMIT(g, op, ...) emit (g, UMBER_OP_##op, UMBER_NONE, LIST (__VA_ARGS__))
#define EMIT_AS(g, op, type, ...) emit (g, UMBER_OP_##op, type, LIST (__VA_ARGS__))
#define ONE_OF(g, ...) one_of (g, LIST (__VA_ARGS__))
#define PICK(g, array, Type) g_array_index (array, Type, below (g, (array)->len))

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

static inline guint32
one_of (Generator     *g,
        const guint32 *choices,
        guint          n_choices)
{
  return choices[below (g, n_choices)];
}

static inline UmberValue
emit (Generator        *g,
      UmberOp           op,
      UmberType         type,
      const UmberValue *operands,
      guint             n_operands)
{
  return umber_build_verbatim (g->builder, op, type, 0, operands, n_operands);
}

static inline const UmberTypeInfo *
describe (Generator *g,
          UmberType  type)
{
  return umber_module_describe (g->module, type);
}

static inline UmberType
type_of (Generator *g,
         UmberValue value)
{
  return umber_value_get_type (g->module, value);
}

static inline const UmberTypeInfo *
pointee_of (Generator *g,
            UmberValue pointer)
{
  return describe (g, umber_deref_get_pointee (g->module, pointer));
}

static inline UmberValue
u32 (Generator *g,
     guint32    number)
{
  return umber_constant_u32 (g->module, number);
}

static inline UmberValue
integer (Generator *g,
         UmberType  type,
         gint64     number)
{
  return umber_constant_from_int (g->module, type, number);
}

static inline UmberValue
flagged (Generator      *g,
         UmberValue      value,
         UmberValueFlags flags)
{
  umber_value_set_flags (g->module, value, flags);
  return value;
}

/* types.c */
void choose_types (Generator *g);
UmberType any_type (Generator *g);
/* A scalar or a vector. */
UmberType any_basic_type (Generator *g);
UmberType any_integer_type (Generator *g);
UmberType any_buffer_type (Generator *g);
/* A block whose one member is @type. */
UmberType make_block (Generator *g, UmberType type, UmberLayout layout);
gboolean type_contains (Generator *g, UmberType whole, UmberType part);
/* One of the parts of @whole that contain @wanted, or with UMBER_NONE any part. */
guint choose_part (Generator *g, UmberType whole, UmberType wanted);

/* values.c */
UmberValue make_constant (Generator *g, UmberType type);
/* A visible value, a constant, or a new expression that is at most @depth deep. */
UmberValue make_value (Generator *g, UmberType type, guint depth);
UmberValue make_condition (Generator *g);
UmberValue make_index (Generator *g, guint length);
/* Lets later code use the value. */
UmberValue offer (Generator *g, UmberValue value);
/* Makes the program's result depend on the value, or on a part of it. */
void observe (Generator *g, UmberValue value);

/* arithmetic.c */
UmberValue make_arithmetic (Generator *g, UmberType type, guint depth);
UmberValue make_float_bits (Generator *g, UmberValue number);

/* exact-floats.c: an integer that comes of float arithmetic that is not `precise` */
UmberValue make_rounded_float (Generator *g);

/* places.c */
void add_root (Generator *g, RootKind kind, UmberValue pointer, UmberType type, gboolean is_writable);
UmberValue load_id (Generator *g);
UmberValue make_element (Generator *g, UmberValue array, UmberValue index);
/* A part of what @pointer points to, or all of it: one of type @wanted unless that is UMBER_NONE. */
UmberValue descend (Generator *g, UmberValue pointer, UmberType wanted);
/* UMBER_NONE if there is no such place. @modes has a bit for each mode that will do. */
UmberValue find_place (Generator *g, UmberType wanted, guint modes);
#define ANY_MODE G_MAXUINT
#define WRITABLE (1u << 31)
#define TO_READ (ANY_MODE & ~WRITABLE)
UmberValue declare_local (Generator *g, UmberType type);

/* Each of these makes a statement, or nothing where it cannot. */
typedef void Statement (Generator *g);

/* accesses.c */
Statement make_local, make_load, make_store, make_pair, make_copy, make_atomic, make_count,
  make_exchange, make_buffer_value, make_chosen_pointer, make_specialized_array;

/* control.c */
Statement make_if, make_early_jump, make_switch, make_loop, make_scope, make_guarded, make_call;
void make_return (Generator *g);

/* statements.c */
void choose_weights (Generator *g);
void make_statements (Generator *g, guint count);

/* program.c */
UmberValue find_hash (Generator *g);
void save_hash (Generator *g);
