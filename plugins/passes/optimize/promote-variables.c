/* Turns local and private variables into SSA values.
 *
 * A survey finds the variables that can go, and lists for each construct those that it changes. A
 * second walk keeps each variable's current value, and at a construct saves, restores and merges
 * only that list. So the work is in proportion to the receivers that may be needed.
 *
 * A variable with computed indices stays in memory. But if it is written only once, its loads can
 * often go to where that value came from. */

#include "passes.h"
#include "promote.h"

/* Loads and stores */

static void
reset_variable (Promoter *self,
                Variable *variable)
{
  variable->current = umber_value_get_operand (self->module, variable->declaration, 0);
  if (!variable->current)
    variable->current = umber_constant_undefined (self->module, variable->type);
}

/* What @pointer leads to, if the variable at its root holds @whole. */
static UmberValue
read_part (Promoter  *self,
           UmberValue pointer,
           UmberValue whole)
{
  const UmberValue *step = get_operands (self->module, pointer);
  UmberValue parent;
  guint part;

  if (umber_value_get_op (self->module, pointer) == UMBER_OP_VARIABLE)
    return whole;

  parent = read_part (self, step[0], whole);
  if (get_direct_part (self->module, pointer, &part))
    return umber_build_extract (self->builder, parent, part);
  return umber_build_extract_lane (self->builder, parent, step[1]);
}

static void
write_part (Promoter  *self,
            Variable  *variable,
            UmberValue pointer,
            UmberValue value)
{
  while (pointer != variable->declaration)
    {
      const UmberValue *step = get_operands (self->module, pointer);
      UmberValue parent = read_part (self, step[0], variable->current);
      guint part;

      if (get_direct_part (self->module, pointer, &part))
        value = umber_build_insert (self->builder, parent, value, part);
      else
        value = umber_build_insert_lane (self->builder, parent, value, step[1]);
      pointer = step[0];
    }
  variable->current = value;
}

static gboolean
is_direct_chain (UmberModule *module,
                 UmberValue   pointer)
{
  guint part;

  while (get_direct_part (module, pointer, &part))
    pointer = umber_value_get_operand (module, pointer, 0);
  return umber_value_get_op (module, pointer) == UMBER_OP_VARIABLE;
}

/* The steps of @pointer again, from @root instead of its variable. */
static UmberValue
rebuild_chain (Promoter  *self,
               UmberValue pointer,
               UmberValue root)
{
  UmberOp op = umber_value_get_op (self->module, pointer);
  const UmberValue *step = get_operands (self->module, pointer);
  UmberValue parent;

  if (op == UMBER_OP_VARIABLE)
    return root;

  parent = rebuild_chain (self, step[0], root);
  return umber_build (self->builder, op, UMBER_NONE, 0, (UmberValue[]) { parent, step[1] }, 2);
}

/* Bypasses a variable that stays in memory, if all that it can hold at @load is known. */
static void
forward_load (Promoter  *self,
              Variable  *variable,
              UmberValue load)
{
  UmberModule *module = self->module;
  UmberValue pointer = umber_value_get_operand (module, load, 0);
  UmberValue whole = UMBER_NONE;

  if (variable->n_writes == 0)
    whole = umber_value_get_operand (module, variable->declaration, 0);
  else if (variable->only_store && is_visible_at (module, variable->only_store, load))
    whole = umber_value_get_operand (module, variable->only_store, 1);
  if (!whole)
    return;

  umber_builder_advance (self->builder, load);
  if (is_direct_chain (module, pointer))
    umber_value_replace (module, load, read_part (self, pointer, whole));
  else if (has_read_only_source (module, whole))
    umber_value_set_operand (module, load, 0,
                             rebuild_chain (self, pointer, build_source (self->builder, whole)));
}

static void
note_only_store (Promoter  *self,
                 Variable  *variable,
                 UmberValue store)
{
  UmberModule *module = self->module;
  UmberValue value = umber_value_get_operand (module, store, 1);

  if (!is_constant (module, value) || umber_value_get_operand (module, variable->declaration, 0))
    {
      variable->only_store = store;
      return;
    }

  /* Whatever is read before the store is undefined, so it may as well be the same. */
  umber_value_set_operand (module, variable->declaration, 0, value);
  umber_value_remove (module, store);
  variable->n_writes = 0;
}

