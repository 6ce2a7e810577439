/* Reads and edits instructions. An instruction and its result are the same handle.
 *
 * There are no use lists. umber_value_replace() leaves a forwarding note, which is followed
 * whenever an operand is read, so it takes constant time. */

#pragma once

#include "umber-op.h"

G_BEGIN_DECLS

/* No more instructions than this have @op, so a pass may know at once that it has nothing to do.
 * Those inside a construct or a function that was removed still count. */
UMBER_AVAILABLE_IN_1_0
guint umber_module_count_at_most (UmberModule *module, UmberOp op);

/* UMBER_OP_NONE for UMBER_NONE. */
UMBER_AVAILABLE_IN_1_0
UmberOp umber_value_get_op (UmberModule *module, UmberValue value);
/* A function's type is what it returns. A construct has none: its results do. */
UMBER_AVAILABLE_IN_1_0
UmberType umber_value_get_type (UmberModule *module, UmberValue value);
UMBER_AVAILABLE_IN_1_0
const UmberTypeInfo *umber_value_describe_type (UmberModule *module, UmberValue value)
  __attribute__ ((returns_nonnull));
/* The op's effects, except that a load is pure where nothing can write, and that a volatile
 * one, or one of coherent memory, counts as a write: a shader may be waiting on it. */
UMBER_AVAILABLE_IN_1_0
UmberEffects umber_value_get_effects (UmberModule *module, UmberValue value);

UMBER_AVAILABLE_IN_1_0
UmberValueFlags umber_value_get_flags (UmberModule *module, UmberValue value);
UMBER_AVAILABLE_IN_1_0
void umber_value_set_flags (UmberModule *module, UmberValue value, UmberValueFlags flags);
UMBER_AVAILABLE_IN_1_0
const char *umber_value_get_name (UmberModule *module, UmberValue value);
UMBER_AVAILABLE_IN_1_0
void umber_value_set_name (UmberModule *module, UmberValue value, const char *name);
UMBER_AVAILABLE_IN_1_0
UmberLocation umber_value_get_location (UmberModule *module, UmberValue value);
UMBER_AVAILABLE_IN_1_0
void umber_value_set_location (UmberModule *module, UmberValue value, UmberLocation location);

/* The array stays readable while the module lives, whatever is built meanwhile. */
UMBER_AVAILABLE_IN_1_0
const UmberValue *umber_value_get_operands (UmberModule *module, UmberValue value,
                                            guint *n_operands);
UMBER_AVAILABLE_IN_1_0
UmberValue umber_value_get_operand (UmberModule *module, UmberValue value, guint index);
/* The number that an immediate operand holds. */
UMBER_AVAILABLE_IN_1_0
guint32 umber_value_get_immediate (UmberModule *module, UmberValue value, guint index);
UMBER_AVAILABLE_IN_1_0
void umber_value_set_operand (UmberModule *module, UmberValue value, guint index,
                              UmberValue operand);
UMBER_AVAILABLE_IN_1_0
void umber_value_set_operands (UmberModule *module, UmberValue value, const UmberValue *operands,
                               guint n_operands);
UMBER_AVAILABLE_IN_1_0
void umber_value_append_operand (UmberModule *module, UmberValue value, UmberValue operand);

/* The region in and below which the value is visible: a parameter's own, or that of a result's
 * construct. Constants have none, and are visible everywhere. */
UMBER_AVAILABLE_IN_1_0
UmberRegion umber_value_get_region (UmberModule *module, UmberValue value);
UMBER_AVAILABLE_IN_1_0
UmberValue umber_value_get_next (UmberModule *module, UmberValue value);
UMBER_AVAILABLE_IN_1_0
UmberValue umber_value_get_previous (UmberModule *module, UmberValue value);

/* Takes an instruction out of its region, and with it the regions that it owns. It can still be
 * read, and it remembers its neighbours, so a walk may remove the instruction that it is on. */
UMBER_AVAILABLE_IN_1_0
void umber_value_remove (UmberModule *module, UmberValue value);
/* Says nothing of whether a construct around the value was removed. */
UMBER_AVAILABLE_IN_1_0
gboolean umber_value_is_removed (UmberModule *module, UmberValue value);
/* Removes @value, and makes all its uses mean @replacement. A parameter or a result stays in its
 * list, until it is pruned. */
UMBER_AVAILABLE_IN_1_0
void umber_value_replace (UmberModule *module, UmberValue value, UmberValue replacement);
/* What has replaced @value by now, or itself: for handles that a pass has kept aside. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_value_resolve (UmberModule *module, UmberValue value);
/* Moves an instruction into @region, before @before, or to the end if that is UMBER_NONE. */
UMBER_AVAILABLE_IN_1_0
void umber_value_move (UmberModule *module, UmberValue value, UmberRegion region,
                       UmberValue before);

G_END_DECLS
