/* Gives every resource its set and binding, used or not, as DXC does: first those that have a
 * vk::binding or a register, and then the rest, each at the first number that is free. */

#include "lowerer.h"

/* A shift for the set itself wins over one for all sets. */
static guint32
find_shift (const HlslOptions *options,
            char               register_class,
            guint32            set)
{
  guint32 found = 0, shift;
  gboolean is_exact = FALSE;
  gint64 space;
  char shifted;

  for (char **each = options->binding_shifts; each != NULL && *each != NULL; each++)
    if (hlsl_parse_binding_shift (*each, &shifted, &shift, &space) && shifted == register_class &&
        (space == set || (space < 0 && !is_exact)))
      {
        found = shift;
        is_exact = space == set;
      }
  return found;
}

static guint32
find_set (const HlslOptions  *options,
          const HlslVariable *owner)
{
  const HlslAttribute *binding = hlsl_find_attribute (owner->attributes, HLSL_ATTRIBUTE_BINDING);

  if (binding != NULL)
    return binding->n_numbers == 2 ? binding->numbers[1] : options->default_set;
  return owner->annotations->has_space ? owner->annotations->space : options->default_set;
}

typedef struct
{
  guint32 set;
  guint32 binding;
} Slot;

/* Whether the source or an option says where the descriptor goes. Either way, the set is found. */
static gboolean
find_stated_slot (Lowerer          *l,
                  const Descriptor *descriptor,
                  Slot             *slot)
{
  const HlslOptions *options = l->unit->options;
  const HlslVariable *owner = descriptor->owner;
  const AstAnnotations *annotations = owner->annotations;
  HlslAttributeKind kind = descriptor->is_counter ? HLSL_ATTRIBUTE_COUNTER_BINDING
                                                  : HLSL_ATTRIBUTE_BINDING;
  const HlslAttribute *attribute = hlsl_find_attribute (owner->attributes, kind);
  gboolean is_loose = owner == l->program->loose_globals;

  slot->set = is_loose && options->globals_set >= 0 ? (guint32) options->globals_set
                                                    : find_set (options, owner);
  if (attribute != NULL)
    slot->binding = attribute->numbers[0];
  else if (!descriptor->is_counter && annotations->register_class != 0)
    slot->binding = annotations->register_number +
                    find_shift (options, annotations->register_class, slot->set);
  else if (is_loose && options->globals_binding >= 0)
    slot->binding = (guint32) options->globals_binding;
  else
    return FALSE;

  slot->binding += owner->group_offset;
  return TRUE;
}

/* As in DXC, once there is a struct of resources, an array keeps a number for each element. */
static guint
count_slots (Lowerer            *l,
             const HlslVariable *owner)
{
  return l->program->has_groups ? MAX (owner->type->components, 1) : 1;
}

/* A taken slot maps to a number from which to look on, so that a run of them is passed once. */
static guint32
look_on (GHashTable *taken,
         Slot        slot)
{
  return GPOINTER_TO_UINT (
    g_hash_table_lookup (taken, &(guint64) { (guint64) slot.set << 32 | slot.binding }));
}

static void
mark (Lowerer    *l,
      GHashTable *taken,
      Slot        slot,
      guint32     next)
{
  g_hash_table_insert (taken, hlsl_new (l->unit, guint64, (guint64) slot.set << 32 | slot.binding),
                       GUINT_TO_POINTER (next));
}

/* The first of @count free numbers in a row, from @first on. */
static guint32
find_free (Lowerer    *l,
           GHashTable *taken,
           Slot        first,
           guint       count)
{
  Slot slot = first;
  guint32 next;

  while ((next = look_on (taken, slot)) != 0)
    slot.binding = next;
  if (slot.binding != first.binding)
    mark (l, taken, first, slot.binding);

  for (guint n_free = 1; n_free < count;)
    if (look_on (taken, (Slot) { slot.set, slot.binding + n_free++ }) != 0)
      {
        slot.binding += n_free;
        n_free = 0;
      }
  return slot.binding;
}

static void
assign (Lowerer          *l,
        GHashTable       *taken,
        const Descriptor *descriptor,
        Slot              slot)
{
  umber_value_set_attribute (l->module, descriptor->variable, UMBER_ATTRIBUTE_SET, slot.set);
  umber_value_set_attribute (l->module, descriptor->variable, UMBER_ATTRIBUTE_BINDING, slot.binding);
  for (guint i = count_slots (l, descriptor->owner); i > 0; i--, slot.binding++)
    mark (l, taken, slot, slot.binding + 1);
}

void
lower_assign_bindings (Lowerer *l)
{
  const HlslOptions *options = l->unit->options;
  g_autoptr (GHashTable) taken = g_hash_table_new (g_int64_hash, g_int64_equal);
  guint32 start = 0;
  Slot slot;

  for (guint i = 0; i < l->n_descriptors; i++)
    if (find_stated_slot (l, &l->descriptors[i], &slot))
      assign (l, taken, &l->descriptors[i], slot);

  for (guint i = 0; i < l->n_descriptors; i++)
    {
      const Descriptor *descriptor = &l->descriptors[i];
      const HlslVariable *owner = descriptor->owner;
      char register_class = hlsl_type_innermost (owner->type)->object->register_class;

      if (find_stated_slot (l, descriptor, &slot))
        continue;

      slot.binding = options->auto_shift_bindings ? find_shift (options, register_class, slot.set)
                                                  : 0;
      if (descriptor->is_counter)
        slot.binding = find_free (l, taken, slot, count_slots (l, owner));
      else
        {
          if (owner->group_offset == 0)
            start = find_free (l, taken, slot,
                               count_slots (l, owner->group != NULL ? owner->group : owner));
          slot.binding = start + owner->group_offset;
        }
      assign (l, taken, descriptor, slot);
    }
}
