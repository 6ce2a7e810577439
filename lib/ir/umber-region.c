/* Regions, their owners, and what jumps carry. */

#include "umber-inline-private.h"
#include "umber-region.h"
#include "umber-value.h"

static const UmberValue *
get_list (const UmberList *list,
          guint           *length)
{
  if (length != NULL)
    *length = list->length;
  return list->items;
}

/* Into a new array, since a caller may still be reading the old one. */
static void
prune (UmberModule *module,
       UmberList   *list)
{
  UmberList kept = { 0 };

  for (guint i = 0; i < list->length; i++)
    if (!module->instructions[list->items[i]].removed)
      umber_list_append (module->arena, &kept, list->items[i]);
  *list = kept;
}

guint
umber_construct_get_n_regions (UmberModule *module,
                               UmberValue   construct)
{
  return umber_n_regions_of (module, construct);
}

UmberRegion
umber_construct_get_region (UmberModule *module,
                            UmberValue   construct,
                            guint        index)
{
  return umber_nth_region_of (module, construct, index);
}

const UmberValue *
umber_construct_get_results (UmberModule *module,
                             UmberValue   construct,
                             guint       *n_results)
{
  return get_list (&umber_ownership_of (module, construct)->results, n_results);
}

UmberValue
umber_construct_add_result (UmberModule *module,
                            UmberValue   construct,
                            UmberType    type)
{
  UmberValue result;

  g_return_val_if_fail (umber_op_has (umber_op_of (module, construct), UMBER_PROPERTY_CONSTRUCT),
                        UMBER_NONE);

  result = umber_module_add_value (module, UMBER_OP_RESULT, type, NULL, 0);
  module->instructions[result].construct = construct;
  module->annotations[result].location = module->annotations[construct].location;
  umber_list_append (module->arena, &umber_ownership_of (module, construct)->results, result);
  module->revision++;
  return result;
}

void
umber_construct_prune_results (UmberModule *module,
                               UmberValue   construct)
{
  prune (module, &umber_ownership_of (module, construct)->results);
}

UmberValue
umber_value_get_construct (UmberModule *module,
                           UmberValue   result)
{
  g_return_val_if_fail (umber_op_of (module, result) == UMBER_OP_RESULT, UMBER_NONE);

  return module->instructions[result].construct;
}

UmberRegion
umber_switch_add_case (UmberModule      *module,
                       UmberValue        construct,
                       const UmberValue *labels,
                       guint             n_labels)
{
  UmberRegion region;

  g_return_val_if_fail (umber_op_of (module, construct) == UMBER_OP_SWITCH, UMBER_NONE);

  region = umber_module_add_region (module, construct);
  umber_list_assign (module->arena, &module->regions[region].labels, labels, n_labels);
  return region;
}

const UmberValue *
umber_region_get_labels (UmberModule *module,
                         UmberRegion  region,
                         guint       *n_labels)
{
  return get_list (&module->regions[region].labels, n_labels);
}

UmberValue
umber_region_get_owner (UmberModule *module,
                        UmberRegion  region)
{
  return umber_owner_of (module, region);
}

guint
umber_region_get_index (UmberModule *module,
                        UmberRegion  region)
{
  return module->regions[region].index;
}

UmberRegion
umber_region_get_parent (UmberModule *module,
                         UmberRegion  region)
{
  return module->instructions[module->regions[region].owner].region;
}

gboolean
umber_region_contains (UmberModule *module,
                       UmberRegion  outer,
                       UmberRegion  inner)
{
  while (inner != outer && inner != UMBER_NONE)
    inner = umber_region_get_parent (module, inner);
  return inner == outer;
}

UmberValue
umber_region_get_first (UmberModule *module,
                        UmberRegion  region)
{
  return umber_first_of (module, region);
}

UmberValue
umber_region_get_last (UmberModule *module,
                       UmberRegion  region)
{
  return module->regions[region].last;
}

/* The first instruction in any of @owner's regions from @index on. */
static UmberValue
first_from (UmberModule *module,
            UmberValue   owner,
            guint        index)
{
  const UmberList *regions = &umber_ownership_of (module, owner)->regions;

  for (; index < regions->length; index++)
    if (module->regions[regions->items[index]].first)
      return module->regions[regions->items[index]].first;
  return UMBER_NONE;
}

G_GNUC_NO_INLINE UmberValue
umber_walk_across_regions (UmberModule *module,
                           UmberRegion  region,
                           UmberValue   value)
{
  const UmberInstruction *instruction = &module->instructions[value];
  UmberValue next = UMBER_NONE;

  if (umber_op_owns_regions (instruction->op) && !instruction->removed)
    next = first_from (module, value, 0);

  while (next == UMBER_NONE && value != UMBER_NONE)
    {
      UmberRegion current = module->instructions[value].region;

      next = umber_next_of (module, value);
      if (next != UMBER_NONE || current == region)
        break;

      value = module->regions[current].owner;
      if (!module->instructions[value].removed)
        next = first_from (module, value, module->regions[current].index + 1);
    }
  return next;
}

UmberValue
umber_region_walk (UmberModule *module,
                   UmberRegion  region,
                   UmberValue   value)
{
  return umber_walk_from (module, region, value);
}

const UmberValue *
umber_region_get_parameters (UmberModule *module,
                             UmberRegion  region,
                             guint       *n_parameters)
{
  return get_list (&module->regions[region].parameters, n_parameters);
}

UmberValue
umber_region_add_parameter (UmberModule *module,
                            UmberRegion  region,
                            UmberType    type)
{
  UmberValue parameter = umber_module_add_value (module, UMBER_OP_PARAMETER, type, NULL, 0);
  UmberRegionData *data = &module->regions[region];

  module->instructions[parameter].region = region;
  module->annotations[parameter].location = module->annotations[data->owner].location;
  umber_list_append (module->arena, &data->parameters, parameter);
  module->revision++;
  return parameter;
}

void
umber_region_prune_parameters (UmberModule *module,
                               UmberRegion  region)
{
  prune (module, &module->regions[region].parameters);
}

const UmberValue *
umber_jump_get_receivers (UmberModule *module,
                          UmberValue   jump,
                          guint       *n_receivers)
{
  UmberValue target = umber_operand_of (module, jump, 0);
  guint index;

  switch (umber_op_of (module, jump))
    {
    case UMBER_OP_CONTINUE:
      index = UMBER_REGION_CONTINUING;
      break;
    case UMBER_OP_REPEAT:
      index = UMBER_REGION_BODY;
      break;
    case UMBER_OP_FALLTHROUGH:
      index = module->regions[module->instructions[jump].region].index + 1;
      break;
    default:
      return umber_construct_get_results (module, target, n_receivers);
    }
  return umber_region_get_parameters (module, umber_construct_get_region (module, target, index),
                                      n_receivers);
}
