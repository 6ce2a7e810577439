/* Reaches blocks and device addresses by the offsets and strides, in bytes, that their types state. */

#include "accesses.h"
#include "passes.h"

static gboolean
lower_explicit_offsets (UmberContext *context)
{
  return accesses_rewrite (context, EXPLICIT_MODES, ACCESSES_ALL);
}

const UmberPassInfo lower_explicit_offsets_pass = {
  .name = "lower-explicit-offsets",
  .run = lower_explicit_offsets,
};
