/* Gets rid of early exits, which few targets have a cheap form of.
 *
 *   scope {                                  scope {
 *     if %c { exit scope, %x }                 %r = if %c { exit if, %x }
 *     REST                             ->           else { REST; exit if, %y }
 *     exit scope, %y                           exit scope, %r
 *   }                                        }
 *
 * Call the instruction in which an early exit lies its holder. First, what follows the holder sinks
 * to the one place from which it is reached; the same lanes run it there, so convergent ops may go
 * too. Then leaving the holder is as good as leaving the scope, and it takes over those exits. That
 * needs no sinking if nothing follows, which turns a return from a last loop into a break.
 *
 * Holders are taken from the last to the first, so an instruction sinks only once. */

#include "simplify.h"

/* Sinking stops well short of UMBER_MAX_NESTING, to leave room for drivers and for lowering. */
#define MAX_SUNK_NESTING 128

/* The instruction of @region in which @value lies, or UMBER_NONE. */
static UmberValue
find_holder (UmberModule *module,
             UmberRegion  region,
             UmberValue   value)
{
  UmberValue owner = umber_region_get_owner (module, region);

  while (value != owner && umber_value_get_region (module, value) != region)
    value = get_owner (module, value);
  return value != owner ? value : UMBER_NONE;
}

static gboolean
sink_what_follows (Folder    *self,
                   UmberValue holder)
{
  UmberModule *module = self->module;
  ValueList *exits = &jumps_get (&self->jumps, holder)->exits;
  guint height = 0;
  UmberRegion region;
  UmberValue value;

  if (umber_value_get_op (module, holder) != UMBER_OP_IF || exits->length != 1
      || get_owner (module, exits->items[0]) != holder)
    return FALSE;

  for (value = holder; (value = umber_value_get_next (module, value));)
    height = MAX (height, value_map_get (&self->heights, value));
  if (get_nesting (module, holder) + 1 + height > MAX_SUNK_NESTING)
    return FALSE;

  region = umber_value_get_region (module, exits->items[0]);
  replace_results (module, holder, get_carried (module, exits->items[0]));
  umber_construct_prune_results (module, holder);
  umber_value_remove (module, exits->items[0]);
  exits->length = 0;

  while ((value = umber_value_get_next (module, holder)))
    umber_value_move (module, value, region, UMBER_NONE);
  folder_raise (self, holder, 1 + height);
  return TRUE;
}

/* Makes the holder's own exits carry what @last would pass on to the construct around. */
static void
extend_exits (Folder    *self,
              UmberValue holder,
              UmberValue last)
{
  UmberModule *module = self->module;
  const ValueList *exits = &jumps_get (&self->jumps, holder)->exits;
  guint n_results, n_operands;
  const UmberValue *results = umber_construct_get_results (module, holder, &n_results);
  const UmberValue *passed = umber_value_get_operands (module, last, &n_operands);
  UmberValue *operands = umber_arena_new0 (self->arena, UmberValue, n_operands);

  for (guint i = 0; i < n_results; i++)
    value_map_set (&self->scratch, results[i], i);

  operands[0] = holder;
  for (guint i = 0; i < exits->length; i++)
    {
      const UmberValue *carried = get_carried (module, exits->items[i]);

      for (guint j = 1; j < n_operands; j++)
        operands[j] = is_result_of (module, passed[j], holder)
                        ? carried[value_map_get (&self->scratch, passed[j])] : passed[j];
      umber_value_set_operands (module, exits->items[i], operands, n_operands);
    }
}

