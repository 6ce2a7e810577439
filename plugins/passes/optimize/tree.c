/* Small questions about the tree, and small edits of it, that several passes share. */

#include "tree.h"

gboolean
may_have_own_variables (UmberModule *module)
{
  guint n_others = 0;

  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    n_others += umber_value_get_op (module, value) == UMBER_OP_VARIABLE
                && umber_deref_get_mode (module, value) != UMBER_MODE_PRIVATE;
  return umber_module_count_at_most (module, UMBER_OP_VARIABLE) > n_others;
}

static void
note_used_operands (UmberModule *module,
                    UmberValue   value,
                    UmberValue   user,
                    ValueMap    *users,
                    ValueList   *used)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, value, &n_operands);

  for (guint i = 0; i < n_operands; i++)
    if (umber_value_get_region (module, operands[i]) == umber_module_get_root (module)
        && value_map_get (users, operands[i]) != user)
      {
        value_map_set (users, operands[i], user);
        value_list_add (used, users->arena, operands[i]);
      }
}

ValueList
note_used_globals (UmberModule *module,
                   UmberValue   global,
                   UmberValue   user,
                   ValueMap    *users)
{
  ValueList used = { 0 };

  if (value_map_get (users, global) != user)
    value_list_add (&used, users->arena, global);
  value_map_set (users, global, user);

  for (guint i = 0; i < used.length; i++)
    if (umber_value_get_op (module, used.items[i]) != UMBER_OP_FUNCTION)
      note_used_operands (module, used.items[i], user, users, &used);
    else
      UMBER_FOREACH_BELOW (value, module, get_body (module, used.items[i]))
        note_used_operands (module, value, user, users, &used);
  return used;
}

guint
get_nesting (UmberModule *module,
             UmberValue   instruction)
{
  guint nesting = 0;

  while (instruction = get_owner (module, instruction),
         is_construct_op (umber_value_get_op (module, instruction)))
    nesting++;
  return nesting;
}

UmberRegion
get_taken_region (UmberModule *module,
                  UmberValue   branch,
                  UmberValue   selector)
{
  guint n_cases = umber_construct_get_n_regions (module, branch);
  UmberRegion fallback = UMBER_NONE;

  if (umber_value_get_op (module, branch) == UMBER_OP_IF)
    return umber_construct_get_region (module, branch, umber_constant_get_bits (module, selector)
                                                         ? UMBER_REGION_THEN : UMBER_REGION_ELSE);

  for (guint i = 0; i < n_cases; i++)
    {
      UmberRegion region = umber_construct_get_region (module, branch, i);
      guint n_labels;
      const UmberValue *labels = umber_region_get_labels (module, region, &n_labels);

      for (guint j = 0; j < n_labels; j++)
        if (labels[j] == selector)
          return region;
        else if (labels[j] == UMBER_NONE)
          fallback = region;
    }
  return fallback;
}

UmberRegion
get_next_case (UmberModule *module,
               UmberRegion  region)
{
  return umber_construct_get_region (module, umber_region_get_owner (module, region),
                                     umber_region_get_index (module, region) + 1);
}

gboolean
get_direct_part (UmberModule *module,
                 UmberValue   deref,
                 guint       *part)
{
  UmberOp op = umber_value_get_op (module, deref);
  const UmberValue *operands = get_operands (module, deref);
  const UmberTypeInfo *whole;
  guint64 index;

  if ((op != UMBER_OP_DEREF_MEMBER && op != UMBER_OP_DEREF_ARRAY)
      || !is_constant (module, operands[1]))
    return FALSE;

  index = (guint64) umber_constant_get_int (module, operands[1]);
  *part = (guint) index;
  if (op == UMBER_OP_DEREF_MEMBER)
    return TRUE;

  whole = umber_module_describe (module, umber_deref_get_pointee (module, operands[0]));
  return index < whole->length && !whole->length_value;
}

gboolean
has_read_only_source (UmberModule *module,
                      UmberValue   value)
{
  while (umber_value_get_op (module, value) == UMBER_OP_EXTRACT)
    value = umber_value_get_operand (module, value, 0);

  return umber_value_get_op (module, value) == UMBER_OP_LOAD
         && umber_value_get_effects (module, value) == 0;
}

