/* Builds instructions at a cursor. As it goes, it folds what umber_evaluate() can and shares pure
 * values that are still visible, so a call may give a constant or an older value.
 *
 * Each op has a function of its own, such as umber_build_fadd(), made from the op table. */

#pragma once

#include "umber-op.h"

G_BEGIN_DECLS

typedef struct _UmberBuilder UmberBuilder;

/* The cursor starts at the end of the root region. The module must outlive the builder. */
UMBER_AVAILABLE_IN_1_0
UmberBuilder *umber_builder_new (UmberModule *module);
UMBER_AVAILABLE_IN_1_0
void umber_builder_free (UmberBuilder *builder);

UMBER_AVAILABLE_IN_1_0
UmberModule *umber_builder_get_module (UmberBuilder *builder);
UMBER_AVAILABLE_IN_1_0
UmberRegion umber_builder_get_region (UmberBuilder *builder);
/* Whether a terminator is just before the cursor. */
UMBER_AVAILABLE_IN_1_0
gboolean umber_builder_is_terminated (UmberBuilder *builder);

/* Puts the cursor anywhere: in @region, before @before, or at the end if that is UMBER_NONE. The
 * builder forgets the values that it could share, in constant time. */
UMBER_AVAILABLE_IN_1_0
void umber_builder_move (UmberBuilder *builder, UmberRegion region, UmberValue before);

/* These three only go forward, and so forget nothing. The first goes to the end of a region whose
 * owner is behind the cursor or around it. The second goes to just after the owner of the cursor's
 * region. The third goes to just before a later instruction, and takes on its location. */
UMBER_AVAILABLE_IN_1_0
void umber_builder_enter (UmberBuilder *builder, UmberRegion region);
UMBER_AVAILABLE_IN_1_0
void umber_builder_leave (UmberBuilder *builder);
UMBER_AVAILABLE_IN_1_0
void umber_builder_advance (UmberBuilder *builder, UmberValue before);

/* What is built from now on has this location. */
UMBER_AVAILABLE_IN_1_0
void umber_builder_set_location (UmberBuilder *builder, UmberLocation location);
/* While this is on, pure ops that give floats get UMBER_FLAG_PRECISE. Returns the old setting. */
UMBER_AVAILABLE_IN_1_0
gboolean umber_builder_set_precise (UmberBuilder *builder, gboolean precise);

/* Builds any op. @type may be UMBER_NONE unless the op states its type. A construct or a function
 * comes with its regions, empty, and the cursor stays after it. Operands are not checked. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_build (UmberBuilder *builder, UmberOp op, UmberType type, UmberValueFlags flags,
                        const UmberValue *operands, guint n_operands);
/* The same, but never folds or shares: for readers, which must keep what was written. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_build_verbatim (UmberBuilder *builder, UmberOp op, UmberType type,
                                 UmberValueFlags flags, const UmberValue *operands,
                                 guint n_operands);

/* For a walk in the order of the text: returns an earlier value that is equal to the instruction
 * @value and visible to it, or else remembers @value and returns it. The cursor plays no part.
 * A new builder makes room for the whole module, so keep one for the whole pass. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_builder_share (UmberBuilder *builder, UmberValue value);

/* A vector of @lanes copies of a scalar; for one lane, the scalar. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_build_splat (UmberBuilder *builder, UmberValue scalar, guint lanes);
/* Picks 1 to 4 lanes of a vector or a scalar. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_build_swizzle (UmberBuilder *builder, UmberValue value, const guint8 *lanes,
                                guint n_lanes);
/* Converts each lane to @base, as a cast in C does. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_build_convert (UmberBuilder *builder, UmberValue value, UmberBase base);
/* The deref of a member, element, column or lane. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_build_deref_part (UmberBuilder *builder, UmberValue parent, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UmberBuilder, umber_builder_free)

G_END_DECLS

#include "umber-op-builders.h"
