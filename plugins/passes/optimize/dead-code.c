/* Removes what nothing depends on, by marking from the instructions that have effects.
 *
 * An instruction needs its operands and the construct around it. A construct needs the jumps to it,
 * but what they carry is needed only by a receiver. A variable that only this shader can read needs
 * its stores, rather than they it, so one that is never read goes with them.
 * Of a composite, only some parts may be needed: see dead-components.c.
 *
 * A shader must finish, so a loop that computes nothing goes too, unless it has no exit at all. */

#include "dead-components.h"
#include "jumps.h"
#include "passes.h"

#define IS_QUEUED (ALL_PARTS + 1)

typedef struct
{
  UmberModule *module;
  Parts *needed;      /* by value; none if it is dead */
  guint32 *links;     /* a receiver's index; a variable's last store; a store's previous one */
  UmberValue *marked; /* and not yet followed */
  guint n_marked;
  NoteMap jumps;
} Marker;

static inline void
mark_parts (Marker     *self,
            UmberValue  value,
            Parts       parts)
{
  if (parts & ~self->needed[value])
    {
      if (!(self->needed[value] & IS_QUEUED))
        self->marked[self->n_marked++] = value;
      self->needed[value] |= parts | IS_QUEUED;
    }
}

static inline void
mark (Marker     *self,
      UmberValue  value)
{
  mark_parts (self, value, ALL_PARTS);
}

static gboolean
is_internal_variable (UmberModule *module,
                      UmberValue   value)
{
  UmberMode mode;

  if (umber_value_get_op (module, value) != UMBER_OP_VARIABLE)
    return FALSE;

  mode = umber_deref_get_mode (module, value);
  return mode == UMBER_MODE_LOCAL || mode == UMBER_MODE_PRIVATE
         || (mode == UMBER_MODE_WORKGROUP && !points_to_block (module, value));
}

static void
survey_store (Marker     *self,
              UmberValue  store)
{
  UmberModule *module = self->module;
  UmberValue root = umber_deref_get_root (module, umber_value_get_operand (module, store, 0));

  if (!is_internal_variable (module, root)
      || (umber_value_get_flags (module, store) & UMBER_FLAG_VOLATILE))
    {
      mark (self, store);
      return;
    }
  self->links[store] = self->links[root];
  self->links[root] = store;
}

static void
number_receivers (Marker           *self,
                  const UmberValue *receivers,
                  guint             n_receivers)
{
  for (guint i = 0; i < n_receivers; i++)
    self->links[receivers[i]] = i;
}

static void
survey_construct (Marker     *self,
                  UmberValue  construct)
{
  UmberModule *module = self->module;
  guint n_regions = umber_construct_get_n_regions (module, construct);
  guint n_receivers;
  const UmberValue *receivers = umber_construct_get_results (module, construct, &n_receivers);

  number_receivers (self, receivers, n_receivers);
  for (guint i = 0; i < n_regions; i++)
    {
      UmberRegion region = umber_construct_get_region (module, construct, i);

      receivers = umber_region_get_parameters (module, region, &n_receivers);
      number_receivers (self, receivers, n_receivers);

      UMBER_FOREACH_IN (value, module, region)
        {
          UmberOp op = umber_value_get_op (module, value);

          if (op == UMBER_OP_STORE || op == UMBER_OP_COPY)
            survey_store (self, value);
          else if (is_jump_op (op))
            jumps_add (&self->jumps, module, value);
          else if (is_construct_op (op))
            survey_construct (self, value);
          else if (op == UMBER_OP_RETURN
                   || (umber_value_get_effects (module, value) & UMBER_EFFECT_WRITES))
            mark (self, value);
        }
    }

  if (umber_value_get_op (module, construct) == UMBER_OP_LOOP
      && jumps_get (&self->jumps, construct)->exits.length == 0)
    mark (self, construct);
}

static void
mark_all (Marker           *self,
          const UmberValue *values,
          guint             n_values)
{
  for (guint i = 0; i < n_values; i++)
    mark (self, values[i]);
}

static void
mark_carried (Marker          *self,
              const ValueList *jumps,
              UmberValue       receiver)
{
  guint index = self->links[receiver] + 1;
  Parts parts = self->needed[receiver] & ALL_PARTS;

  for (guint i = 0; i < jumps->length; i++)
    mark_parts (self, umber_value_get_operand (self->module, jumps->items[i], index), parts);
}

static void
follow_parameter (Marker     *self,
                  UmberValue  parameter)
{
  UmberModule *module = self->module;
  UmberRegion region = umber_value_get_region (module, parameter);
  UmberValue owner = umber_region_get_owner (module, region);
  UmberOp op = umber_value_get_op (module, owner);
  guint index = self->links[parameter];
  Parts parts = self->needed[parameter];

  if (op == UMBER_OP_FUNCTION)
    return;

  if (umber_region_get_index (module, region) == 0)
    {
      guint initial = get_first_initial (module, owner) + index;

      mark_parts (self, umber_value_get_operand (module, owner, initial), parts);
      mark_carried (self, &jumps_get (&self->jumps, owner)->entries, parameter);
    }
  else if (op == UMBER_OP_LOOP)
    mark_carried (self, &jumps_get (&self->jumps, owner)->continues, parameter);

  /* All cases have the same parameters, so each one keeps the next case's alive. */
  if (op == UMBER_OP_SWITCH)
    {
      guint next = (umber_region_get_index (module, region) + 1)
                   % umber_construct_get_n_regions (module, owner);

      region = umber_construct_get_region (module, owner, next);
      mark_parts (self, umber_region_get_parameters (module, region, NULL)[index], parts);
    }
}