UmberValue
build_source (UmberBuilder *builder,
              UmberValue    value)
{
  UmberModule *module = umber_builder_get_module (builder);
  UmberValue operand = umber_value_get_operand (module, value, 0);

  if (umber_value_get_op (module, value) == UMBER_OP_LOAD)
    return operand;

  return umber_build_deref_part (builder, build_source (builder, operand),
                                 umber_value_get_immediate (module, value, 1));
}

void
place_before (UmberBuilder *builder,
              UmberValue    instruction)
{
  UmberModule *module = umber_builder_get_module (builder);

  umber_builder_move (builder, umber_value_get_region (module, instruction), instruction);
  umber_builder_set_location (builder, umber_value_get_location (module, instruction));
}

UmberValue
build_rerooted (UmberBuilder *builder,
                UmberValue    deref,
                UmberValue    root)
{
  UmberModule *module = umber_builder_get_module (builder);
  UmberValue step[2] = { umber_value_get_operand (module, deref, 0),
                         umber_value_get_operand (module, deref, 1) };

  if (deref == umber_deref_get_root (module, deref))
    return root;
  step[0] = build_rerooted (builder, step[0], root);
  return umber_build (builder, umber_value_get_op (module, deref), UMBER_NONE, 0, step,
                      step[1] ? 2 : 1);
}

UmberValue
build_variable_like (UmberBuilder *builder,
                     UmberValue    variable,
                     UmberType     type)
{
  UmberModule *module = umber_builder_get_module (builder);
  UmberType pointer = umber_type_cache_get_pointer (umber_module_get_type_cache (module),
                                                    umber_deref_get_mode (module, variable), type);
  UmberAttribute attribute;
  UmberValue twin;
  guint32 number;

  place_before (builder, variable);
  twin = umber_build_variable (builder, pointer, UMBER_NONE);
  umber_value_set_name (module, twin, umber_value_get_name (module, variable));
  for (guint i = 0; umber_value_get_nth_attribute (module, variable, i, &attribute, &number); i++)
    umber_value_set_attribute (module, twin, attribute, number);
  return twin;
}

void
move_instructions (UmberModule *module,
                   UmberRegion  from,
                   UmberRegion  to,
                   UmberValue   before)
{
  UmberValue value;

  while ((value = umber_region_get_first (module, from)))
    umber_value_move (module, value, to, before);
}

void
move_body (UmberModule *module,
           UmberRegion  from,
           UmberRegion  to,
           UmberValue   before)
{
  UmberValue terminator = umber_region_get_last (module, from);
  UmberValue value;

  while ((value = umber_region_get_first (module, from)) != terminator)
    umber_value_move (module, value, to, before);
}

void
replace_parameters (UmberModule      *module,
                    UmberRegion       region,
                    const UmberValue *values)
{
  guint n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (module, region, &n_parameters);

  for (guint i = 0; i < n_parameters; i++)
    umber_value_replace (module, parameters[i], values[i]);
}

void
replace_results (UmberModule      *module,
                 UmberValue        construct,
                 const UmberValue *values)
{
  guint n_results;
  const UmberValue *results = umber_construct_get_results (module, construct, &n_results);

  for (guint i = 0; i < n_results; i++)
    umber_value_replace (module, results[i], values[i]);
}

UmberValue
build_scope_like (UmberBuilder *builder,
                  UmberValue    construct)
{
  UmberModule *module = umber_builder_get_module (builder);
  UmberValue scope = umber_build_scope (builder);
  guint n_results;
  const UmberValue *results = umber_construct_get_results (module, construct, &n_results);

  for (guint i = 0; i < n_results; i++)
    umber_construct_add_result (module, scope, umber_value_get_type (module, results[i]));
  return scope;
}

void
replace_construct (UmberModule *module,
                   UmberValue   construct,
                   UmberValue   scope)
{
  replace_results (module, construct, umber_construct_get_results (module, scope, NULL));
  umber_value_replace (module, construct, scope);
}
