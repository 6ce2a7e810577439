/* The module, and the storage of its instructions. */

#include "umber-inline-private.h"

/**
 * UmberModule:
 *
 * Shaders in Umber's intermediate representation. One thread may use a module at a time.
 *
 * Since: 1.0
 */
G_DEFINE_FINAL_TYPE (UmberModule, umber_module, G_TYPE_OBJECT)

#define FIRST_VALUE_CAPACITY 512

static void
umber_module_finalize (GObject *object)
{
  UmberModule *module = UMBER_MODULE (object);

  umber_module_clear_sources (module);
  umber_handle_set_clear (&module->constants);
  g_free (module->instructions);
  g_free (module->annotations);
  g_object_unref (module->types);

  G_OBJECT_CLASS (umber_module_parent_class)->finalize (object);
}

static void
umber_module_class_init (UmberModuleClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_module_finalize;
}

static void
umber_module_init (UmberModule *module)
{
  module->types = g_object_new (UMBER_TYPE_TYPE_CACHE, NULL);
  module->arena = module->types->arena;
  umber_handle_set_init (&module->constants, 128);

  umber_module_add_value (module, UMBER_OP_NONE, UMBER_NONE, NULL, 0);
  umber_arena_append (module->arena, module->ownerships, module->n_ownerships, { 0 });
  while (module->n_regions <= UMBER_ROOT_REGION)
    umber_arena_append (module->arena, module->regions, module->n_regions, { 0 });
}

/**
 * umber_module_new:
 *
 * Makes an empty module.
 *
 * Returns: (transfer full): the module
 * Since: 1.0
 */
UmberModule *
umber_module_new (void)
{
  return g_object_new (UMBER_TYPE_MODULE, NULL);
}

/**
 * umber_module_get_type_cache:
 * @module: a module
 *
 * Gets the module's types.
 *
 * Returns: (transfer none): the type cache
 * Since: 1.0
 */
UmberTypeCache *
umber_module_get_type_cache (UmberModule *module)
{
  return module->types;
}

/**
 * umber_module_get_revision:
 * @module: a module
 *
 * Gets a number that grows with every edit. Making a type or a constant is not an edit.
 *
 * Returns: the revision
 * Since: 1.0
 */
guint64
umber_module_get_revision (UmberModule *module)
{
  return module->revision;
}

UmberRegion
umber_module_get_root (UmberModule *module)
{
  return umber_root_of (module);
}

guint
umber_module_get_value_bound (UmberModule *module)
{
  return module->n_values;
}

guint
umber_module_get_region_bound (UmberModule *module)
{
  return module->n_regions;
}

const UmberTypeInfo *
umber_module_describe (UmberModule *module,
                       UmberType    type)
{
  return umber_info_of_type (module, type);
}

void
umber_list_assign (UmberArena    *arena,
                   UmberList     *list,
                   const guint32 *items,
                   guint          length)
{
  guint32 *copy = umber_arena_take (arena, length * sizeof *items);

  for (guint i = 0; i < length; i++)
    copy[i] = items[i];
  *list = (UmberList) { copy, length, length };
}

void
umber_list_append (UmberArena *arena,
                   UmberList  *list,
                   guint32     item)
{
  if (list->length == list->capacity)
    {
      guint32 *grown;

      list->capacity = 2 * list->capacity + 2;
      grown = umber_arena_take (arena, list->capacity * sizeof item);
      for (guint i = 0; i < list->length; i++)
        grown[i] = list->items[i];
      list->items = grown;
    }
  list->items[list->length++] = item;
}

G_GNUC_NO_INLINE static void
grow_values (UmberModule *module)
{
  module->value_capacity = MAX (FIRST_VALUE_CAPACITY, 2 * module->value_capacity);
  module->instructions = g_renew (UmberInstruction, module->instructions, module->value_capacity);
  module->annotations = g_renew (UmberAnnotation, module->annotations, module->value_capacity);
}

UmberValue
umber_module_add_value (UmberModule      *module,
                        UmberOp           op,
                        UmberType         type,
                        const UmberValue *operands,
                        guint             n_operands)
{
  UmberValue value = module->n_values++;
  guint32 *copy = umber_arena_take (module->arena, n_operands * sizeof *copy);

  if (G_UNLIKELY (value == module->value_capacity))
    grow_values (module);

  for (guint i = 0; i < n_operands; i++)
    copy[i] = operands[i];
  module->instructions[value] = (UmberInstruction) {
    .op = op, .type = type, .operands = { copy, n_operands, n_operands },
  };
  module->annotations[value] = (UmberAnnotation) { 0 };
  return value;
}

UmberRegion
umber_module_add_region (UmberModule *module,
                         UmberValue   owner)
{
  UmberList *regions = &module->ownerships[module->instructions[owner].ownership].regions;
  UmberRegion region = module->n_regions;

  umber_arena_append (module->arena, module->regions, module->n_regions,
                      { .owner = owner, .index = regions->length });
  umber_list_append (module->arena, regions, region);
  module->revision++;
  return region;
}

void
umber_module_link (UmberModule *module,
                   UmberValue   value,
                   UmberRegion  region,
                   UmberValue   before)
{
  UmberInstruction *all = module->instructions;
  UmberRegionData *data = &module->regions[region];
  UmberValue after = before ? all[before].previous : data->last;

  all[value].region = region;
  all[value].previous = after;
  all[value].next = before;
  all[value].removed = FALSE;
  *(after ? &all[after].next : &data->first) = value;
  *(before ? &all[before].previous : &data->last) = value;
  module->n_linked[all[value].op % UMBER_N_OP_TALLIES]++;
  module->revision++;
}

UmberValue
umber_module_follow_replacements (UmberModule *module,
                                  UmberValue   value)
{
  UmberInstruction *all = module->instructions;
  UmberValue last = value;

  while (all[last].replacement)
    last = all[last].replacement;

  /* Shorten the chain, so that no later reader walks it again. */
  while (value != last)
    {
      UmberValue next = all[value].replacement;

      all[value].replacement = last;
      value = next;
    }
  return last;
}
