/* Gives every resource its set and binding, used or not, as DXC does: first those that have a
 * vk::binding or a register, then the rest, each at the first number that is free, and last the
 * descriptor heaps. With "register-bindings", nothing gets a number that was not stated. */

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

static gboolean
is_combined (const HlslVariable *owner)
{
  return hlsl_find_attribute (owner->attributes, HLSL_ATTRIBUTE_COMBINED_SAMPLER) != NULL;
}

/* What is added to a binding that no register gives. A counter is of no class of register. */
static guint32
find_automatic_shift (const HlslOptions *options,
                      const Descriptor  *descriptor,
                      guint32            set)
{
  if (!options->auto_shift_bindings || descriptor->is_counter)
    return 0;
  return find_shift (options, hlsl_type_innermost (descriptor->owner->type)->object->register_class,
                     set);
}

/* Whether the source or an option says where the descriptor goes. Either way, the set is found. */
static gboolean
find_stated_slot (Lowerer          *l,
                  const Descriptor *descriptor,
                  HlslSlot         *slot)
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
                    find_shift (options, is_combined (owner) ? 't' : annotations->register_class,
                                slot->set);
  else if (is_loose && options->globals_binding >= 0)
    slot->binding = (guint32) options->globals_binding +
                    find_automatic_shift (options, descriptor, slot->set);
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
  gboolean per_element = l->program->has_groups || l->unit->options->binding_per_element;

  return per_element ? MAX (owner->type->components, 1) : 1;
}

static guint64
slot_key (HlslSlot slot)
{
  return (guint64) slot.set << 32 | slot.binding;
}

/* A taken slot maps to a number from which to look on, so that a run of them is passed once. */
static guint32
look_on (GHashTable *taken,
         HlslSlot    slot)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (taken, &(guint64) { slot_key (slot) }));
}

static void
mark (Lowerer    *l,
      GHashTable *taken,
      HlslSlot    slot,
      guint32     next)
{
  g_hash_table_insert (taken, hlsl_new (l->unit, guint64, slot_key (slot)), GUINT_TO_POINTER (next));
}

/* The first of @count free numbers in a row, from @first on. */
static guint32
find_free (Lowerer    *l,
           GHashTable *taken,
           HlslSlot    first,
           guint       count)
{
  HlslSlot slot = first;
  guint32 next;

  while ((next = look_on (taken, slot)) != 0)
    slot.binding = next;
  if (slot.binding != first.binding)
    mark (l, taken, first, slot.binding);

  for (guint n_free = 1; n_free < count;)
    if (look_on (taken, (HlslSlot) { slot.set, slot.binding + n_free++ }) != 0)
      {
        slot.binding += n_free;
        n_free = 0;
      }
  return slot.binding;
}

static void
set_slot (Lowerer          *l,
          const Descriptor *descriptor,
          HlslSlot          slot)
{
  umber_value_set_attribute (l->module, descriptor->variable, UMBER_ATTRIBUTE_SET, slot.set);
  umber_value_set_attribute (l->module, descriptor->variable, UMBER_ATTRIBUTE_BINDING, slot.binding);
}

static HlslSlot
get_slot (Lowerer    *l,
          UmberValue  variable)
{
  HlslSlot slot = { 0 };

  umber_value_get_attribute (l->module, variable, UMBER_ATTRIBUTE_SET, &slot.set);
  umber_value_get_attribute (l->module, variable, UMBER_ATTRIBUTE_BINDING, &slot.binding);
  return slot;
}

static void
take_slots (Lowerer          *l,
            GHashTable       *taken,
            const Descriptor *descriptor,
            HlslSlot          slot)
{
  set_slot (l, descriptor, slot);
  for (guint i = count_slots (l, descriptor->owner); i > 0; i--, slot.binding++)
    mark (l, taken, slot, slot.binding + 1);
}

