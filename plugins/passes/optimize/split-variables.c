/* Gives the parts of local and private structs and arrays variables of their own. Each variable has
 * a tree of the parts that derefs name. It is split from the top, down to the parts that have to
 * stay whole, because they are indexed by a computed value or their address is passed on. */

#include "passes.h"
#include "tree.h"

/* A load or a store of the whole becomes one for each part. */
#define MAX_PARTS 256

typedef struct _Part Part;
struct _Part
{
  UmberType type;
  const UmberTypeInfo *info;
  Part **parts; /* NULL until one is named */
  guint n_moves; /* loads, stores and copies of all of it */
  gboolean stays_whole;
  gboolean is_split;
  UmberValue variable; /* if it is not split, but its parent is */
};

typedef struct
{
  UmberModule *module;
  UmberArena *arena;
  UmberBuilder *builder;
  UmberTraits required;
  NoteMap parts; /* by pointer */
  ValueList variables;
  ValueList accesses; /* derefs, loads, stores and copies, in the order of the text */
} Splitter;

static Part *
part_new (Splitter *self,
          UmberType type)
{
  Part *part = umber_arena_new0 (self->arena, Part, 1);

  part->type = type;
  part->info = umber_module_describe (self->module, type);
  part->stays_whole = !is_aggregate (part->info) || part->info->length_value
                      || (part->info->kind == UMBER_KIND_ARRAY && part->info->length > MAX_PARTS);

  /* A choice between pointers to ray queries may yet become an index. */
  if (part->info->kind == UMBER_KIND_ARRAY && part->info->length > 1
      && umber_module_describe (self->module, part->info->element)->kind == UMBER_KIND_RAY_QUERY)
    part->stays_whole = TRUE;
  return part;
}

static Part *
get_part (Splitter *self,
          Part     *whole,
          guint     index)
{
  const UmberTypeInfo *info = whole->info;

  if (!whole->parts)
    whole->parts = umber_arena_new0 (self->arena, Part *, info->length);
  if (!whole->parts[index])
    whole->parts[index] = part_new (self, info->kind == UMBER_KIND_STRUCT ? info->members[index].type
                                                                          : info->element);
  return whole->parts[index];
}

static void
survey_variable (Splitter  *self,
                 UmberValue variable)
{
  const UmberTypeInfo *pointer = umber_value_describe_type (self->module, variable);
  const UmberTypeInfo *type;

  if (pointer->mode != UMBER_MODE_LOCAL && pointer->mode != UMBER_MODE_PRIVATE)
    return;

  type = umber_module_describe (self->module, pointer->element);
  if (is_aggregate (type) && (type->traits & self->required) == self->required)
    {
      note_map_set (&self->parts, variable, part_new (self, pointer->element));
      value_list_add (&self->variables, self->arena, variable);
    }
}

static void
survey_uses (Splitter  *self,
             UmberValue value,
             UmberOp    op)
{
  guint n_operands, index;
  const UmberValue *operands = umber_value_get_operands (self->module, value, &n_operands);
  gboolean is_access = FALSE;

  for (guint i = 0; i < n_operands; i++)
    {
      Part *part = note_map_get (&self->parts, operands[i]);

      if (!part || part->stays_whole)
        continue;

      if (op == UMBER_OP_LOAD || op == UMBER_OP_COPY || (op == UMBER_OP_STORE && i == 0))
        {
          part->stays_whole = umber_value_get_flags (self->module, value) & UMBER_FLAG_VOLATILE;
          part->n_moves++;
        }
      else if (get_direct_part (self->module, value, &index))
        note_map_set (&self->parts, value, get_part (self, part, index));
      else
        part->stays_whole = TRUE;
      is_access |= !part->stays_whole;
    }

  if (is_access)
    value_list_add (&self->accesses, self->arena, value);
}

/* A struct that mixes resources with data is always split, so that no branch has to merge it. */
static gboolean
is_worth_splitting (const Part *part)
{
  return !part->stays_whole
         && (part->parts
             || (part->info->kind == UMBER_KIND_STRUCT && part->info->components <= MAX_PARTS
                 && (part->info->traits & UMBER_TRAIT_HOLDS_RESOURCE)));
}

/* How many values splitting would make, where @n_moves go through the parts around @part. */
static guint64
estimate_growth (Splitter *self,
                 Part     *part,
                 guint64   n_moves)
{
  guint64 growth = 1 + 2 * n_moves;

  for (guint i = 0; i < part->info->length && is_worth_splitting (part); i++)
    growth += estimate_growth (self, get_part (self, part, i), n_moves + part->n_moves);
  return growth;
}

static void
declare_parts (Splitter  *self,
               Part      *whole,
               UmberValue original,
               UmberValue initializer)
{
  UmberModule *module = self->module;
  UmberMode mode = umber_deref_get_mode (module, original);

  whole->is_split = TRUE;
  for (guint i = 0; i < whole->info->length; i++)
    {
      Part *part = get_part (self, whole, i);
      UmberValue initial = is_constant (module, initializer)
                             ? umber_value_get_operand (module, initializer, i) : UMBER_NONE;
      UmberType pointer;

      if (is_worth_splitting (part))
        {
          declare_parts (self, part, original, initial);
          continue;
        }
      pointer = umber_type_cache_get_pointer (umber_module_get_type_cache (module), mode, part->type);
      part->variable = umber_build_variable (self->builder, pointer, initial);
      umber_value_set_name (module, part->variable, umber_value_get_name (module, original));
      if (umber_deref_is_read_only (module, original))
        umber_value_set_attribute (module, part->variable, UMBER_ATTRIBUTE_READ_ONLY, TRUE);
    }
}

