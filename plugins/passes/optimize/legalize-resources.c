/* Rewrites that take resources out of the values which carry them. A choice between composites
 * becomes one for each part, and a choice between elements of one array a choice of index. */

#include "legalize.h"
#include "passes.h"
#include "simplify.h"

gboolean
needs_resolving (UmberModule *module,
                 UmberType    type)
{
  const UmberTypeInfo *info = umber_module_describe (module, type);

  if (!(info->traits & UMBER_TRAIT_HOLDS_RESOURCE) || info->kind == UMBER_KIND_RAY_QUERY)
    return FALSE;

  if (info->kind == UMBER_KIND_ARRAY)
    return needs_resolving (module, info->element);
  if (info->kind != UMBER_KIND_STRUCT)
    return info->kind != UMBER_KIND_POINTER || info->mode != UMBER_MODE_DEVICE_ADDRESS;

  for (guint i = 0; i < info->length; i++)
    if (needs_resolving (module, info->members[i].type))
      return TRUE;
  return FALSE;
}

/* The values that a construct's exits have for one thing, each visible at its exit. */
typedef struct
{
  Folder *folder;
  UmberValue construct;
  UmberValue following; /* what came after it at first */
  const ValueList *exits;
} Choice;

/* One of @values that is defined, or UMBER_NONE. */
static UmberValue
find_model (const Choice     *choice,
            const UmberValue *values)
{
  for (guint i = 0; i < choice->exits->length; i++)
    if (!is_undefined (choice->folder->module, values[i]))
      return values[i];
  return UMBER_NONE;
}

/* An operand of each of @values. That of an undefined value is undefined. */
static UmberValue *
collect_operands (const Choice     *choice,
                  const UmberValue *values,
                  guint             index)
{
  UmberModule *module = choice->folder->module;
  UmberValue model = umber_value_get_operand (module, find_model (choice, values), index);
  UmberValue *operands = umber_arena_new0 (choice->folder->arena, UmberValue, choice->exits->length);

  for (guint i = 0; i < choice->exits->length; i++)
    operands[i] = is_undefined (module, values[i])
                    ? umber_constant_undefined (module, umber_value_get_type (module, model))
                    : umber_value_get_operand (module, values[i], index);
  return operands;
}

/* The value from outside the construct that all the defined ones are, or UMBER_NONE. */
static UmberValue
find_common (const Choice     *choice,
             const UmberValue *values)
{
  UmberModule *module = choice->folder->module;
  UmberValue model = find_model (choice, values);

  for (guint i = 0; i < choice->exits->length; i++)
    if (values[i] != model && !is_undefined (module, values[i]))
      return UMBER_NONE;
  return is_visible_at (module, model, choice->construct) ? model : UMBER_NONE;
}

static gboolean
is_pointer_cast (UmberModule *module,
                 UmberValue   value)
{
  return umber_value_get_op (module, value) == UMBER_OP_DEREF_CAST
         && umber_value_describe_type (module, get_operands (module, value)[0])->kind
            == UMBER_KIND_POINTER;
}

/* Whether @values are the same chain of derefs and loads, but for their indices. */
static gboolean
differ_only_in_indices (const Choice     *choice,
                        const UmberValue *values)
{
  UmberModule *module = choice->folder->module;
  UmberValue model = find_model (choice, values);
  UmberOp op = umber_value_get_op (module, model);

  if (find_common (choice, values))
    return TRUE;

  for (guint i = 0; i < choice->exits->length; i++)
    if (!is_undefined (module, values[i])
        && (umber_value_get_op (module, values[i]) != op
            || umber_value_get_effects (module, values[i])
            || umber_value_get_type (module, values[i]) != umber_value_get_type (module, model)))
      return FALSE;

  return (op == UMBER_OP_LOAD || op == UMBER_OP_DEREF_ARRAY || is_pointer_cast (module, model)
          || (op == UMBER_OP_DEREF_MEMBER
              && find_common (choice, collect_operands (choice, values, 1))))
         && differ_only_in_indices (choice, collect_operands (choice, values, 0));
}

