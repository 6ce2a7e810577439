/* Reaches memory without a layout by counting components, whose size is for the back end to pick. */

#include "accesses.h"
#include "passes.h"

static gboolean
lower_logical_offsets (UmberContext *context)
{
  return accesses_rewrite (context, LOGICAL_MODES, ACCESSES_ALL);
}

const UmberPassInfo lower_logical_offsets_pass = {
  .name = "lower-logical-offsets",
  .run = lower_logical_offsets,
};