static void
follow (Marker     *self,
        UmberValue  value)
{
  UmberModule *module = self->module;
  UmberOp op = umber_value_get_op (module, value);
  const UmberValue *operands;
  Parts parts = self->needed[value] &= ALL_PARTS;
  guint n_operands;

  if (op == UMBER_OP_CONSTANT || op == UMBER_OP_UNDEFINED || op == UMBER_OP_STRING)
    return;

  operands = umber_value_get_operands (module, value, &n_operands);
  mark (self, get_owner (module, value));

  if (op == UMBER_OP_PARAMETER)
    follow_parameter (self, value);
  else if (op == UMBER_OP_RESULT)
    {
      UmberValue construct = umber_value_get_construct (module, value);

      mark (self, construct);
      mark_carried (self, &jumps_get (&self->jumps, construct)->exits, value);
    }
  else if (op == UMBER_OP_VARIABLE)
    for (UmberValue store = self->links[value]; store; store = self->links[store])
      mark (self, store);
  else if (is_construct_op (op))
    {
      const Jumps *jumps = jumps_get (&self->jumps, value);

      if (op == UMBER_OP_IF || op == UMBER_OP_SWITCH)
        mark (self, operands[0]);
      mark_all (self, jumps->exits.items, jumps->exits.length);
      mark_all (self, jumps->continues.items, jumps->continues.length);
      mark_all (self, jumps->entries.items, jumps->entries.length);
    }
  else if (parts != ALL_PARTS || op == UMBER_OP_EXTRACT || is_gather_op (op))
    for (guint i = 0; i < n_operands; i++)
      mark_parts (self, operands[i], get_needed_parts (module, value, op, i, parts));
  else if (!is_jump_op (op))
    mark_all (self, operands, n_operands);
}

static gboolean
sweep_receivers (Marker           *self,
                 const UmberValue *receivers,
                 guint             n_receivers)
{
  gboolean any = FALSE;

  for (guint i = 0; i < n_receivers; i++)
    if (!self->needed[receivers[i]])
      {
        umber_value_remove (self->module, receivers[i]);
        any = TRUE;
      }
  return any;
}

static void
sweep_construct (Marker     *self,
                 UmberValue  construct)
{
  UmberModule *module = self->module;
  gboolean is_function = umber_value_get_op (module, construct) == UMBER_OP_FUNCTION;
  guint n_regions = umber_construct_get_n_regions (module, construct);
  guint n_receivers;
  const UmberValue *receivers = umber_construct_get_results (module, construct, &n_receivers);
  gboolean lost_receivers = sweep_receivers (self, receivers, n_receivers);

  for (guint i = 0; i < n_regions; i++)
    {
      UmberRegion region = umber_construct_get_region (module, construct, i);
      UmberValue last = umber_region_get_last (module, region);

      receivers = umber_region_get_parameters (module, region, &n_receivers);
      if (!is_function)
        lost_receivers |= sweep_receivers (self, receivers, n_receivers);

      for (UmberValue value = umber_region_get_first (module, region); value != last;
           value = umber_value_get_next (module, value))
        if (!self->needed[value])
          umber_value_remove (module, value);
        else if (note_map_get (&self->jumps, value))
          sweep_construct (self, value);
        else if (is_gather_op (umber_value_get_op (module, value)))
          drop_dead_components (module, value, self->needed);
    }

  if (lost_receivers)
    jumps_prune_receivers (&self->jumps, module, construct);
}

void
remove_dead_code (UmberModule *module)
{
  g_autoptr (UmberArena) arena = umber_arena_new ();
  guint bound = umber_module_get_value_bound (module);
  UmberRegion root = umber_module_get_root (module);
  Marker self = {
    .module = module,
    .needed = umber_arena_new0 (arena, Parts, bound),
    .links = umber_arena_new0 (arena, guint32, bound),
    .marked = umber_arena_new0 (arena, UmberValue, bound),
    .jumps = note_map_new (arena),
  };

  self.needed[UMBER_NONE] = ALL_PARTS;
  UMBER_FOREACH_IN (value, module, root)
    if (!is_internal_variable (module, value))
      mark (&self, value);
  FOREACH_FUNCTION (function, module)
    survey_construct (&self, function);

  while (self.n_marked > 0)
    follow (&self, self.marked[--self.n_marked]);

  UMBER_FOREACH_IN (value, module, root)
    if (!self.needed[value])
      umber_value_remove (module, value);
  FOREACH_FUNCTION (function, module)
    sweep_construct (&self, function);
}

static gboolean
run_dead_code (UmberContext *context)
{
  remove_dead_code (umber_context_get_module (context));
  return TRUE;
}

const UmberPassInfo optimize_dead_code_pass = {
  .name = "dead-code",
  .run = run_dead_code,
};
