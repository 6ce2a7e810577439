/* Names each image, sampler and acceleration structure by its variable and an index into that. */

#include "accesses.h"
#include "passes.h"

static gboolean
lower_resource_arrays (UmberContext *context)
{
  return accesses_rewrite (context, MODE_BIT (RESOURCE), ACCESSES_ALL);
}

const UmberPassInfo lower_resource_arrays_pass = {
  .name = "lower-resource-arrays",
  .run = lower_resource_arrays,
};
