/* The bodies of the accessors that a compile calls most. Each is shorter than a call to it. */

#pragma once

#include "umber-module-private.h"

/* The rare ways, which are kept out of line. */
void umber_resolve_operands (UmberModule *module, UmberValue value);
UmberValue umber_walk_across_regions (UmberModule *module, UmberRegion region, UmberValue value);

/* What owns nothing shares entry 0, which is empty. */
static inline UmberOwnership *
umber_ownership_of (UmberModule *module,
                    UmberValue   value)
{
  const UmberInstruction *instruction = &module->instructions[value];

  return &module->ownerships[umber_op_owns_regions (instruction->op) ? instruction->ownership : 0];
}

static inline UmberValueFlags
umber_flags_of (UmberModule *module,
                UmberValue   value)
{
  return module->instructions[value].flags;
}

static inline UmberEffects
umber_effects_of_value (UmberModule *module,
                        UmberValue   value)
{
  const UmberInstruction *instruction = &module->instructions[value];

  return umber_effects_of (module, instruction->op, instruction->flags, instruction->operands.items,
                           instruction->operands.length);
}

static inline const UmberValue *
umber_list_operands (UmberModule *module,
                     UmberValue   value,
                     guint       *n_operands)
{
  const UmberInstruction *instructions = module->instructions;
  UmberList operands = instructions[value].operands;

  if (n_operands != NULL)
    *n_operands = operands.length;
  for (guint i = 0; i < operands.length; i++)
    if (G_UNLIKELY (instructions[operands.items[i]].replacement != UMBER_NONE))
      {
        umber_resolve_operands (module, value);
        break;
      }
  return operands.items;
}

static inline guint32
umber_immediate_of (UmberModule *module,
                    UmberValue   value,
                    guint        index)
{
  return (guint32) module->instructions[umber_operand_of (module, value, index)].bits;
}

static inline UmberRegion
umber_region_of (UmberModule *module,
                 UmberValue   value)
{
  const UmberInstruction *instruction = &module->instructions[value];

  if (instruction->op == UMBER_OP_RESULT)
    return module->instructions[instruction->construct].region;
  return instruction->region;
}

static inline UmberValue
umber_next_of (UmberModule *module,
               UmberValue   value)
{
  do
    value = module->instructions[value].next;
  while (module->instructions[value].removed);
  return value;
}

static inline guint
umber_n_regions_of (UmberModule *module,
                    UmberValue   construct)
{
  return umber_ownership_of (module, construct)->regions.length;
}

static inline UmberRegion
umber_nth_region_of (UmberModule *module,
                     UmberValue   construct,
                     guint        index)
{
  const UmberList *regions = &umber_ownership_of (module, construct)->regions;

  return index < regions->length ? regions->items[index] : UMBER_NONE;
}

static inline UmberValue
umber_owner_of (UmberModule *module,
                UmberRegion  region)
{
  return module->regions[region].owner;
}

static inline UmberValue
umber_first_of (UmberModule *module,
                UmberRegion  region)
{
  return module->regions[region].first;
}

static inline UmberValue
umber_walk_from (UmberModule *module,
                 UmberRegion  region,
                 UmberValue   value)
{
  const UmberInstruction *instruction = &module->instructions[value];

  if (G_LIKELY (instruction->next != UMBER_NONE && !umber_op_owns_regions (instruction->op) &&
                !module->instructions[instruction->next].removed))
    return instruction->next;
  return umber_walk_across_regions (module, region, value);
}

static inline UmberMode
umber_mode_of (UmberModule *module,
               UmberValue   deref)
{
  return umber_info_of (module, deref)->mode;
}

static inline UmberType
umber_pointee_of (UmberModule *module,
                  UmberValue   deref)
{
  return umber_info_of (module, deref)->element;
}

static inline const UmberTypeInfo *
umber_info_of_type (UmberModule *module,
                    UmberType    type)
{
  return umber_type_info (module->types, type);
}

static inline UmberRegion
umber_root_of (UmberModule *module)
{
  return UMBER_ROOT_REGION;
}
