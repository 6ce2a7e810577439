/* Removes the global variables that no instruction uses, and takes such inputs out of the
 * interfaces. Outputs stay for the next stage, the members of a block for the previous one, and so
 * does what makes a shader run once a sample. */

#include "passes.h"
#include "tree.h"

static gboolean
forces_sample_shading (UmberModule *module,
                       UmberValue   variable)
{
  guint32 interpolation = 0, builtin = UMBER_BUILTIN_POSITION;

  umber_value_get_attribute (module, variable, UMBER_ATTRIBUTE_INTERPOLATION, &interpolation);
  umber_value_get_attribute (module, variable, UMBER_ATTRIBUTE_BUILTIN, &builtin);
  return (interpolation & UMBER_INTERPOLATION_SAMPLE) || builtin == UMBER_BUILTIN_SAMPLE_ID
         || builtin == UMBER_BUILTIN_SAMPLE_POSITION;
}

static gboolean
may_go (UmberModule *module,
        UmberValue   value)
{
  UmberOp op = umber_value_get_op (module, value);

  return op == UMBER_OP_DEREF_CAST
         || (op == UMBER_OP_VARIABLE && umber_deref_get_mode (module, value) != UMBER_MODE_OUTPUT
             && !forces_sample_shading (module, value)
             && !umber_value_get_attribute (module, value, UMBER_ATTRIBUTE_SPIRV_BLOCK, NULL));
}

static void
prune_interface (UmberModule *module,
                 UmberArena  *arena,
                 UmberValue   entry)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, entry, &n_operands);
  ValueList kept = { 0 };

  for (guint i = 0; i < n_operands; i++)
    if (!umber_value_is_removed (module, operands[i]))
      value_list_add (&kept, arena, operands[i]);
  if (kept.length < n_operands)
    umber_value_set_operands (module, entry, kept.items, kept.length);
}

static gboolean
run_dead_variables (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (UmberArena) arena = umber_arena_new ();
  UmberRegion root = umber_module_get_root (module);
  ValueMap is_used = { arena };

  FOREACH_FUNCTION (function, module)
    note_used_globals (module, function, TRUE, &is_used);

  UMBER_FOREACH_IN (value, module, root)
    if (may_go (module, value) && !value_map_get (&is_used, value))
      umber_value_remove (module, value);

  UMBER_FOREACH_IN (value, module, root)
    if (umber_value_get_op (module, value) == UMBER_OP_ENTRY_POINT)
      prune_interface (module, arena, value);
  return TRUE;
}

const UmberPassInfo optimize_dead_variables_pass = {
  .name = "dead-variables",
  .run = run_dead_variables,
};
