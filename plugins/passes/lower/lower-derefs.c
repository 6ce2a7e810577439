/* Explicit offsets, logical offsets and indexed resources in one walk. The ops of derefs are the
 * same in every mode, so this is what a back end gets that does not accept them. */

#include "accesses.h"
#include "passes.h"

static gboolean
lower_derefs (UmberContext *context)
{
  return accesses_rewrite (context, G_MAXUINT, ACCESSES_ALL);
}

const UmberPassInfo lower_derefs_pass = {
  .name = "lower-derefs",
  .run = lower_derefs,
};