static void
rewrite_copy (Promoter  *self,
              UmberValue copy)
{
  const UmberValue *pointers = get_operands (self->module, copy);
  Variable *target = note_map_get (&self->variables, pointers[0]);
  Variable *source = note_map_get (&self->variables, pointers[1]);
  UmberValue value;

  if (!is_promoted (target) && !is_promoted (source))
    return;

  umber_builder_advance (self->builder, copy);
  value = is_promoted (source) ? read_part (self, pointers[1], source->current)
                               : umber_build_load (self->builder, pointers[1]);
  if (is_promoted (target))
    write_part (self, target, pointers[0], value);
  else
    umber_build_store (self->builder, pointers[0], value);
  umber_value_remove (self->module, copy);
}

static void
rewrite_access (Promoter  *self,
                UmberValue access,
                UmberOp    op)
{
  UmberModule *module = self->module;
  const UmberValue *operands = get_operands (module, access);
  Variable *variable = note_map_get (&self->variables, operands[0]);
  gboolean is_whole;

  if (!variable || variable->escapes)
    return;

  is_whole = operands[0] == variable->declaration;
  if (variable->is_indexed)
    {
      if (op == UMBER_OP_LOAD)
        forward_load (self, variable, access);
      else if (is_whole && variable->n_writes == 1)
        note_only_store (self, variable, access);
      return;
    }

  if (!is_whole)
    umber_builder_advance (self->builder, access);
  if (op == UMBER_OP_LOAD)
    umber_value_replace (module, access, read_part (self, operands[0], variable->current));
  else
    {
      write_part (self, variable, operands[0], operands[1]);
      umber_value_remove (module, access);
    }
}

/* Control flow */

static UmberValue *
save_values (Promoter        *self,
             const Construct *construct)
{
  UmberValue *values = umber_arena_new0 (self->arena, UmberValue, construct->n_changed);

  for (guint i = 0; i < construct->n_changed; i++)
    values[i] = construct->changed[i]->current;
  return values;
}

static void
rewrite_jump (Promoter  *self,
              UmberValue jump,
              UmberOp    op)
{
  Construct *target = note_map_get (&self->constructs,
                                    umber_value_get_operand (self->module, jump, 0));
  Arrivals *arrivals = op == UMBER_OP_EXIT ? &target->exits : &target->continues;

  if (target->n_changed == 0)
    return;

  if (op == UMBER_OP_EXIT || op == UMBER_OP_CONTINUE)
    umber_arena_append (self->arena, arrivals->items, arrivals->length,
                        (Arrival) { jump, save_values (self, target) });
  else
    for (guint i = 0; i < target->n_changed; i++)
      umber_value_append_operand (self->module, jump, target->changed[i]->current);
}

/* The one value from outside @owner that every arrival has for a variable, if there is one. An
 * undefined value may as well be that. */
static UmberValue
get_agreed_value (Promoter       *self,
                  UmberValue      owner,
                  const Arrivals *arrivals,
                  guint           index,
                  UmberValue      undefined)
{
  UmberValue agreed = undefined;

  for (guint i = 0; i < arrivals->length; i++)
    {
      UmberValue value = arrivals->items[i].values[index];

      if (agreed == undefined)
        agreed = value;
      else if (value != agreed && value != undefined)
        return UMBER_NONE;
    }
  return is_visible_at (self->module, agreed, owner) ? agreed : UMBER_NONE;
}

