/* What the parts of lower-exits share. lower-exits.c says how they fit together. */

#pragma once

#include "passes.h"

/* reshape-constructs.c */

void lower_reshape_constructs (UmberBuilder *builder);

/* thread-exits.c */

/* The terminator that runs straight after @jump, if that is an exit; otherwise UMBER_NONE. */
UmberValue lower_get_onward_jump (UmberModule *module, UmberValue jump);
/* Replaces @exit with a copy of @last, which is a step or more onward, and returns the copy. */
UmberValue lower_thread_exit (UmberBuilder *builder, UmberValue exit, UmberValue last);
/* Puts a new terminator in the place of @old, and returns it. */
UmberValue lower_replace_terminator (UmberBuilder *builder, UmberValue old, UmberOp op,
                                     const UmberValue *operands, guint n_operands);