static void
bind_in_order (Lowerer    *l,
               GHashTable *taken)
{
  guint32 start = 0;
  HlslSlot slot;

  for (guint i = 0; i < l->n_descriptors; i++)
    if (!l->descriptors[i].owner->heap && find_stated_slot (l, &l->descriptors[i], &slot))
      take_slots (l, taken, &l->descriptors[i], slot);

  for (guint i = 0; i < l->n_descriptors; i++)
    {
      const Descriptor *descriptor = &l->descriptors[i];
      const HlslVariable *owner = descriptor->owner;

      if (owner->heap || find_stated_slot (l, descriptor, &slot))
        continue;

      slot.binding = find_automatic_shift (l->unit->options, descriptor, slot.set);
      if (descriptor->is_counter)
        slot.binding = find_free (l, taken, slot, count_slots (l, owner));
      else
        {
          if (owner->group_offset == 0)
            start = find_free (l, taken, slot,
                               count_slots (l, owner->group != NULL ? owner->group : owner));
          slot.binding = start + owner->group_offset;
        }
      take_slots (l, taken, descriptor, slot);
    }
}

static char *
spell_register (Lowerer *l,
                char     register_class,
                guint32  number,
                guint32  space)
{
  return umber_arena_printf (l->unit->arena, "%c%u %u", register_class, number, space);
}

static void
bind_listed (Lowerer          *l,
             GHashTable       *listed,
             const Descriptor *descriptor)
{
  const HlslOptions *options = l->unit->options;
  const HlslVariable *owner = descriptor->owner;
  const AstAnnotations *annotations = owner->annotations;
  const HlslAttribute *counter = hlsl_find_attribute (owner->attributes,
                                                      HLSL_ATTRIBUTE_COUNTER_BINDING);
  const char *name = spell_register (l, annotations->register_class, annotations->register_number,
                                     annotations->has_space ? annotations->space
                                                            : options->default_set);
  const HlslSlot *found = g_hash_table_lookup (listed, name);
  HlslSlot slot;

  if (owner == l->program->loose_globals && find_stated_slot (l, descriptor, &slot))
    set_slot (l, descriptor, slot);
  else if (owner == l->program->loose_globals)
    hlsl_error (l->unit, owner->span,
                "with -fvk-bind-register, the loose globals need -fvk-bind-globals");
  else if (descriptor->is_counter && counter == NULL)
    hlsl_error (l->unit, owner->span,
                "with -fvk-bind-register, the counter of '%s' needs a vk::counter_binding",
                owner->name->text);
  else if (descriptor->is_counter)
    set_slot (l, descriptor, (HlslSlot) { get_slot (l, owner->lowered).set, counter->numbers[0] });
  else if (annotations->register_class == 0)
    hlsl_error (l->unit, owner->span, "with -fvk-bind-register, '%s' needs a register",
                owner->name->text);
  else if (found == NULL)
    hlsl_error (l->unit, owner->span, "'%s' has no binding; add -fvk-bind-register %s BINDING SET",
                owner->name->text, name);
  else
    set_slot (l, descriptor, (HlslSlot) { found->set, found->binding + owner->group_offset });
}

static void
bind_by_list (Lowerer *l)
{
  g_autoptr (GHashTable) listed = g_hash_table_new (g_str_hash, g_str_equal);
  HlslRegisterBinding item;

  for (char **each = l->unit->options->register_bindings; *each != NULL; each++)
    if (hlsl_parse_register_binding (*each, &item))
      g_hash_table_insert (listed, spell_register (l, item.register_class, item.number, item.space),
                           hlsl_new (l->unit, HlslSlot, item.slot.set, item.slot.binding));

  for (guint i = 0; i < l->n_descriptors; i++)
    if (!l->descriptors[i].owner->heap)
      bind_listed (l, listed, &l->descriptors[i]);
}

static gboolean
is_by_list (const HlslOptions *options)
{
  return options->register_bindings != NULL && options->register_bindings[0] != NULL;
}

static gboolean
find_stated_heap (const HlslOptions *options,
                  HlslBoundHeap      heap,
                  HlslSlot          *found)
{
  gboolean is_stated = FALSE;
  HlslBoundHeap named;
  HlslSlot slot;

  for (char **each = options->heap_bindings; each != NULL && *each != NULL; each++)
    if (hlsl_parse_heap_binding (*each, &named, &slot) && named == heap)
      {
        *found = slot;
        is_stated = TRUE;
      }
  return is_stated;
}

