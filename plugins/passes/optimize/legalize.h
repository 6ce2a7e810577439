/* What the parts of `legalize` share. */

#pragma once

#include "fold.h"

/* Whether a value of this type has to resolve at compile time. A device address does not, nor
 * a ray query, which is only ever what a variable holds. */
gboolean needs_resolving (UmberModule *module, UmberType type);

/* Rewrites of values that hold resources, for fold_module(). */
extern const FoldRules resource_rules;
/* Turns tables of resources into choices, and lets loops carry indices instead of resources. */
void choose_by_index (UmberModule *module);

/* Whether @value points into a buffer or workgroup memory by a choice or a step at run time. */
gboolean is_chosen_pointer (UmberModule *module, UmberValue value);
/* Takes all those away, or changes nothing. */
void resolve_variable_pointers (UmberModule *module);

/* Why an op that reads an input at another place cannot be traced to that input, or NULL. */
const char *check_input_read (UmberModule *module, UmberValue read);
/* These two are the last steps, once all else is resolved. */
void rewrite_input_reads (UmberModule *module);
void remove_descriptor_casts (UmberModule *module);

static inline gboolean
is_input_read (UmberOp op)
{
  return op >= UMBER_OP_INTERPOLATE_AT_CENTROID && op <= UMBER_OP_INPUT_AT_VERTEX;
}
