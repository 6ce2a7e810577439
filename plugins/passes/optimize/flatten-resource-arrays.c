/* Splits each array of resources into a variable for each element, with the bindings that follow
 * the array's own. An instruction that uses an element with a computed index becomes a switch, with
 * a copy of it for each element. It runs after `legalize`, so every use is at the end of a chain
 * of derefs and loads that starts at the variable. An unbounded array stays as it is. */

#include "passes.h"
#include "tree.h"

/* Of the variables and cases that are made, together. */
#define MAX_COPIES 65536

typedef struct
{
  UmberContext *context;
  UmberModule *module;
  UmberArena *arena;
  UmberBuilder *builder;
  NoteMap elements; /* from an array's variable to a ValueList */
  guint n_copies;
} Flattener;

static gboolean
refuse (Flattener  *self,
        UmberValue  value,
        const char *message)
{
  umber_context_report_literal (self->context, UMBER_SEVERITY_ERROR,
                                umber_value_get_location (self->module, value), 0, message);
  return FALSE;
}

static gboolean
spend (Flattener  *self,
       UmberValue  value,
       guint       n_copies)
{
  self->n_copies += MIN (n_copies, MAX_COPIES + 1);
  return self->n_copies <= MAX_COPIES
         || refuse (self, value,
                    "flattening passes the limit of " G_STRINGIFY (MAX_COPIES) " elements and cases");
}

static UmberValue
declare_element (Flattener  *self,
                 UmberValue  array,
                 UmberType   type,
                 guint       index)
{
  UmberModule *module = self->module;
  UmberType pointer = umber_type_cache_get_pointer (umber_module_get_type_cache (module),
                                                    umber_deref_get_mode (module, array), type);
  UmberValue element = umber_build_variable (self->builder, pointer, UMBER_NONE);
  const char *name = umber_value_get_name (module, array);
  UmberAttribute attribute;
  guint32 number;

  if (name)
    umber_value_set_name (module, element, umber_arena_printf (self->arena, "%s[%u]", name, index));

  for (guint i = 0; umber_value_get_nth_attribute (module, array, i, &attribute, &number); i++)
    {
      gboolean counts_on = attribute == UMBER_ATTRIBUTE_BINDING
                           || attribute == UMBER_ATTRIBUTE_COUNTER_BINDING
                           || attribute == UMBER_ATTRIBUTE_INPUT_ATTACHMENT;

      umber_value_set_attribute (module, element, attribute, counts_on ? number + index : number);
    }
  return element;
}

static gboolean
split_variable (Flattener  *self,
                UmberValue  variable)
{
  const UmberTypeInfo *type = umber_module_describe (self->module,
                                                     umber_deref_get_pointee (self->module, variable));
  ValueList *elements;

  if (type->kind != UMBER_KIND_ARRAY || type->length == 0 || type->length_value)
    return TRUE;
  if (!spend (self, variable, type->length))
    return FALSE;

  elements = umber_arena_new0 (self->arena, ValueList, 1);
  place_before (self->builder, variable);
  for (guint i = 0; i < type->length; i++)
    value_list_add (elements, self->arena, declare_element (self, variable, type->element, i));
  note_map_set (&self->elements, variable, elements);
  return TRUE;
}

/* Whether @value only leads to a resource, or into one. */
static gboolean
is_link (UmberModule *module,
         UmberValue   value)
{
  UmberOp op = umber_value_get_op (module, value);
  UmberValue parent = umber_value_get_operand (module, value, 0);

  return op == UMBER_OP_DEREF_ARRAY || op == UMBER_OP_DEREF_MEMBER || op == UMBER_OP_DEREF_WILDCARD
         || op == UMBER_OP_SAMPLER_OF
         || (op == UMBER_OP_LOAD && umber_deref_get_mode (module, parent) == UMBER_MODE_RESOURCE);
}

/* The link of @chain that picks an element of a split array, or UMBER_NONE. A load or a wildcard
 * over the variable itself is a use of the whole array. */
static UmberValue
find_pick (Flattener  *self,
           UmberValue  chain)
{
  for (; is_link (self->module, chain); chain = umber_value_get_operand (self->module, chain, 0))
    if (note_map_get (&self->elements, umber_value_get_operand (self->module, chain, 0)))
      return umber_value_get_op (self->module, chain) == UMBER_OP_DEREF_ARRAY ? chain : UMBER_NONE;
  return UMBER_NONE;
}

static const ValueList *
get_elements (Flattener  *self,
              UmberValue  pick)
{
  return note_map_get (&self->elements, umber_value_get_operand (self->module, pick, 0));
}

/* The builder shares links, so a combined image and its sampler still come from one load. */
static UmberValue
build_chain (Flattener  *self,
             UmberValue  chain,
             UmberValue  pick,
             UmberValue  element)
{
  UmberModule *module = self->module;
  guint n_operands;
  const UmberValue *old = umber_value_get_operands (module, chain, &n_operands);
  UmberValue operands[2] = { UMBER_NONE, n_operands > 1 ? old[1] : UMBER_NONE };

  if (chain == pick)
    return element;

  operands[0] = build_chain (self, old[0], pick, element);
  return umber_build (self->builder, umber_value_get_op (module, chain), UMBER_NONE,
                      umber_value_get_flags (module, chain), operands, n_operands);
}

