/* Copies instructions through the builder. A value is defined before it is used, so a copy simply
 * overwrites what the last copy of the same region left in the map. */

#include "copier.h"

/* A jump is early unless it ends one of its target's own regions. */
typedef enum
{
  EARLY_SURVEYED = 1 << 0,
  EARLY_EXIT = 1 << 1,
  EARLY_CONTINUE = 1 << 2,
} EarlyJumps;

Copier
copier_new (UmberBuilder *builder,
            UmberArena   *arena)
{
  return (Copier) {
    .module = umber_builder_get_module (builder),
    .builder = builder,
    .arena = arena,
    .copies = { arena },
    .early_jumps = { arena },
    .agreed = { arena },
    .iterations = { arena },
  };
}

UmberValue
copier_get (Copier    *copier,
            UmberValue value)
{
  UmberValue copy = value_map_get (&copier->copies, value);

  return copy ? copy : value;
}

void
copier_bind (Copier           *copier,
             UmberRegion       region,
             const UmberValue *values)
{
  guint n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (copier->module, region, &n_parameters);

  for (guint i = 0; i < n_parameters; i++)
    value_map_set (&copier->copies, parameters[i], values[i]);
}

void
copier_follow_jump (Copier    *copier,
                    UmberValue jump)
{
  const UmberValue *carried = get_carried (copier->module, jump);
  guint n_receivers;
  const UmberValue *receivers = umber_jump_get_receivers (copier->module, jump, &n_receivers);

  for (guint i = 0; i < n_receivers; i++)
    value_map_set (&copier->copies, receivers[i], copier_get (copier, carried[i]));
}

/* Binds @receivers to the results of a finished copy, or to constants where its exits agree. */
static void
bind_to_results (Copier           *copier,
                 const UmberValue *receivers,
                 UmberValue        copy)
{
  guint n_results;
  const UmberValue *results = umber_construct_get_results (copier->module, copy, &n_results);

  for (guint i = 0; i < n_results; i++)
    {
      UmberValue agreed = value_map_get (&copier->agreed, results[i]);

      value_map_set (&copier->copies, receivers[i], agreed ? agreed : results[i]);
    }
}

static EarlyJumps
get_early_jumps (Copier    *copier,
                 UmberValue construct)
{
  UmberModule *module = copier->module;
  guint n_regions = umber_construct_get_n_regions (module, construct);

  if (value_map_get (&copier->early_jumps, construct) & EARLY_SURVEYED)
    return value_map_get (&copier->early_jumps, construct);

  for (guint i = 0; i < n_regions; i++)
    {
      UmberRegion region = umber_construct_get_region (module, construct, i);
      UmberValue last = umber_region_get_last (module, region);
      UmberOp op = umber_value_get_op (module, last);
      UmberValue target;

      UMBER_FOREACH_IN (value, module, region)
        if (umber_construct_get_n_regions (module, value) > 0)
          get_early_jumps (copier, value);

      if (op != UMBER_OP_EXIT && op != UMBER_OP_CONTINUE)
        continue;
      target = umber_value_get_operand (module, last, 0);
      if (target != construct)
        value_map_set (&copier->early_jumps, target,
                       value_map_get (&copier->early_jumps, target)
                         | (op == UMBER_OP_EXIT ? EARLY_EXIT : EARLY_CONTINUE));
    }

  value_map_set (&copier->early_jumps, construct,
                 value_map_get (&copier->early_jumps, construct) | EARLY_SURVEYED);
  return value_map_get (&copier->early_jumps, construct);
}

/* The array lasts until the next call. */
static UmberValue *
map_operands (Copier    *copier,
              UmberValue value,
              guint     *n_operands)
{
  const UmberValue *operands = umber_value_get_operands (copier->module, value, n_operands);

  while (copier->operands.length <= *n_operands)
    value_list_add (&copier->operands, copier->arena, UMBER_NONE);

  for (guint i = 0; i < *n_operands; i++)
    copier->operands.items[i] = copier_get (copier, operands[i]);
  return copier->operands.items;
}

static UmberValue
copy_instruction (Copier    *copier,
                  UmberValue value,
                  UmberOp    op)
{
  UmberModule *module = copier->module;
  guint n_operands;
  const UmberValue *operands = map_operands (copier, value, &n_operands);
  UmberValue copy = umber_build (copier->builder, op, umber_value_get_type (module, value),
                                 umber_value_get_flags (module, value), operands, n_operands);

  value_map_set (&copier->copies, value, copy);
  if (op == UMBER_OP_VARIABLE)
    umber_value_set_name (module, copy, umber_value_get_name (module, value));
  else if (op == UMBER_OP_CALL)
    value_list_add (&copier->calls, copier->arena, copy);
  return copy;
}

static void
note_exit (Copier           *copier,
           UmberValue        target,
           const UmberValue *carried)
{
  guint n_results;
  const UmberValue *results = umber_construct_get_results (copier->module, target, &n_results);

  for (guint i = 0; i < n_results; i++)
    {
      UmberValue agreed = value_map_get (&copier->agreed, results[i]);
      gboolean agrees = agreed ? agreed == carried[i] : is_constant (copier->module, carried[i]);

      value_map_set (&copier->agreed, results[i], agrees ? carried[i] : results[i]);
    }
}

