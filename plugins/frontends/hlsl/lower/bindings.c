/* Gives every resource its set and binding, used or not, in DXC's three rounds: those with a
 * vk::binding, those with a register, and then the rest, each at the first number that is free. */

#include "lowerer.h"

gboolean
hlsl_parse_binding_shift (const char *text,
                          char       *register_class,
                          guint32    *shift,
                          gint64     *space)
{
  g_auto (GStrv) fields = g_strsplit (text, ":", -1);
  guint64 number;

  if (g_strv_length (fields) != 3 || strlen (fields[0]) != 1 || strchr ("bstu", fields[0][0]) == NULL ||
      !g_ascii_string_to_unsigned (fields[1], 10, 0, G_MAXINT32, &number, NULL))
    return FALSE;

  *register_class = fields[0][0];
  *shift = (guint32) number;
  *space = -1;
  return strcmp (fields[2], "all") == 0 || g_ascii_string_to_signed (fields[2], 10, 0, G_MAXUINT32, space, NULL);
}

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
  const HlslAttribute *attribute = hlsl_find_attribute (owner->attributes, descriptor->is_counter
                                                                             ? HLSL_ATTRIBUTE_COUNTER_BINDING
                                                                             : HLSL_ATTRIBUTE_BINDING);

  slot->set = find_set (options, owner);
  if (attribute != NULL)
    slot->binding = attribute->numbers[0];
  else if (!descriptor->is_counter && annotations->register_class != 0)
    slot->binding = annotations->register_number + find_shift (options, annotations->register_class, slot->set);
  else if (owner == l->program->loose_globals && options->globals_binding >= 0)
    *slot = (Slot) { (guint32) MAX (options->globals_set, 0), (guint32) options->globals_binding };
  else
    return FALSE;
  return TRUE;
}

static void
assign (Lowerer          *l,
        const Descriptor *descriptor,
        Slot              slot)
{
  umber_value_set_attribute (l->module, descriptor->variable, UMBER_ATTRIBUTE_SET, slot.set);
  umber_value_set_attribute (l->module, descriptor->variable, UMBER_ATTRIBUTE_BINDING, slot.binding);
}

static guint64 *
key_of (Lowerer *l,
        Slot     slot)
{
  return hlsl_new (l->unit, guint64, (guint64) slot.set << 32 | slot.binding);
}

static void
assign_the_rest (Lowerer    *l,
                 const Slot *slots,
                 const guint8 *is_stated)
{
  const HlslOptions *options = l->unit->options;
  g_autoptr (GHashTable) taken = g_hash_table_new (g_int64_hash, g_int64_equal);

  /* A taken slot maps to the number from which to look on, so that a run of them is passed once. */
  for (guint i = 0; i < l->n_descriptors; i++)
    if (is_stated[i])
      g_hash_table_insert (taken, key_of (l, slots[i]), GUINT_TO_POINTER (slots[i].binding + 1));

  for (guint i = 0; i < l->n_descriptors; i++)
    {
      const Descriptor *descriptor = &l->descriptors[i];
      char register_class = hlsl_type_innermost (descriptor->owner->type)->object->register_class;
      Slot first = { slots[i].set }, slot;
      gpointer next;

      if (is_stated[i])
        continue;
      if (options->auto_shift_bindings)
        first.binding = find_shift (options, register_class, first.set);

      for (slot = first; (next = g_hash_table_lookup (taken, key_of (l, slot))) != NULL;)
        slot.binding = GPOINTER_TO_UINT (next);
      assign (l, descriptor, slot);
      g_hash_table_insert (taken, key_of (l, slot), GUINT_TO_POINTER (slot.binding + 1));
      g_hash_table_insert (taken, key_of (l, first), GUINT_TO_POINTER (slot.binding + 1));
    }
}

void
lower_assign_bindings (Lowerer *l)
{
  Slot *slots = umber_arena_new0 (l->unit->arena, Slot, l->n_descriptors);
  guint8 *is_stated = umber_arena_new0 (l->unit->arena, guint8, l->n_descriptors);
  gboolean all_stated = TRUE;

  for (guint i = 0; i < l->n_descriptors; i++)
    {
      is_stated[i] = find_stated_slot (l, &l->descriptors[i], &slots[i]);
      all_stated = all_stated && is_stated[i];
      if (is_stated[i])
        assign (l, &l->descriptors[i], slots[i]);
    }

  if (!all_stated)
    assign_the_rest (l, slots, is_stated);
}