static UmberValue
add_result (const Choice     *choice,
            const UmberValue *values)
{
  UmberModule *module = choice->folder->module;

  for (guint i = 0; i < choice->exits->length; i++)
    umber_value_append_operand (module, choice->exits->items[i], values[i]);
  return umber_construct_add_result (module, choice->construct,
                                     umber_value_get_type (module, values[0]));
}

static UmberBuilder *
place_after (const Choice *choice)
{
  UmberModule *module = choice->folder->module;

  place_before (choice->folder->builder, choice->following);
  umber_builder_set_location (choice->folder->builder,
                              umber_value_get_location (module, choice->construct));
  return choice->folder->builder;
}

static UmberValue
choose_index (const Choice *choice,
              UmberValue   *indices,
              UmberValue    model)
{
  UmberModule *module = choice->folder->module;
  UmberBuilder *builder = choice->folder->builder;
  UmberValue chosen = find_common (choice, indices);

  if (chosen)
    return chosen;

  for (guint i = 0; i < choice->exits->length; i++)
    {
      place_before (builder, choice->exits->items[i]);
      indices[i] = is_undefined (module, indices[i])
                     ? umber_constant_u32 (module, 0)
                     : umber_build_convert (builder, indices[i], UMBER_BASE_U32);
    }

  /* Nothing says that all lanes take the same exit. */
  chosen = add_result (choice, indices);
  if (umber_deref_get_mode (module, model) == UMBER_MODE_RESOURCE || points_to_block (module, model))
    return umber_build_non_uniform (place_after (choice), chosen);
  return chosen;
}

static UmberValue build_choice (const Choice *choice, const UmberValue *values);

static UmberValue
choose_members (const Choice     *choice,
                const UmberValue *values,
                UmberType         type)
{
  Folder *folder = choice->folder;
  guint n_members = umber_module_describe (folder->module, type)->length;
  UmberValue *chosen = umber_arena_new0 (folder->arena, UmberValue, n_members);
  UmberValue *members = umber_arena_new0 (folder->arena, UmberValue, choice->exits->length);

  for (guint i = 0; i < n_members; i++)
    {
      for (guint j = 0; j < choice->exits->length; j++)
        {
          place_before (folder->builder, choice->exits->items[j]);
          members[j] = umber_build_extract (folder->builder, values[j], i);
        }
      chosen[i] = build_choice (choice, members);
    }
  return umber_build_construct (place_after (choice), type, chosen, n_members);
}

/* Builds, after the construct, what gives the one of @values whose exit was taken. */
static UmberValue
build_choice (const Choice     *choice,
              const UmberValue *values)
{
  UmberModule *module = choice->folder->module;
  UmberType type = umber_value_get_type (module, values[0]);
  UmberValue model = find_model (choice, values);
  UmberOp op = umber_value_get_op (module, model);
  UmberValue step[3] = { UMBER_NONE, umber_value_get_operand (module, model, 1),
                         umber_value_get_operand (module, model, 2) };

  if (!model)
    return values[0];
  if (find_common (choice, values))
    return model;

  if (umber_module_describe (module, type)->kind == UMBER_KIND_STRUCT
      && needs_resolving (module, type)
      && umber_module_get_value_bound (module) <= MAX_VALUES_FOR_SPLITTING)
    return choose_members (choice, values, type);
  if (!needs_resolving (module, type) || !differ_only_in_indices (choice, values))
    return add_result (choice, values);

  step[0] = build_choice (choice, collect_operands (choice, values, 0));
  if (op == UMBER_OP_DEREF_ARRAY)
    step[1] = choose_index (choice, collect_operands (choice, values, 1), model);
  return umber_build (place_after (choice), op, type, 0, step, umber_op_describe (op)->n_operands);
}