/* The operands of @use, with the elements that are known if @index has the value @choice. */
static UmberValue *
build_operands (Flattener  *self,
                UmberValue  use,
                UmberValue  index,
                guint       choice,
                guint      *n_operands)
{
  const UmberValue *old = umber_value_get_operands (self->module, use, n_operands);
  UmberValue *operands = umber_arena_memdup (self->arena, old, *n_operands * sizeof *old);

  for (guint i = 0; i < *n_operands; i++)
    {
      UmberValue pick = find_pick (self, operands[i]);
      guint part = choice;

      if (pick && (umber_value_get_operand (self->module, pick, 1) == index
                   || get_direct_part (self->module, pick, &part)))
        {
          const ValueList *elements = get_elements (self, pick);

          operands[i] = build_chain (self, operands[i], pick,
                                     elements->items[MIN (part, elements->length - 1)]);
        }
    }
  return operands;
}

static gboolean flatten_use (Flattener *self, UmberValue use);

/* An index that is out of range gets the last element. */
static gboolean
switch_on_index (Flattener  *self,
                 UmberValue  use,
                 UmberValue  pick)
{
  UmberModule *module = self->module;
  guint n_cases = get_elements (self, pick)->length;
  UmberType type = umber_value_get_type (module, use);
  UmberValue index = umber_value_get_operand (module, pick, 1);
  UmberValue selector = index;
  UmberValue branch;

  if (umber_value_get_effects (module, use) & (UMBER_EFFECT_TERMINATES | UMBER_EFFECT_DECLARES)
      || umber_module_describe (module, type)->kind == UMBER_KIND_POINTER)
    return refuse (self, use, "this hands on a resource with a computed index, which cannot be "
                              "flattened until 'legalize' has resolved it");
  if (get_nesting (module, use) >= UMBER_MAX_NESTING)
    return refuse (self, use, "this is nested too deeply to pick among flattened resources");
  if (!spend (self, use, n_cases))
    return FALSE;

  while (umber_value_get_op (module, selector) == UMBER_OP_NON_UNIFORM)
    selector = umber_value_get_operand (module, selector, 0);
  place_before (self->builder, use);
  selector = umber_build_convert (self->builder, selector, UMBER_BASE_U32);
  branch = umber_build_switch (self->builder, selector, NULL, 0);

  for (guint i = 0; i < n_cases; i++)
    {
      UmberValue label = i + 1 < n_cases ? umber_constant_u32 (module, i) : UMBER_NONE;
      UmberValue copy, *operands;
      guint n_operands;

      umber_builder_move (self->builder, umber_switch_add_case (module, branch, &label, 1),
                          UMBER_NONE);
      operands = build_operands (self, use, index, i, &n_operands);
      copy = umber_build_verbatim (self->builder, umber_value_get_op (module, use), type,
                                   umber_value_get_flags (module, use), operands, n_operands);
      umber_build_exit (self->builder, branch, &copy, type != UMBER_NONE);
      if (!flatten_use (self, copy))
        return FALSE;
    }

  if (type != UMBER_NONE)
    umber_value_replace (module, use, umber_construct_add_result (module, branch, type));
  else
    umber_value_remove (module, use);
  return TRUE;
}

static gboolean
flatten_use (Flattener  *self,
             UmberValue  use)
{
  UmberModule *module = self->module;
  gboolean has_picks = FALSE;
  guint n_operands, part;
  const UmberValue *operands = umber_value_get_operands (module, use, &n_operands);

  for (guint i = 0; i < n_operands; i++)
    {
      UmberValue pick = find_pick (self, operands[i]);

      if (note_map_get (&self->elements, operands[i]))
        return refuse (self, use, "this uses a whole array of resources, which cannot be flattened");
      if (pick && !get_direct_part (module, pick, &part))
        return switch_on_index (self, use, pick);
      has_picks |= pick != UMBER_NONE;
    }

  if (has_picks)
    {
      place_before (self->builder, use);
      operands = build_operands (self, use, UMBER_NONE, 0, &n_operands);
      umber_value_set_operands (module, use, operands, n_operands);
    }
  return TRUE;
}

static gboolean
run_flatten_resource_arrays (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);
  UmberRegion root = umber_module_get_root (module);
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  Flattener self = { context, module, arena, builder, note_map_new (arena) };
  ValueList obsolete = { 0 };

  UMBER_FOREACH_IN (value, module, root)
    if (umber_value_get_attribute (module, value, UMBER_ATTRIBUTE_BINDING, NULL)
        && !split_variable (&self, value))
      return FALSE;

  UMBER_FOREACH_BELOW (value, module, root)
    {
      if (note_map_get (&self.elements, value) || find_pick (&self, value))
        value_list_add (&obsolete, arena, value);
      else if (!flatten_use (&self, value))
        return FALSE;
    }

  for (guint i = 0; i < obsolete.length; i++)
    umber_value_remove (module, obsolete.items[i]);
  return TRUE;
}

const UmberPassInfo optimize_flatten_resource_arrays_pass = {
  .name = "flatten-resource-arrays",
  .run = run_flatten_resource_arrays,
};
