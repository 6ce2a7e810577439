/* The last means of `legalize`, for elements of one array of resources that are picked as the shader
 * runs. A variable's table of them becomes a row of choices, and a loop that carries one of them
 * carries its index instead. */

#include "legalize.h"

/* Each access to a table costs so many choices at most. */
#define MAX_TABLE_SIZE 256

typedef struct
{
  UmberModule *module;
  UmberArena *arena;
  UmberBuilder *builder;
  NoteMap jumps;
  ValueMap indices; /* by receiver of an element: the receiver of its index */
} Indexer;

/* The same chain as @value, with @index at its @step. */
static UmberValue
build_with_index (Indexer    *self,
                  UmberValue  value,
                  UmberValue  step,
                  UmberValue  index)
{
  UmberModule *module = self->module;
  UmberOp op = umber_value_get_op (module, value);
  UmberValue operands[3];

  for (guint i = 0; i < G_N_ELEMENTS (operands); i++)
    operands[i] = umber_value_get_operand (module, value, i);
  if (value == step)
    return umber_build_deref_array (self->builder, operands[0], index);

  operands[0] = build_with_index (self, operands[0], step, index);
  return umber_build (self->builder, op, umber_value_get_type (module, value), 0, operands,
                      umber_op_describe (op)->n_operands);
}

/* Tables */

/* A step of @deref that has a computed index into a variable's array, or UMBER_NONE. */
static UmberValue
find_table_step (UmberModule *module,
                 UmberValue   deref)
{
  UmberValue root = umber_deref_get_root (module, deref);
  UmberType table = umber_deref_get_pointee (module, root);

  if (umber_value_get_op (module, root) != UMBER_OP_VARIABLE
      || umber_deref_get_mode (module, root) > UMBER_MODE_PRIVATE || !needs_resolving (module, table)
      || umber_module_describe (module, table)->components > MAX_TABLE_SIZE)
    return UMBER_NONE;

  for (; deref != root; deref = get_operands (module, deref)[0])
    if (umber_value_get_op (module, deref) == UMBER_OP_DEREF_ARRAY
        && !is_constant (module, get_operands (module, deref)[1])
        && needs_resolving (module, umber_deref_get_pointee (module, deref)))
      return deref;
  return UMBER_NONE;
}

static void
spread_access (Indexer    *self,
               UmberValue  access)
{
  UmberModule *module = self->module;
  UmberBuilder *b = self->builder;
  UmberValue deref = get_operands (module, access)[0], step = find_table_step (module, deref);
  gboolean is_load = umber_value_get_op (module, access) == UMBER_OP_LOAD;
  UmberValue index, chosen = UMBER_NONE;
  UmberType array;

  if (step == UMBER_NONE)
    return;

  place_before (b, access);
  index = umber_build_convert (b, get_operands (module, step)[1], UMBER_BASE_U32);
  array = umber_deref_get_pointee (module, get_operands (module, step)[0]);
  for (guint i = 0; i < umber_module_describe (module, array)->length; i++)
    {
      UmberValue number = umber_constant_u32 (module, i);
      UmberValue place = build_with_index (self, deref, step, number);
      UmberValue is_it = umber_build_ieq (b, index, number), held = umber_build_load (b, place);

      if (is_load)
        chosen = i > 0 ? umber_build_select (b, is_it, held, chosen) : held;
      else
        umber_build_store (b, place,
                           umber_build_select (b, is_it, get_operands (module, access)[1], held));
    }

  if (is_load)
    umber_value_replace (module, access, chosen);
  else
    umber_value_remove (module, access);
}

/* Loops, and the cases of a switch that fall through */

/* The step by which @value picks its element, or UMBER_NONE. */
static UmberValue
find_element_step (UmberModule *module,
                   UmberValue   value)
{
  UmberRegion home;

  if (umber_value_get_op (module, value) == UMBER_OP_LOAD)
    value = get_operands (module, value)[0];
  if (umber_value_get_op (module, value) == UMBER_OP_DEREF_CAST)
    value = get_operands (module, value)[0];
  if (umber_value_get_op (module, value) != UMBER_OP_DEREF_ARRAY
      || umber_deref_get_mode (module, value) <= UMBER_MODE_PRIVATE)
    return UMBER_NONE;

  /* Only a global is sure to be known wherever the index is. */
  home = umber_value_get_region (module, get_operands (module, value)[0]);
  return home == umber_module_get_root (module) ? value : UMBER_NONE;
}