/* Whether two chains of derefs and loads are sure to give the same resource. */
static gboolean
is_same_resource (UmberModule *module,
                  UmberValue   a,
                  UmberValue   b)
{
  while (a != b)
    {
      UmberOp op = umber_value_get_op (module, a);

      if ((op != UMBER_OP_LOAD && op != UMBER_OP_DEREF_MEMBER && op != UMBER_OP_DEREF_ARRAY
           && !is_pointer_cast (module, a))
          || op != umber_value_get_op (module, b) || umber_value_get_effects (module, a)
          || umber_value_get_operand (module, a, 1) != umber_value_get_operand (module, b, 1))
        return FALSE;
      a = umber_value_get_operand (module, a, 0);
      b = umber_value_get_operand (module, b, 0);
    }
  return TRUE;
}

/* Adds to @sources all that may be given to a result, or to a parameter of a loop. */
static void
add_sources (Folder     *folder,
             UmberValue  receiver,
             UmberValue  construct,
             ValueList  *sources)
{
  UmberModule *module = folder->module;
  const Jumps *jumps = jumps_get (&folder->jumps, construct);
  UmberRegion region = umber_value_get_region (module, receiver);
  const ValueList *senders = &jumps->exits;
  guint index = get_receiver_position (module, receiver);

  if (umber_value_get_op (module, receiver) == UMBER_OP_PARAMETER)
    senders = region == get_body (module, construct) ? &jumps->entries : &jumps->continues;

  if (senders == &jumps->entries)
    value_list_add (sources, folder->arena, umber_value_get_operand (module, construct, index));
  for (guint i = 0; i < senders->length; i++)
    value_list_add (sources, folder->arena,
                    umber_value_get_operand (module, senders->items[i], index + 1));
}

/* Whether all that reaches a parameter of @loop, by whatever way, is the same as @initial. */
static gboolean
stays_the_same (Folder     *folder,
                UmberValue  loop,
                UmberValue  parameter,
                UmberValue  initial)
{
  UmberModule *module = folder->module;
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  ValueList pending = { 0 };

  value_list_add (&pending, folder->arena, parameter);
  while (pending.length > 0)
    {
      UmberValue value = pending.items[--pending.length];
      UmberOp op = umber_value_get_op (module, value);

      if (!g_hash_table_add (seen, GUINT_TO_POINTER (value)) || op == UMBER_OP_UNDEFINED
          || is_same_resource (module, value, initial))
        continue;
      if (is_visible_at (module, value, loop))
        return FALSE;

      if (op == UMBER_OP_RESULT)
        add_sources (folder, value, umber_value_get_construct (module, value), &pending);
      else if (op == UMBER_OP_PARAMETER
               && umber_value_get_op (module, get_owner (module, value)) == UMBER_OP_LOOP)
        add_sources (folder, value, get_owner (module, value), &pending);
      else
        return FALSE;
    }
  return TRUE;
}

static void
resolve_parameters (Folder     *folder,
                    UmberValue  loop)
{
  UmberModule *module = folder->module;
  guint n_parameters;
  const UmberValue *parameters = umber_region_get_parameters (module, get_body (module, loop),
                                                              &n_parameters);

  for (guint i = 0; i < n_parameters; i++)
    {
      UmberValue initial = umber_value_get_operand (module, loop, i);

      if (needs_resolving (module, umber_value_get_type (module, initial))
          && stays_the_same (folder, loop, parameters[i], initial))
        umber_value_replace (module, parameters[i], initial);
    }
  jumps_prune_receivers (&folder->jumps, module, loop);
}

static void
resolve_receivers (Folder     *folder,
                   UmberValue  construct)
{
  UmberModule *module = folder->module;
  Choice choice = { folder, construct, umber_value_get_next (module, construct),
                    &jumps_get (&folder->jumps, construct)->exits };
  guint n_results;
  const UmberValue *results;

  if (umber_value_get_op (module, construct) == UMBER_OP_LOOP)
    resolve_parameters (folder, construct);
  simplify_receivers (folder, construct);

  results = umber_construct_get_results (module, construct, &n_results);
  for (guint i = 0; i < n_results; i++)
    {
      UmberType type = umber_value_get_type (module, results[i]);
      UmberValue *values;

      if (!needs_resolving (module, type))
        continue;

      values = umber_arena_new0 (folder->arena, UmberValue, choice.exits->length);
      for (guint j = 0; j < choice.exits->length; j++)
        values[j] = umber_value_get_operand (module, choice.exits->items[j], i + 1);

      if (umber_module_describe (module, type)->kind == UMBER_KIND_STRUCT
          || differ_only_in_indices (&choice, values))
        umber_value_replace (module, results[i], build_choice (&choice, values));
    }
  jumps_prune_receivers (&folder->jumps, module, construct);
}

