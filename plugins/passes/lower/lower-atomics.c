/* Turns atomics on derefs, in every mode, into atomics at offsets and at addresses. */

#include "accesses.h"
#include "passes.h"

static gboolean
lower_atomics (UmberContext *context)
{
  return accesses_rewrite (context, EXPLICIT_MODES | LOGICAL_MODES, ACCESSES_ATOMIC);
}

const UmberPassInfo lower_atomics_pass = {
  .name = "lower-atomics",
  .run = lower_atomics,
};