void
copier_copy_terminator (Copier    *copier,
                        UmberValue terminator)
{
  UmberModule *module = copier->module;
  UmberOp op = umber_value_get_op (module, terminator);
  guint n_operands;
  UmberValue *operands = map_operands (copier, terminator, &n_operands);

  if (op == UMBER_OP_CONTINUE)
    {
      UmberValue loop = umber_value_get_operand (module, terminator, 0);
      UmberValue iteration = value_map_get (&copier->iterations, loop);

      if (iteration)
        {
          op = UMBER_OP_EXIT;
          operands[0] = iteration;
        }
    }
  if (op == UMBER_OP_EXIT)
    note_exit (copier, operands[0], operands + 1);

  umber_builder_set_location (copier->builder, umber_value_get_location (module, terminator));
  umber_build (copier->builder, op, UMBER_NONE, 0, operands, n_operands);
}

static void
copy_region (Copier     *copier,
             UmberRegion from,
             UmberRegion to)
{
  umber_builder_enter (copier->builder, to);
  copier_copy_terminator (copier, copier_copy_body (copier, from));
  umber_builder_leave (copier->builder);
}

static void
copy_construct (Copier    *copier,
                UmberValue construct,
                UmberOp    op)
{
  UmberModule *module = copier->module;
  UmberValue copy = copy_instruction (copier, construct, op);
  guint n_regions = umber_construct_get_n_regions (module, construct);
  guint n_results;
  const UmberValue *results = umber_construct_get_results (module, construct, &n_results);

  for (guint i = 0; i < n_results; i++)
    umber_construct_add_result (module, copy, umber_value_get_type (module, results[i]));

  for (guint i = 0; i < n_regions; i++)
    {
      UmberRegion from = umber_construct_get_region (module, construct, i);
      guint n_labels, n_parameters;
      const UmberValue *labels = umber_region_get_labels (module, from, &n_labels);
      const UmberValue *parameters = umber_region_get_parameters (module, from, &n_parameters);
      UmberRegion to = op == UMBER_OP_SWITCH ? umber_switch_add_case (module, copy, labels, n_labels)
                                             : umber_construct_get_region (module, copy, i);

      for (guint j = 0; j < n_parameters; j++)
        value_map_set (&copier->copies, parameters[j],
                       umber_region_add_parameter (module, to,
                                                   umber_value_get_type (module, parameters[j])));
      copy_region (copier, from, to);
    }
  bind_to_results (copier, results, copy);
}

/* Copies only what an if or a switch runs. Returns a terminator if that goes elsewhere. */
static UmberValue
copy_taken_branch (Copier    *copier,
                   UmberValue branch,
                   UmberValue selector)
{
  UmberModule *module = copier->module;
  UmberRegion region = get_taken_region (module, branch, selector);
  UmberValue scope = UMBER_NONE;
  UmberValue end;
  guint n_operands;

  if (get_early_jumps (copier, branch) & EARLY_EXIT)
    {
      scope = build_scope_like (copier->builder, branch);
      value_map_set (&copier->copies, branch, scope);
      umber_builder_enter (copier->builder, get_body (module, scope));
    }

  copier_bind (copier, region, map_operands (copier, branch, &n_operands) + 1);
  while (end = copier_copy_body (copier, region),
         is_jump_to (module, end, UMBER_OP_FALLTHROUGH, branch))
    {
      copier_follow_jump (copier, end);
      region = get_next_case (module, region);
    }

  if (scope)
    {
      copier_copy_terminator (copier, end);
      umber_builder_leave (copier->builder);
      bind_to_results (copier, umber_construct_get_results (module, branch, NULL), scope);
    }
  else if (is_jump_to (module, end, UMBER_OP_EXIT, branch))
    copier_follow_jump (copier, end);
  else
    return end;
  return UMBER_NONE;
}

UmberValue
copier_copy_body (Copier     *copier,
                  UmberRegion region)
{
  UmberModule *module = copier->module;
  UmberValue last = umber_region_get_last (module, region);

  for (UmberValue value = umber_region_get_first (module, region); value != last;
       value = umber_value_get_next (module, value))
    {
      UmberOp op = umber_value_get_op (module, value);
      UmberValue selector = UMBER_NONE;

      copier->n_copied++;
      umber_builder_set_location (copier->builder, umber_value_get_location (module, value));
      if (op == UMBER_OP_IF || op == UMBER_OP_SWITCH)
        selector = copier_get (copier, umber_value_get_operand (module, value, 0));

      if (selector && is_constant (module, selector))
        {
          UmberValue end = copy_taken_branch (copier, value, selector);

          if (end)
            return end;
        }
      else if (is_construct_op (op))
        copy_construct (copier, value, op);
      else
        copy_instruction (copier, value, op);
    }
  return last;
}

UmberValue
copier_copy_iteration (Copier    *copier,
                       UmberValue loop)
{
  UmberModule *module = copier->module;
  UmberRegion continuing = umber_construct_get_region (module, loop, UMBER_REGION_CONTINUING);
  guint n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (module, continuing, &n_parameters);
  UmberValue scope;

  if (!(get_early_jumps (copier, loop) & EARLY_CONTINUE))
    {
      UmberValue end = copier_copy_body (copier, get_body (module, loop));

      if (!is_jump_to (module, end, UMBER_OP_CONTINUE, loop))
        return end;
      copier_follow_jump (copier, end);
      return UMBER_NONE;
    }

  scope = umber_build_scope (copier->builder);
  for (guint i = 0; i < n_parameters; i++)
    umber_construct_add_result (module, scope, umber_value_get_type (module, parameters[i]));
  value_map_set (&copier->iterations, loop, scope);
  copy_region (copier, get_body (module, loop), get_body (module, scope));
  bind_to_results (copier, parameters, scope);
  return UMBER_NONE;
}