/* A select becomes an if, so that one rewrite serves both. */
static UmberValue
build_branch (Folder     *folder,
              UmberValue  select)
{
  UmberModule *module = folder->module;
  const UmberValue *operands = get_operands (module, select);
  UmberValue branch;

  place_before (folder->builder, select);
  branch = umber_build_if (folder->builder, operands[0]);
  for (guint i = 0; i < 2; i++)
    {
      umber_builder_enter (folder->builder, umber_construct_get_region (module, branch, i));
      umber_build_exit (folder->builder, branch, &operands[1 + i], 1);
    }
  return umber_construct_add_result (module, branch, umber_value_get_type (module, select));
}

/* A copy of resources becomes a load and a store, which promotion can see through. */
static UmberValue
build_load_and_store (Folder     *folder,
                      UmberValue  copy)
{
  UmberModule *module = folder->module;
  const UmberValue *pointers = get_operands (module, copy);

  if (!needs_resolving (module, umber_deref_get_pointee (module, pointers[0])))
    return UMBER_NONE;
  for (UmberValue step = pointers[0]; step != umber_deref_get_root (module, step);
       step = umber_value_get_operand (module, step, 0))
    if (umber_value_get_op (module, step) == UMBER_OP_DEREF_WILDCARD)
      return UMBER_NONE;

  place_before (folder->builder, copy);
  return umber_build_store (folder->builder, pointers[0],
                            umber_build_load (folder->builder, pointers[1]));
}

/* An array that is put together from the loaded elements of another is a load of that. */
static UmberValue
build_whole_load (Folder     *folder,
                  UmberValue  construct)
{
  UmberModule *module = folder->module;
  UmberValue whole = UMBER_NONE;
  guint n_parts, index;
  const UmberValue *parts = umber_value_get_operands (module, construct, &n_parts);

  for (guint i = 0; i < n_parts; i++)
    {
      UmberValue deref = umber_value_get_operand (module, parts[i], 0);

      if (umber_value_get_op (module, parts[i]) != UMBER_OP_LOAD
          || !has_read_only_source (module, parts[i]) || !get_direct_part (module, deref, &index)
          || index != i || (i > 0 && umber_value_get_operand (module, deref, 0) != whole))
        return UMBER_NONE;
      whole = umber_value_get_operand (module, deref, 0);
    }
  if (!whole || umber_deref_get_pointee (module, whole) != umber_value_get_type (module, construct))
    return UMBER_NONE;

  place_before (folder->builder, construct);
  return umber_build_load (folder->builder, whole);
}

static UmberValue
resolve_value (Folder     *folder,
               UmberValue  value,
               UmberOp     op)
{
  UmberModule *module = folder->module;

  if (op == UMBER_OP_COPY)
    return build_load_and_store (folder, value);
  if (op == UMBER_OP_CONSTRUCT && needs_resolving (module, umber_value_get_type (module, value)))
    return build_whole_load (folder, value);
  if (op == UMBER_OP_SELECT && needs_resolving (module, umber_value_get_type (module, value))
      && get_nesting (module, value) < UMBER_MAX_NESTING)
    return build_branch (folder, value);
  if (op == UMBER_OP_EXTRACT
      && needs_resolving (module, umber_value_get_type (module,
                                                        umber_value_get_operand (module, value, 0))))
    return simplify_composite (folder, value, op);
  return UMBER_NONE;
}

const FoldRules resource_rules = { resolve_value, resolve_receivers };
