/* Lists of the jumps to each construct, and the edits that need them. */

#include "jumps.h"

Jumps *
jumps_get (NoteMap   *map,
           UmberValue construct)
{
  Jumps *jumps = note_map_get (map, construct);

  if (!jumps)
    {
      jumps = umber_arena_new0 (map->arena, Jumps, 1);
      note_map_set (map, construct, jumps);
    }
  return jumps;
}

void
jumps_add (NoteMap     *map,
           UmberModule *module,
           UmberValue   jump)
{
  Jumps *jumps = jumps_get (map, umber_value_get_operand (module, jump, 0));
  UmberOp op = umber_value_get_op (module, jump);

  value_list_add (op == UMBER_OP_EXIT       ? &jumps->exits
                  : op == UMBER_OP_CONTINUE ? &jumps->continues
                                            : &jumps->entries,
                  map->arena, jump);
}

guint
get_first_initial (UmberModule *module,
                   UmberValue   construct)
{
  return umber_value_get_op (module, construct) == UMBER_OP_SWITCH ? 1 : 0;
}

/* Receivers are only ever added at the end of their list, so their handles rise along it. */
guint
get_receiver_position (UmberModule *module,
                       UmberValue   receiver)
{
  guint count;
  const UmberValue *receivers =
    umber_value_get_op (module, receiver) == UMBER_OP_RESULT
      ? umber_construct_get_results (module, umber_value_get_construct (module, receiver), &count)
      : umber_region_get_parameters (module, umber_value_get_region (module, receiver), &count);
  const UmberValue *found = bsearch (&receiver, receivers, count, sizeof receiver, compare_values);

  return (guint) (found - receivers);
}

static gboolean
any_is_removed (UmberModule      *module,
                const UmberValue *values,
                guint             n_values)
{
  for (guint i = 0; i < n_values; i++)
    if (umber_value_is_removed (module, values[i]))
      return TRUE;
  return FALSE;
}

/* The operands of @sender, from @first on, go to @receivers. */
static void
prune_operands (UmberModule      *module,
                UmberArena       *arena,
                UmberValue        sender,
                guint             first,
                const UmberValue *receivers)
{
  guint n_operands, n_kept = 0;
  const UmberValue *operands = umber_value_get_operands (module, sender, &n_operands);
  UmberValue *kept = umber_arena_new0 (arena, UmberValue, n_operands);

  for (guint i = 0; i < n_operands; i++)
    if (i < first || !umber_value_is_removed (module, receivers[i - first]))
      kept[n_kept++] = operands[i];
  umber_value_set_operands (module, sender, kept, n_kept);
}

static void
prune_jumps (UmberModule      *module,
             UmberArena       *arena,
             const ValueList  *jumps,
             const UmberValue *receivers)
{
  for (guint i = 0; i < jumps->length; i++)
    prune_operands (module, arena, jumps->items[i], 1, receivers);
}

void
jumps_prune_receivers (NoteMap     *map,
                       UmberModule *module,
                       UmberValue   construct)
{
  const Jumps *jumps = jumps_get (map, construct);
  gboolean is_loop = umber_value_get_op (module, construct) == UMBER_OP_LOOP;
  guint n_regions = umber_construct_get_n_regions (module, construct);
  guint n_receivers;
  const UmberValue *receivers = umber_construct_get_results (module, construct, &n_receivers);

  if (any_is_removed (module, receivers, n_receivers))
    {
      prune_jumps (module, map->arena, &jumps->exits, receivers);
      umber_construct_prune_results (module, construct);
    }

  for (guint i = 0; i < n_regions; i++)
    {
      UmberRegion region = umber_construct_get_region (module, construct, i);

      receivers = umber_region_get_parameters (module, region, &n_receivers);
      if (!any_is_removed (module, receivers, n_receivers))
        continue;

      if (i == 0)
        {
          prune_operands (module, map->arena, construct, get_first_initial (module, construct),
                          receivers);
          prune_jumps (module, map->arena, &jumps->entries, receivers);
        }
      else if (is_loop)
        prune_jumps (module, map->arena, &jumps->continues, receivers);
      umber_region_prune_parameters (module, region);
    }
}