static gboolean
is_of_heap (const Descriptor *descriptor,
            HlslBoundHeap     heap)
{
  if (heap == HLSL_BOUND_HEAP_SAMPLERS)
    return descriptor->owner->heap == HLSL_HEAP_SAMPLERS;
  return descriptor->owner->heap == HLSL_HEAP_RESOURCES &&
         !descriptor->is_counter == (heap == HLSL_BOUND_HEAP_RESOURCES);
}

/* A heap has an array for each type that is taken from it, and all have one binding. */
static void
bind_heap (Lowerer       *l,
           GHashTable    *taken,
           HlslBoundHeap  heap)
{
  HlslSlot slot = { 0, 0 };
  gboolean has_slot = find_stated_heap (l->unit->options, heap, &slot);

  for (guint i = 0; i < l->n_descriptors; i++)
    {
      if (!is_of_heap (&l->descriptors[i], heap))
        continue;

      if (!has_slot && is_by_list (l->unit->options))
        hlsl_error (l->unit, l->descriptors[i].owner->span,
                    "with -fvk-bind-register, this heap needs -fvk-bind-%s-heap",
                    hlsl_bound_heap_name (heap));
      if (!has_slot)
        {
          slot.binding = find_free (l, taken, slot, 1);
          mark (l, taken, slot, slot.binding + 1);
        }
      has_slot = TRUE;
      set_slot (l, &l->descriptors[i], slot);
    }
}

static void
link_counter (Lowerer          *l,
              const Descriptor *counter)
{
  UmberValue buffer = counter->owner->lowered;
  HlslSlot slot = get_slot (l, counter->variable);

  /* A heap of counters may be in another set, of which the attribute cannot tell. */
  if (slot.set == get_slot (l, buffer).set)
    umber_value_set_attribute (l->module, buffer, UMBER_ATTRIBUTE_COUNTER_BINDING, slot.binding);
}

/* A texture and a sampler are combined by having the attribute and one binding. */
static void
check_combined (Lowerer *l)
{
  g_autoptr (GHashTable) samplers = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autoptr (GHashTable) textures = g_hash_table_new (g_int64_hash, g_int64_equal);

  for (guint round = 0; round < 2; round++)
    for (guint i = 0; i < l->n_descriptors; i++)
      {
        const HlslVariable *owner = l->descriptors[i].owner;
        gboolean is_sampler = hlsl_is_object (hlsl_type_innermost (owner->type),
                                              HLSL_OBJECT_SAMPLER);
        HlslSlot slot = get_slot (l, l->descriptors[i].variable);

        if (!is_combined (owner))
          continue;

        if (round == 0)
          mark (l, is_sampler ? samplers : textures, slot, 1);
        else if (look_on (is_sampler ? textures : samplers, slot) == 0)
          hlsl_error (l->unit, owner->span,
                      "'%s' is combined, but no %s with vk::combinedImageSampler has its binding, "
                      "%u in set %u", owner->name->text, is_sampler ? "texture" : "sampler",
                      slot.binding, slot.set);
      }
}

void
lower_assign_bindings (Lowerer *l)
{
  g_autoptr (GHashTable) taken = g_hash_table_new (g_int64_hash, g_int64_equal);
  gboolean has_combined = FALSE;
  HlslSlot slot;

  for (HlslBoundHeap heap = 0; heap < HLSL_N_BOUND_HEAPS; heap++)
    if (find_stated_heap (l->unit->options, heap, &slot))
      mark (l, taken, slot, slot.binding + 1);

  if (is_by_list (l->unit->options))
    bind_by_list (l);
  else
    bind_in_order (l, taken);
  for (HlslBoundHeap heap = 0; heap < HLSL_N_BOUND_HEAPS; heap++)
    bind_heap (l, taken, heap);

  for (guint i = 0; i < l->n_descriptors; i++)
    {
      if (l->descriptors[i].is_counter)
        link_counter (l, &l->descriptors[i]);
      has_combined |= is_combined (l->descriptors[i].owner);
    }
  if (has_combined && l->unit->n_errors == 0)
    check_combined (l);
}
