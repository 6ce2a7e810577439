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

#define UMBER_MAX_ARITHMETIC_OPERANDS 4

/* Whether the op's row says what a lane of its result is. */
UMBER_AVAILABLE_IN_1_0
gboolean umber_op_has_arithmetic (UmberOp op);
/* That lane, of @base, from a lane of each operand. All are bits, as in a constant. FALSE where the
 * result is not defined. Any thread may call. */
UMBER_AVAILABLE_IN_1_0
gboolean umber_op_compute (UmberOp op, UmberBase base, const UmberBase *bases,
                           const guint64 *operands, guint64 *result);

G_END_DECLS