/* Who gives values to a result, or to a parameter. The cases of a switch have the same senders. */
typedef struct
{
  UmberValue construct; /* or UMBER_NONE, for any other value */
  ValueList jumps;
  gboolean has_initial;
  guint position;
  guint first_initial;
} Senders;

static Senders
find_senders (Indexer    *self,
              UmberValue  receiver)
{
  UmberModule *module = self->module;
  UmberOp op = umber_value_get_op (module, receiver);
  Senders senders = { UMBER_NONE };

  if (op == UMBER_OP_RESULT)
    {
      senders.construct = umber_value_get_construct (module, receiver);
      senders.jumps = jumps_get (&self->jumps, senders.construct)->exits;
    }
  else if (op == UMBER_OP_PARAMETER
           && is_construct_op (umber_value_get_op (module, get_owner (module, receiver))))
    {
      UmberRegion region = umber_value_get_region (module, receiver);
      const Jumps *jumps = jumps_get (&self->jumps, senders.construct = get_owner (module, receiver));

      senders.has_initial = umber_value_get_op (module, senders.construct) == UMBER_OP_SWITCH
                            || region == get_body (module, senders.construct);
      senders.first_initial = get_first_initial (module, senders.construct);
      senders.jumps = senders.has_initial ? jumps->entries : jumps->continues;
    }
  else
    return senders;

  senders.position = get_receiver_position (module, receiver);
  return senders;
}

/* One of the values that reach @parameter, if they are all elements of one array. */
static UmberValue
find_model (Indexer    *self,
            UmberValue  parameter)
{
  UmberModule *module = self->module;
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  UmberValue model = UMBER_NONE, array = UMBER_NONE;
  ValueList pending = { 0 };

  value_list_add (&pending, self->arena, parameter);
  while (pending.length > 0)
    {
      UmberValue value = pending.items[--pending.length], step;
      Senders senders;

      if (is_undefined (module, value) || !g_hash_table_add (seen, GUINT_TO_POINTER (value)))
        continue;

      senders = find_senders (self, value);
      if (senders.has_initial)
        value_list_add (&pending, self->arena,
                        umber_value_get_operand (module, senders.construct,
                                                 senders.first_initial + senders.position));
      for (guint i = 0; i < senders.jumps.length; i++)
        value_list_add (&pending, self->arena,
                        umber_value_get_operand (module, senders.jumps.items[i],
                                                 senders.position + 1));
      if (senders.construct)
        continue;

      step = find_element_step (module, value);
      if (step == UMBER_NONE || (array && get_operands (module, step)[0] != array))
        return UMBER_NONE;
      array = get_operands (module, step)[0];
      model = value;
    }
  return model;
}

/* In the region of @element, or in every case of a switch. */
static void
add_parameters (Indexer       *self,
                UmberValue     element,
                const Senders *senders)
{
  UmberModule *module = self->module;

  for (guint i = 0; i < umber_construct_get_n_regions (module, senders->construct); i++)
    {
      UmberRegion region = umber_construct_get_region (module, senders->construct, i);
      UmberValue sibling;

      if (umber_value_get_op (module, senders->construct) != UMBER_OP_SWITCH
          && region != umber_value_get_region (module, element))
        continue;

      sibling = umber_region_get_parameters (module, region, NULL)[senders->position];
      value_map_set (&self->indices, sibling, umber_region_add_parameter (module, region, UMBER_U32));
    }
}

