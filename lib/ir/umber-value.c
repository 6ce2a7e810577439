/* Reading and editing one instruction. */

#include "umber-deref.h"
#include "umber-inline-private.h"
#include "umber-value.h"

UmberOp
umber_value_get_op (UmberModule *module,
                    UmberValue   value)
{
  return umber_op_of (module, value);
}

guint
umber_module_count_at_most (UmberModule *module,
                            UmberOp      op)
{
  return module->n_linked[op % UMBER_N_OP_TALLIES];
}

UmberType
umber_value_get_type (UmberModule *module,
                      UmberValue   value)
{
  return umber_type_of (module, value);
}

const UmberTypeInfo *
umber_value_describe_type (UmberModule *module,
                           UmberValue   value)
{
  return umber_info_of (module, value);
}

static gboolean
is_coherent (UmberModule *module,
             UmberValue   deref)
{
  return umber_value_get_attribute (module, umber_deref_get_root (module, deref),
                                    UMBER_ATTRIBUTE_COHERENT, NULL);
}

UmberEffects
umber_effects_of_load (UmberModule     *module,
                       UmberOp          op,
                       UmberValueFlags  flags,
                       UmberValue       source)
{
  gboolean may_change;

  source = umber_resolve (module, source);
  if (flags & UMBER_FLAG_VOLATILE)
    may_change = TRUE;
  else if (op == UMBER_OP_IMAGE_LOAD)
    may_change = (umber_op_of (module, source) == UMBER_OP_LOAD ||
                  umber_op_of (module, source) == UMBER_OP_RESOURCE_AT_INDEX) &&
                 is_coherent (module, umber_operand_of (module, source, 0));
  else if (umber_deref_is_read_only (module, source))
    return 0;
  else
    may_change = umber_info_of (module, source)->mode == UMBER_MODE_STORAGE &&
                 is_coherent (module, source);

  return UMBER_EFFECT_READS | (may_change ? UMBER_EFFECT_WRITES : 0);
}

UmberEffects
umber_value_get_effects (UmberModule *module,
                         UmberValue   value)
{
  return umber_effects_of_value (module, value);
}

UmberValueFlags
umber_value_get_flags (UmberModule *module,
                       UmberValue   value)
{
  return umber_flags_of (module, value);
}

void
umber_value_set_flags (UmberModule     *module,
                       UmberValue       value,
                       UmberValueFlags  flags)
{
  module->revision += module->instructions[value].flags != flags;
  module->instructions[value].flags = flags;
}

const char *
umber_value_get_name (UmberModule *module,
                      UmberValue   value)
{
  return module->annotations[value].name;
}

void
umber_value_set_name (UmberModule *module,
                      UmberValue   value,
                      const char  *name)
{
  /* Constants are shared by all their uses, so none of those may name one. */
  if (module->instructions[value].region == UMBER_NONE &&
      umber_op_of (module, value) != UMBER_OP_RESULT)
    return;

  module->revision += name != module->annotations[value].name;
  module->annotations[value].name = umber_arena_strdup (module->arena, name);
}

UmberLocation
umber_value_get_location (UmberModule *module,
                          UmberValue   value)
{
  return module->annotations[value].location;
}

void
umber_value_set_location (UmberModule   *module,
                          UmberValue     value,
                          UmberLocation  location)
{
  module->annotations[value].location = location;
}

G_GNUC_NO_INLINE void
umber_resolve_operands (UmberModule *module,
                        UmberValue   value)
{
  umber_operands_of (module, value);
}

const UmberValue *
umber_value_get_operands (UmberModule *module,
                          UmberValue   value,
                          guint       *n_operands)
{
  return umber_list_operands (module, value, n_operands);
}

UmberValue
umber_value_get_operand (UmberModule *module,
                         UmberValue   value,
                         guint        index)
{
  return umber_operand_of (module, value, index);
}

guint32
umber_value_get_immediate (UmberModule *module,
                           UmberValue   value,
                           guint        index)
{
  return umber_immediate_of (module, value, index);
}

void
umber_value_set_operand (UmberModule *module,
                         UmberValue   value,
                         guint        index,
                         UmberValue   operand)
{
  g_return_if_fail (index < module->instructions[value].operands.length);

  module->revision += umber_operand_of (module, value, index) != operand;
  module->instructions[value].operands.items[index] = operand;
}

void
umber_value_set_operands (UmberModule      *module,
                          UmberValue        value,
                          const UmberValue *operands,
                          guint             n_operands)
{
  umber_list_assign (module->arena, &module->instructions[value].operands, operands, n_operands);
  module->revision++;
}

void
umber_value_append_operand (UmberModule *module,
                            UmberValue   value,
                            UmberValue   operand)
{
  umber_list_append (module->arena, &module->instructions[value].operands, operand);
  module->revision++;
}

UmberRegion
umber_value_get_region (UmberModule *module,
                        UmberValue   value)
{
  return umber_region_of (module, value);
}

UmberValue
umber_value_get_next (UmberModule *module,
                      UmberValue   value)
{
  return umber_next_of (module, value);
}

UmberValue
umber_value_get_previous (UmberModule *module,
                          UmberValue   value)
{
  do
    value = module->instructions[value].previous;
  while (module->instructions[value].removed);
  return value;
}

void
umber_value_remove (UmberModule *module,
                    UmberValue   value)
{
  UmberInstruction *all = module->instructions;
  UmberInstruction *instruction = &all[value];
  UmberRegionData *region = &module->regions[instruction->region];

  g_return_if_fail (instruction->region != UMBER_NONE || instruction->op == UMBER_OP_RESULT);

  if (instruction->removed)
    return;

  instruction->removed = TRUE;
  module->revision++;
  if (instruction->op == UMBER_OP_PARAMETER || instruction->op == UMBER_OP_RESULT)
    return;

  module->n_linked[instruction->op % UMBER_N_OP_TALLIES]--;
  *(instruction->previous ? &all[instruction->previous].next : &region->first) = instruction->next;
  *(instruction->next ? &all[instruction->next].previous : &region->last) = instruction->previous;
}

gboolean
umber_value_is_removed (UmberModule *module,
                        UmberValue   value)
{
  return module->instructions[value].removed;
}

void
umber_value_replace (UmberModule *module,
                     UmberValue   value,
                     UmberValue   replacement)
{
  replacement = umber_resolve (module, replacement);
  if (replacement == value)
    return;

  umber_value_remove (module, value);
  if (module->instructions[value].removed)
    module->instructions[value].replacement = replacement;
}

UmberValue
umber_value_resolve (UmberModule *module,
                     UmberValue   value)
{
  return umber_resolve (module, value);
}

void
umber_value_move (UmberModule *module,
                  UmberValue   value,
                  UmberRegion  region,
                  UmberValue   before)
{
  g_return_if_fail (value != before);

  umber_value_remove (module, value);
  umber_module_link (module, value, region, before);
}