/* Where the arrivals meet: at the start of @continuing, or without that, after @owner. */
static void
merge_arrivals (Promoter       *self,
                UmberValue      owner,
                UmberRegion     continuing,
                const Arrivals *arrivals)
{
  UmberModule *module = self->module;
  const Construct *construct = note_map_get (&self->constructs, owner);

  for (guint i = 0; i < construct->n_changed; i++)
    {
      Variable *variable = construct->changed[i];

      variable->current = get_agreed_value (self, owner, arrivals, i,
                                            umber_constant_undefined (module, variable->type));
      if (variable->current)
        continue;

      variable->current = continuing ? umber_region_add_parameter (module, continuing, variable->type)
                                     : umber_construct_add_result (module, owner, variable->type);
      for (guint j = 0; j < arrivals->length; j++)
        umber_value_append_operand (module, arrivals->items[j].jump, arrivals->items[j].values[i]);
    }
}

static void rewrite_region (Promoter *self, UmberRegion region);

static void
rewrite_construct (Promoter  *self,
                   UmberValue owner,
                   UmberOp    op)
{
  UmberModule *module = self->module;
  Construct *construct = note_map_get (&self->constructs, owner);
  guint n_regions = umber_construct_get_n_regions (module, owner);
  gboolean is_reentered = op == UMBER_OP_LOOP || construct->has_fallthrough;
  guint n_surveyed = construct->n_changed;
  UmberValue *initial;

  construct->n_changed = 0;
  for (guint i = 0; i < n_surveyed; i++)
    if (is_promoted (construct->changed[i]))
      construct->changed[construct->n_changed++] = construct->changed[i];

  initial = save_values (self, construct);
  for (guint i = 0; is_reentered && i < construct->n_changed; i++)
    umber_value_append_operand (module, owner, initial[i]);

  for (guint i = 0; i < n_regions; i++)
    {
      UmberRegion region = umber_construct_get_region (module, owner, i);

      if (op == UMBER_OP_LOOP && i == UMBER_REGION_CONTINUING)
        merge_arrivals (self, owner, region, &construct->continues);
      else
        for (guint j = 0; j < construct->n_changed; j++)
          {
            Variable *variable = construct->changed[j];

            variable->current = is_reentered
                                  ? umber_region_add_parameter (module, region, variable->type)
                                  : initial[j];
          }
      rewrite_region (self, region);
    }

  if (op != UMBER_OP_FUNCTION)
    merge_arrivals (self, owner, UMBER_NONE, &construct->exits);
  else
    for (guint i = 0; i < construct->n_changed; i++)
      construct->changed[i]->current = initial[i];
}

static void
rewrite_region (Promoter   *self,
                UmberRegion region)
{
  UmberModule *module = self->module;

  UMBER_FOREACH_IN (value, module, region)
    {
      UmberOp op = umber_value_get_op (module, value);

      if (op == UMBER_OP_LOAD || op == UMBER_OP_STORE)
        rewrite_access (self, value, op);
      else if (op == UMBER_OP_COPY)
        rewrite_copy (self, value);
      else if (is_jump_op (op))
        rewrite_jump (self, value, op);
      else if (is_construct_op (op))
        rewrite_construct (self, value, op);
      else if (is_promoted (note_map_get (&self->variables, value)))
        umber_value_remove (module, value);
    }
}

void
promote_variables (UmberModule *module,
                   UmberTraits  required)
{
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  Construct *open[UMBER_MAX_NESTING + 1];
  Promoter self = { module, arena, builder, required, note_map_new (arena), note_map_new (arena),
                    .open = open };
  gboolean has_work = FALSE;

  promoter_survey (&self);

  /* No construct that is around a declaration changes that variable, so it needs no other reset. */
  for (guint i = 0; i < self.n_declared; i++)
    {
      Variable *variable = self.declared[i];

      has_work |= !variable->escapes && (!variable->is_indexed || variable->n_writes <= 1);
      if (!is_promoted (variable))
        continue;
      reset_variable (&self, variable);
      if (variable->depth == 0)
        umber_value_remove (module, variable->declaration);
    }

  if (has_work)
    FOREACH_FUNCTION (function, module)
      rewrite_construct (&self, function, UMBER_OP_FUNCTION);
}

static gboolean
run_promote_variables (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);

  if (may_have_own_variables (module))
    promote_variables (module, 0);
  return TRUE;
}

const UmberPassInfo optimize_promote_variables_pass = {
  .name = "promote-variables",
  .run = run_promote_variables,
};
