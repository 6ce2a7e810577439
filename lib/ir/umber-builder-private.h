/* What the builder's generated functions need. */

#pragma once

#include "umber-builder.h"

/* umber_build(), with the operands in two pieces. */
UmberValue umber_build_joined (UmberBuilder *builder, UmberOp op, UmberType type,
                               const UmberValue *head, guint n_head,
                               const UmberValue *tail, guint n_tail);