/* The index that goes with @element. A new receiver is added to @pending, to be given its values. */
static UmberValue
get_index (Indexer    *self,
           UmberValue  element,
           ValueList  *pending)
{
  UmberModule *module = self->module;
  UmberValue index = value_map_get (&self->indices, element), zero = umber_constant_u32 (module, 0);
  Senders senders;

  if (index || is_undefined (module, element))
    return index ? index : zero;

  senders = find_senders (self, element);
  if (!senders.construct)
    {
      place_before (self->builder, element);
      index = get_operands (module, find_element_step (module, element))[1];
      return umber_build_convert (self->builder, index, UMBER_BASE_U32);
    }

  if (umber_value_get_op (module, element) == UMBER_OP_RESULT)
    value_map_set (&self->indices, element,
                   umber_construct_add_result (module, senders.construct, UMBER_U32));
  else
    add_parameters (self, element, &senders);
  if (senders.has_initial)
    umber_value_append_operand (module, senders.construct, zero);
  for (guint i = 0; i < senders.jumps.length; i++)
    umber_value_append_operand (module, senders.jumps.items[i], zero);

  value_list_add (pending, self->arena, element);
  return value_map_get (&self->indices, element);
}

/* Sets one operand of @sender to the index that goes with another. */
static void
send_index (Indexer    *self,
            UmberValue  sender,
            guint       from,
            guint       to,
            ValueList  *pending)
{
  UmberValue element = umber_value_get_operand (self->module, sender, from);
  UmberValue index = get_index (self, element, pending);

  umber_value_set_operand (self->module, sender, to, index);
}

static UmberValue
carry_index (Indexer    *self,
             UmberValue  parameter)
{
  ValueList pending = { 0 };
  UmberValue index = get_index (self, parameter, &pending);

  while (pending.length > 0)
    {
      UmberValue receiver = pending.items[--pending.length];
      Senders from = find_senders (self, receiver);
      guint to = find_senders (self, value_map_get (&self->indices, receiver)).position;

      if (from.has_initial)
        send_index (self, from.construct, from.first_initial + from.position,
                    from.first_initial + to, &pending);
      for (guint i = 0; i < from.jumps.length; i++)
        send_index (self, from.jumps.items[i], from.position + 1, to + 1, &pending);
    }
  return index;
}

static void
index_parameter (Indexer    *self,
                 UmberValue  parameter,
                 UmberValue  model)
{
  UmberModule *module = self->module;
  UmberRegion region = umber_value_get_region (module, parameter);
  UmberValue index = carry_index (self, parameter);

  /* Nothing says that all lanes come the same way. */
  place_before (self->builder, umber_region_get_first (module, region));
  index = umber_build_non_uniform (self->builder, index);
  umber_value_replace (module, parameter,
                       build_with_index (self, model, find_element_step (module, model), index));
}

static void
index_parameters (Indexer    *self,
                  UmberValue  construct)
{
  UmberModule *module = self->module;

  for (guint i = 0; i < umber_construct_get_n_regions (module, construct); i++)
    {
      UmberRegion region = umber_construct_get_region (module, construct, i);
      guint n_parameters;

      umber_region_get_parameters (module, region, &n_parameters);
      for (guint k = 0; k < n_parameters; k++)
        {
          UmberValue parameter = umber_region_get_parameters (module, region, NULL)[k], model;

          if (needs_resolving (module, umber_value_get_type (module, parameter))
              && (model = find_model (self, parameter)))
            index_parameter (self, parameter, model);
        }
    }
  jumps_prune_receivers (&self->jumps, module, construct);
}

void
choose_by_index (UmberModule *module)
{
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  Indexer self = { module, arena, builder, note_map_new (arena), { arena } };
  UmberRegion root = umber_module_get_root (module);
  ValueList accesses = { 0 }, carriers = { 0 };

  UMBER_FOREACH_BELOW (value, module, root)
    {
      UmberOp op = umber_value_get_op (module, value);

      if (is_jump_op (op))
        jumps_add (&self.jumps, module, value);
      else if (op == UMBER_OP_LOAD || op == UMBER_OP_STORE)
        value_list_add (&accesses, arena, value);
      else if (op == UMBER_OP_LOOP || op == UMBER_OP_SWITCH)
        value_list_add (&carriers, arena, value);
    }

  for (guint i = 0; i < accesses.length; i++)
    spread_access (&self, accesses.items[i]);
  for (guint i = 0; i < carriers.length; i++)
    index_parameters (&self, carriers.items[i]);
}
