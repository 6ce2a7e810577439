/* Value numbering, in one walk. The builder's table shares pure values, and forward-loads.c knows
 * what is in memory. Each helps the other: equal indices make equal places, and a load that is
 * forwarded makes equal operands. */

#include "forward-loads.h"
#include "passes.h"

typedef struct
{
  Arrivals exits;
  Arrivals continues;
  Arrivals entries; /* the construct's own, and then a fallthrough to the case at hand */
} Meetings;

typedef struct
{
  Forwarder forwarder;
  NoteMap meetings; /* by construct */
} Sharer;

static void share_region (Sharer *self, UmberRegion region);

static void
share_construct (Sharer     *self,
                 UmberValue  construct,
                 UmberOp     op)
{
  Forwarder *forwarder = &self->forwarder;
  guint n_regions = umber_construct_get_n_regions (forwarder->module, construct);
  Meetings *meetings = umber_arena_new0 (forwarder->arena, Meetings, 1);

  note_map_set (&self->meetings, construct, meetings);
  if (op == UMBER_OP_LOOP)
    forwarder_enter_loop (forwarder, construct);
  forwarder_depart (forwarder, UMBER_NONE, &meetings->entries);

  for (guint i = 0; i < n_regions; i++)
    {
      if (op == UMBER_OP_LOOP && i == UMBER_REGION_CONTINUING)
        forwarder_meet (forwarder, construct, &meetings->continues, FALSE);
      else if (meetings->entries.length > 1)
        forwarder_meet (forwarder, construct, &meetings->entries, FALSE);
      else
        forwarder_resume (forwarder, &meetings->entries.items[0]);

      meetings->entries.length = 1;
      share_region (self, umber_construct_get_region (forwarder->module, construct, i));
    }
  forwarder_meet (forwarder, construct, &meetings->exits, TRUE);
}

static void
share_jump (Sharer     *self,
            UmberValue  jump,
            UmberOp     op)
{
  Meetings *target = note_map_get (&self->meetings,
                                   umber_value_get_operand (self->forwarder.module, jump, 0));

  if (op != UMBER_OP_REPEAT)
    forwarder_depart (&self->forwarder, jump,
                      op == UMBER_OP_EXIT       ? &target->exits
                      : op == UMBER_OP_CONTINUE ? &target->continues
                                                : &target->entries);
}

static void
share_region (Sharer      *self,
              UmberRegion  region)
{
  UmberModule *module = self->forwarder.module;

  UMBER_FOREACH_IN (value, module, region)
    {
      UmberEffects effects = umber_value_get_effects (module, value);
      UmberValue earlier;
      UmberOp op;

      if (!(effects & ~UMBER_EFFECT_CONVERGENT))
        {
          if ((earlier = umber_builder_share (self->forwarder.builder, value)) != value)
            umber_value_replace (module, value, earlier);
          continue;
        }

      op = umber_value_get_op (module, value);
      if (is_construct_op (op))
        share_construct (self, value, op);
      else if (is_jump_op (op))
        share_jump (self, value, op);
      else
        forwarder_visit (&self->forwarder, value, op, effects);
    }
}

static gboolean
run_share_values (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  Sharer self = { { module, arena, builder }, note_map_new (arena) };

  FOREACH_FUNCTION (function, module)
    {
      self.forwarder.facts.length = 0;
      share_region (&self, get_body (module, function));
    }
  return TRUE;
}

const UmberPassInfo optimize_share_values_pass = {
  .name = "share-values",
  .run = run_share_values,
};
