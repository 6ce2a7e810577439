/* The op table as generate-ops.py writes it. */

#pragma once

#include "umber-op.h"

typedef enum
{
  UMBER_MATCH_NOTHING,
  UMBER_MATCH_ANY,
  UMBER_MATCH_NUMERIC,
  UMBER_MATCH_KIND,
  UMBER_MATCH_LANES_OF,
  UMBER_MATCH_SAME_OF, /* from here on, they allow only one type */
  UMBER_MATCH_ELEMENT_OF,
  UMBER_MATCH_POINTEE_OF,
  UMBER_MATCH_DERIVED,
  UMBER_MATCH_INDEX, /* from here on, they ask for more than a type */
  UMBER_MATCH_OP,
  UMBER_MATCH_CONSTRUCT,
} UmberMatch;

/* What an operand or a result must be. */
typedef struct
{
  UmberMatch match;
  guint16 bases; /* a bit for each UmberBase */
  guint16 op;
  guint8 min_lanes;
  guint8 max_lanes;
  guint8 kind;
  guint8 operand; /* the earlier one that it goes by */
  guint8 optional;
  GType (*get_enum) (void);
  const char *name;
  const char *text;
} UmberPattern;

typedef union
{
  guint64 u;
  gint64 i;
  double f;
} UmberLane;

/* An instruction whose operands match their patterns. */
typedef struct
{
  UmberModule *module;
  UmberOp op;
  UmberValueFlags flags;
  const UmberValue *operands;
  guint n_operands;
  UmberType type;
} UmberCandidate;

/* Returns what is wrong, or NULL. It sets the type, if the op's is derived. */
typedef const char *UmberRule (UmberCandidate *it);

UmberRule umber_rule_array_length, umber_rule_atomic, umber_rule_bitcast, umber_rule_call,
  umber_rule_construct, umber_rule_copy, umber_rule_deref_array, umber_rule_deref_cast,
  umber_rule_deref_member, umber_rule_deref_pointer_as_array, umber_rule_deref_wildcard,
  umber_rule_determinant, umber_rule_extract, umber_rule_fetch, umber_rule_gather,
  umber_rule_inverse, umber_rule_pack,
  umber_rule_image_atomic, umber_rule_image_load, umber_rule_image_size, umber_rule_image_store,
  umber_rule_insert, umber_rule_load, umber_rule_matrix_times_matrix,
  umber_rule_matrix_times_scalar, umber_rule_matrix_times_vector, umber_rule_sample,
  umber_rule_select, umber_rule_shuffle, umber_rule_store, umber_rule_transpose,
  umber_rule_variable, umber_rule_vector_times_matrix, umber_rule_wave_combine,
  umber_rule_call_shader, umber_rule_launch_meshes, umber_rule_query, umber_rule_query_get,
  umber_rule_sampler_of, umber_rule_trace_ray, umber_rule_quad_swap;

UmberRule umber_rule_access_at_address, umber_rule_atomic_at_address, umber_rule_atomic_at_offset,
  umber_rule_buffer_size, umber_rule_load_at_offset, umber_rule_resource_at_index,
  umber_rule_store_at_offset;

typedef struct
{
  UmberOpInfo info;
  UmberPattern result;
  const UmberPattern *operands;
  UmberRule *rule;
  gboolean (*compute) (const UmberLane *in, int bits, UmberLane *out);
} UmberOpRow;

#define UMBER_HIDDEN __attribute__ ((visibility ("hidden")))

UMBER_HIDDEN extern const UmberOpRow umber_op_rows[];
UMBER_HIDDEN extern const guint16 umber_row_of_op[];
UMBER_HIDDEN extern const guint umber_op_bound;
UMBER_HIDDEN extern const guint16 umber_ops_by_name[];
UMBER_HIDDEN extern const guint umber_n_ops;

const UmberOpRow *umber_op_registered_row (UmberOp op) __attribute__ ((cold, pure));

/* A number that is no op's has a blank row. */
static inline const UmberOpRow *
umber_op_row (UmberOp op)
{
  return G_LIKELY (op < umber_op_bound) ? &umber_op_rows[umber_row_of_op[op]]
                                        : umber_op_registered_row (op);
}

static inline gboolean
umber_op_has (UmberOp           op,
              UmberOpProperties property)
{
  return (umber_op_row (op)->info.properties & property) != 0;
}

static inline gboolean
umber_op_owns_regions (UmberOp op)
{
  return op == UMBER_OP_FUNCTION || (op >= UMBER_OP_IF && op <= UMBER_OP_SCOPE);
}

/* Blank for an operand that the op does not have. */
const UmberPattern *umber_op_get_pattern (UmberOp op, guint index);

/* The type of an instruction whose op does not state it. */
UmberType umber_op_derive_type (UmberCandidate *it);

/* @type is an enum or a flags type. */
gboolean umber_is_enum_value (GType type, guint32 number);
