/* What `dead-code` knows of composites: which of their parts anything needs. */

#pragma once

#include "tree.h"

/* A bit for each of the first lanes, columns, elements or members, and one for all the rest. */
typedef guint16 Parts;

#define N_PART_BITS 15
#define ALL_PARTS ((1u << N_PART_BITS) - 1)

/* Whether what @op needs of its operands depends on more than whether it is needed itself. */
static inline gboolean
is_gather_op (UmberOp op)
{
  return op == UMBER_OP_CONSTRUCT || op == UMBER_OP_INSERT || op == UMBER_OP_SHUFFLE;
}

/* What @value needs of its operand @index, to give the @needed parts. It may be nothing. */
Parts get_needed_parts (UmberModule *module, UmberValue value, UmberOp op, guint index, Parts needed);

/* Makes a construct, an insert or a shuffle do without the operands that are not @needed. */
void drop_dead_components (UmberModule *module, UmberValue gather, const Parts *needed);