/* Redirects @early, which are exits from the holder's owner, to the holder. It ends its region. */
static void
take_over_exits (Folder          *self,
                 UmberValue       holder,
                 const ValueList *early)
{
  UmberModule *module = self->module;
  UmberValue owner = get_owner (module, holder);
  ValueList *exits = &jumps_get (&self->jumps, holder)->exits;
  guint n_results;
  const UmberValue *results = umber_construct_get_results (module, holder, &n_results);

  for (guint i = 0; i < n_results; i++)
    umber_value_remove (module, results[i]);
  umber_construct_prune_results (module, holder);

  results = umber_construct_get_results (module, owner, &n_results);
  for (guint i = 0; i < n_results; i++)
    umber_construct_add_result (module, holder, umber_value_get_type (module, results[i]));

  for (guint i = 0; i < early->length; i++)
    {
      umber_value_set_operand (module, early->items[i], 0, holder);
      value_list_add (exits, self->arena, early->items[i]);
    }

  umber_builder_move (self->builder, umber_value_get_region (module, holder), UMBER_NONE);
  umber_builder_set_location (self->builder, umber_value_get_location (module, holder));
  umber_build_exit (self->builder, owner, umber_construct_get_results (module, holder, NULL),
                    n_results);
}

static gboolean
absorb_exits (Folder    *self,
              UmberValue holder,
              ValueList *early)
{
  UmberModule *module = self->module;
  UmberValue last = umber_region_get_last (module, umber_value_get_region (module, holder));
  gboolean last_exits = is_jump_to (module, last, UMBER_OP_EXIT, get_owner (module, holder));

  if (jumps_get (&self->jumps, holder)->exits.length == 0)
    umber_value_remove (module, last); /* The walk has left only an `unreachable` after it. */
  else if (last_exits && umber_value_get_next (module, holder) == last)
    {
      extend_exits (self, holder, last);
      umber_value_remove (module, last);
    }
  else if (!sink_what_follows (self, holder))
    return FALSE;
  else if (last_exits)
    value_list_add (early, self->arena, last);

  take_over_exits (self, holder, early);
  folder_finish_construct (self, holder);
  return TRUE;
}

static void
absorb_exits_in (Folder     *self,
                 UmberValue  construct,
                 UmberRegion region)
{
  UmberModule *module = self->module;
  ValueList *exits = &jumps_get (&self->jumps, construct)->exits;
  UmberValue value = umber_region_get_last (module, region);
  guint n_exits = exits->length, n_holders = 0;
  gboolean is_stuck = FALSE;

  /* The region's exits are set aside, each with its holder. Those that remain come back. */
  exits->length = 0;
  for (guint i = 0; i < n_exits; i++)
    {
      UmberValue jump = exits->items[i];
      UmberValue holder = find_holder (module, region, jump);

      if (!holder)
        exits->items[exits->length++] = jump;
      else if (holder != jump)
        {
          ValueList *held = &jumps_get (&self->jumps, holder)->held;

          n_holders += held->length == 0;
          value_list_add (held, self->arena, jump);
        }
    }

  for (UmberValue previous; n_holders > 0; value = previous)
    {
      Jumps *jumps = note_map_get (&self->jumps, value);
      ValueList held;

      previous = umber_value_get_previous (module, value);
      if (!jumps || jumps->held.length == 0)
        continue;

      held = jumps->held;
      jumps->held.length = 0;
      n_holders--;
      is_stuck = is_stuck || !absorb_exits (self, value, &held);
      for (guint i = 0; is_stuck && i < held.length; i++)
        value_list_add (exits, self->arena, held.items[i]);
    }

  value = umber_region_get_last (module, region);
  if (is_jump_to (module, value, UMBER_OP_EXIT, construct))
    value_list_add (exits, self->arena, value);
}

void
simplify_early_exits (Folder    *self,
                      UmberValue construct)
{
  UmberModule *module = self->module;
  const ValueList *exits = &jumps_get (&self->jumps, construct)->exits;
  gboolean has_early = FALSE;

  for (guint i = 0; i < exits->length && !has_early; i++)
    has_early = get_owner (module, exits->items[i]) != construct;

  for (guint i = 0; has_early && i < umber_construct_get_n_regions (module, construct); i++)
    absorb_exits_in (self, construct, umber_construct_get_region (module, construct, i));
}
