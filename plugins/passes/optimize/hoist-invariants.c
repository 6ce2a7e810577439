/* Moves what is the same on every trip to just before its loop. Inner loops go first, so a value
 * climbs as far as it can. What lies in a branch stays, since it may never be needed.
 *
 * A loop may be left before it gets to an instruction, so only what is harmless may go. */

#include "passes.h"
#include "tree.h"

static gboolean
is_invariant (UmberModule *module,
              UmberValue   value,
              UmberRegion  region)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);

  for (guint i = 0; i < n_operands; i++)
    if (umber_value_get_region (module, operands[i]) == region)
      return FALSE;
  return TRUE;
}

static void
hoist_from (UmberModule *module,
            UmberRegion  region,
            UmberValue   loop)
{
  UmberValue next;

  for (UmberValue value = umber_region_get_first (module, region); value; value = next)
    {
      next = umber_value_get_next (module, value);
      if (is_invariant (module, value, region) && may_speculate (module, value))
        umber_value_move (module, value, umber_value_get_region (module, loop), loop);
    }
}

static void
hoist_inside (UmberModule *module,
              UmberValue   owner)
{
  for (guint i = 0; i < umber_construct_get_n_regions (module, owner); i++)
    {
      UmberRegion region = umber_construct_get_region (module, owner, i);

      UMBER_FOREACH_IN (value, module, region)
        hoist_inside (module, value);
      if (umber_value_get_op (module, owner) == UMBER_OP_LOOP)
        hoist_from (module, region, owner);
    }
}

static gboolean
run_hoist_invariants (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);

  if (umber_module_count_at_most (module, UMBER_OP_LOOP) > 0)
    FOREACH_FUNCTION (function, module)
      hoist_inside (module, function);
  return TRUE;
}

const UmberPassInfo optimize_hoist_invariants_pass = {
  .name = "hoist-invariants",
  .run = run_hoist_invariants,
};
