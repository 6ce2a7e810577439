/* Replaces results and parameters that only ever get one value from outside their construct. Where
 * one gets an undefined value, it may as well get that one. */

#include "simplify.h"

/* The one value that @jumps carry at @index, apart from @ignored and undefined ones. It is
 * @undefined if there is none, and UMBER_NONE if there are several. */
static UmberValue
get_agreed (UmberModule     *module,
            const ValueList *jumps,
            guint            index,
            UmberValue       ignored,
            UmberValue       undefined)
{
  UmberValue agreed = undefined;

  for (guint i = 0; i < jumps->length; i++)
    {
      UmberValue value = umber_value_get_operand (module, jumps->items[i], index + 1);

      if (value == agreed || value == ignored || value == undefined)
        continue;
      if (agreed != undefined)
        return UMBER_NONE;
      agreed = value;
    }
  return agreed;
}

static UmberValue
get_undefined_like (UmberModule *module,
                    UmberValue   value)
{
  return umber_constant_undefined (module, umber_value_get_type (module, value));
}

static gboolean
replace_agreed (UmberModule      *module,
                UmberValue        construct,
                const ValueList  *jumps,
                const UmberValue *receivers,
                guint             n_receivers)
{
  gboolean any = FALSE;

  for (guint i = 0; i < n_receivers; i++)
    {
      UmberValue agreed;

      if (umber_value_is_removed (module, receivers[i]))
        continue;
      agreed = get_agreed (module, jumps, i, UMBER_NONE, get_undefined_like (module, receivers[i]));
      if (agreed && is_visible_at (module, agreed, construct))
        {
          umber_value_replace (module, receivers[i], agreed);
          any = TRUE;
        }
    }
  return any;
}

/* A parameter of the body is its initial value, if it only goes round and comes back. */
static gboolean
simplify_loop_parameters (Folder      *self,
                          UmberValue   loop,
                          const Jumps *jumps)
{
  UmberModule *module = self->module;
  UmberRegion continuing = umber_construct_get_region (module, loop, UMBER_REGION_CONTINUING);
  guint n_parameters, n_later;
  const UmberValue *parameters = umber_region_get_parameters (module, get_body (module, loop),
                                                              &n_parameters);
  const UmberValue *later = umber_region_get_parameters (module, continuing, &n_later);
  gboolean any = replace_agreed (module, loop, &jumps->continues, later, n_later);

  for (guint i = 0; i < n_later; i++)
    value_map_set (&self->scratch, later[i], i);

  for (guint i = 0; i < n_parameters; i++)
    {
      UmberValue initial = umber_value_get_operand (module, loop, i);
      UmberValue undefined = get_undefined_like (module, initial);
      UmberValue repeated = get_agreed (module, &jumps->entries, i, UMBER_NONE, undefined);

      if (umber_value_get_op (module, repeated) == UMBER_OP_PARAMETER
          && umber_value_get_region (module, repeated) == continuing)
        repeated = get_agreed (module, &jumps->continues, value_map_get (&self->scratch, repeated),
                               parameters[i], undefined);

      if (repeated == initial || repeated == undefined)
        {
          umber_value_replace (module, parameters[i], initial);
          any = TRUE;
        }
    }

  if (any)
    replace_agreed (module, loop, &jumps->continues, later, n_later);
  return any;
}

static UmberValue
get_parameter (UmberModule *module,
               UmberRegion  region,
               guint        index)
{
  return umber_region_get_parameters (module, region, NULL)[index];
}

/* The cases' parameters are the switch's operand, if every fallthrough passes that on. */
static gboolean
simplify_case_parameters (UmberModule *module,
                          UmberValue   branch,
                          const Jumps *jumps)
{
  guint n_cases = umber_construct_get_n_regions (module, branch);
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, branch, &n_operands);
  gboolean any = FALSE;

  for (guint i = 1; i < n_operands; i++)
    {
      gboolean is_kept = TRUE;

      for (guint j = 0; j < jumps->entries.length && is_kept; j++)
        {
          UmberValue jump = jumps->entries.items[j];
          UmberValue value = umber_value_get_operand (module, jump, i);

          is_kept = value == operands[i]
                    || value == get_parameter (module, umber_value_get_region (module, jump), i - 1);
        }

      for (guint j = 0; j < n_cases && is_kept; j++)
        {
          UmberRegion region = umber_construct_get_region (module, branch, j);

          umber_value_replace (module, get_parameter (module, region, i - 1), operands[i]);
        }
      any |= is_kept;
    }
  return any;
}

void
simplify_receivers (Folder    *self,
                    UmberValue construct)
{
  UmberModule *module = self->module;
  UmberOp op = umber_value_get_op (module, construct);
  const Jumps *jumps = jumps_get (&self->jumps, construct);
  guint n_results;
  const UmberValue *results = umber_construct_get_results (module, construct, &n_results);
  gboolean any = FALSE;

  if (op == UMBER_OP_LOOP)
    any = simplify_loop_parameters (self, construct, jumps);
  else if (op == UMBER_OP_SWITCH)
    any = simplify_case_parameters (module, construct, jumps);

  if (replace_agreed (module, construct, &jumps->exits, results, n_results) || any)
    jumps_prune_receivers (&self->jumps, module, construct);
}