static UmberValue
load_parts (Splitter   *self,
            const Part *whole)
{
  guint length = whole->info->length;
  UmberValue *values;

  if (!whole->is_split)
    return umber_build_load (self->builder, whole->variable);

  values = umber_arena_new0 (self->arena, UmberValue, length);
  for (guint i = 0; i < length; i++)
    values[i] = load_parts (self, whole->parts[i]);
  return umber_build_construct (self->builder, whole->info->bare, values, length);
}

static void
store_parts (Splitter   *self,
             const Part *whole,
             UmberValue  value)
{
  if (!whole->is_split)
    umber_build_store (self->builder, whole->variable, value);
  else
    for (guint i = 0; i < whole->info->length; i++)
      store_parts (self, whole->parts[i], umber_build_extract (self->builder, value, i));
}

static const Part *
get_split_part (Splitter  *self,
                UmberValue pointer)
{
  const Part *part = note_map_get (&self->parts, pointer);

  return part && part->is_split ? part : NULL;
}

static void
rewrite_copy (Splitter  *self,
              UmberValue copy)
{
  const UmberValue *pointers = get_operands (self->module, copy);
  const Part *target = get_split_part (self, pointers[0]);
  const Part *source = get_split_part (self, pointers[1]);
  UmberValue value;

  if (!target && !source)
    return;

  umber_builder_advance (self->builder, copy);
  value = source ? load_parts (self, source) : umber_build_load (self->builder, pointers[1]);
  if (target)
    store_parts (self, target, value);
  else
    umber_build_store (self->builder, pointers[0], value);
  umber_value_remove (self->module, copy);
}

static void
rewrite_access (Splitter  *self,
                UmberValue access)
{
  UmberModule *module = self->module;
  UmberOp op = umber_value_get_op (module, access);
  const UmberValue *operands = get_operands (module, access);
  const Part *whole = get_split_part (self, operands[0]);

  if (op == UMBER_OP_COPY)
    rewrite_copy (self, access);
  else if (!whole)
    return;
  else if (op == UMBER_OP_LOAD)
    {
      umber_builder_advance (self->builder, access);
      umber_value_replace (module, access, load_parts (self, whole));
    }
  else if (op == UMBER_OP_STORE)
    {
      umber_builder_advance (self->builder, access);
      store_parts (self, whole, operands[1]);
      umber_value_remove (module, access);
    }
  else
    {
      const Part *part = note_map_get (&self->parts, access);

      if (part->is_split)
        umber_value_remove (module, access);
      else
        umber_value_replace (module, access, part->variable);
    }
}

static void
survey_region (Splitter   *self,
               UmberRegion region)
{
  UMBER_FOREACH_BELOW (value, self->module, region)
    {
      UmberOp op = umber_value_get_op (self->module, value);

      if (op == UMBER_OP_VARIABLE)
        survey_variable (self, value);
      else if (self->variables.length > 0)
        survey_uses (self, value, op);
    }
}

gboolean
split_variables (UmberModule *module,
                 UmberTraits  required)
{
  g_autoptr (UmberArena) arena = umber_arena_new ();
  g_autoptr (UmberBuilder) builder = umber_builder_new (module);
  Splitter self = { module, arena, builder, required, note_map_new (arena) };
  guint64 n_values = umber_module_get_value_bound (module);
  gboolean is_complete = TRUE;

  /* A function may come before the globals that it uses. */
  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    if (umber_value_get_op (module, value) == UMBER_OP_VARIABLE)
      survey_variable (&self, value);
  FOREACH_FUNCTION (function, module)
    survey_region (&self, get_body (module, function));

  for (guint i = 0; i < self.variables.length; i++)
    {
      UmberValue variable = self.variables.items[i];
      Part *whole = note_map_get (&self.parts, variable);
      guint64 growth;

      if (!is_worth_splitting (whole))
        continue;

      growth = estimate_growth (&self, whole, 0);
      if (n_values + growth > MAX_VALUES_FOR_SPLITTING)
        {
          is_complete = FALSE;
          continue;
        }

      n_values += growth;
      place_before (builder, variable);
      declare_parts (&self, whole, variable, umber_value_get_operand (module, variable, 0));
      umber_value_remove (module, variable);
    }

  for (guint i = 0; i < self.accesses.length; i++)
    rewrite_access (&self, self.accesses.items[i]);
  return is_complete;
}

static gboolean
run_split_variables (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);

  if (may_have_own_variables (module))
    split_variables (module, 0);
  return TRUE;
}

const UmberPassInfo optimize_split_variables_pass = {
  .name = "split-variables",
  .run = run_split_variables,
};
