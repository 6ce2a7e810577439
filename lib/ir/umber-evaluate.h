/* Works out results at compile time, by the op table's arithmetic. */

#pragma once

#include "umber-op.h"

G_BEGIN_DECLS

/* A constant or an existing value that is what the instruction would give, or UMBER_NONE. It
 * computes over constants and looks through composites, and builds no instruction. A result that
 * is not defined, such as an integer divided by zero, is left to the device. */
UMBER_AVAILABLE_IN_1_0
UmberValue umber_evaluate (UmberModule *module, UmberOp op, UmberType type,
                           const UmberValue *operands, guint n_operands);

G_END_DECLS
