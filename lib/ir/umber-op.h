/* What the op table says of each op. The table is ops.def, and docs/ops.md is made from it. */

#pragma once

#include "umber-module.h"
#include "umber-op-enum.h"

G_BEGIN_DECLS

/* An op with none of the first five is pure: it may be shared, and removed when it is unused. */
typedef enum /*< skip >*/
{
  UMBER_EFFECT_READS = 1 << 0,      /* state that may change: not shared, but removed if unused */
  UMBER_EFFECT_WRITES = 1 << 1,     /* never removed */
  UMBER_EFFECT_CONVERGENT = 1 << 2, /* sees other lanes, so it stays in its region */
  UMBER_EFFECT_TERMINATES = 1 << 3, /* is the last of its region */
  UMBER_EFFECT_DECLARES = 1 << 4,   /* has an identity: variables, functions, constructs */
} UmberEffects;

typedef enum /*< skip >*/
{
  UMBER_PROPERTY_COMMUTATIVE = 1 << 0, /* in its first two operands */
  UMBER_PROPERTY_LANEWISE = 1 << 1,    /* lane N of the result needs only lane N of each operand */
  UMBER_PROPERTY_STATES_TYPE = 1 << 2, /* the result's type does not follow from the operands */
  UMBER_PROPERTY_VARIADIC = 1 << 3,    /* the last of n_operands repeats, zero or more times */
  UMBER_PROPERTY_CONSTRUCT = 1 << 4,   /* if, switch, loop or scope */
  UMBER_PROPERTY_JUMP = 1 << 5,        /* operand 0 is a construct, and the rest is carried there */
  UMBER_PROPERTY_DEREF = 1 << 6,       /* a step of a deref chain, from operand 0 */
  UMBER_PROPERTY_UNLISTED = 1 << 7,    /* is in no region's list: constants, parameters, results */
} UmberOpProperties;

/* It may gain fields at its end. */
typedef struct
{
  const char *name;
  UmberEffects effects;
  UmberOpProperties properties;
  guint n_operands; /* an optional one counts: when it is left out, it is UMBER_NONE */
  guint n_regions;  /* that it is born with */
} UmberOpInfo;

/* NULL if no op has that number. */
UMBER_AVAILABLE_IN_1_0
const UmberOpInfo *umber_op_describe (UmberOp op);
/* UMBER_OP_NONE if no op has that name. */
UMBER_AVAILABLE_IN_1_0
UmberOp umber_op_from_name (const char *name);

UMBER_AVAILABLE_IN_1_0
const char *umber_op_get_operand_name (UmberOp op, guint index);
UMBER_AVAILABLE_IN_1_0
gboolean umber_op_operand_is_optional (UmberOp op, guint index);
/* An immediate is an operand that must be a u32 constant. This gives G_TYPE_UINT for a plain
 * number, an enum or flags type for a named one, and G_TYPE_NONE for any other operand. */
UMBER_AVAILABLE_IN_1_0
GType umber_op_get_immediate_type (UmberOp op, guint index);

/* Adds a plugin's own op, for the life of the process. @name has a dot in it, as in "acme.blend".
 * The op takes any operands and states its type. The same name gives the same op again, whose
 * number may differ from run to run. Any thread may call. */
UMBER_AVAILABLE_IN_1_0
UmberOp umber_op_register (const char *name, UmberEffects effects);

/* Checks an instruction against its row, before it is built. *@type is read if the op states its
 * type, and is set otherwise. What needs the surrounding tree is left to the validator. */
UMBER_AVAILABLE_IN_1_0
gboolean umber_op_check (UmberModule *module, UmberOp op, UmberType *type, UmberValueFlags flags,
                         const UmberValue *operands, guint n_operands, GError **error);

G_END_DECLS
