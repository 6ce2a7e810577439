/* Drops names. An entry point keeps its own, since the application asks for it by that. */

#include "passes.h"
#include "tree.h"

static void
strip_values (UmberModule      *module,
              const UmberValue *values,
              guint             n_values)
{
  for (guint i = 0; i < n_values; i++)
    umber_value_set_name (module, values[i], NULL);
}

static gboolean
run_strip (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);

  UMBER_FOREACH_BELOW (value, module, umber_module_get_root (module))
    {
      guint n_receivers;
      const UmberValue *receivers = umber_construct_get_results (module, value, &n_receivers);

      if (umber_value_get_op (module, value) != UMBER_OP_ENTRY_POINT && !is_exported (module, value))
        umber_value_set_name (module, value, NULL);
      strip_values (module, receivers, n_receivers);

      for (guint i = 0; i < umber_construct_get_n_regions (module, value); i++)
        {
          receivers = umber_region_get_parameters (module,
                                                   umber_construct_get_region (module, value, i),
                                                   &n_receivers);
          strip_values (module, receivers, n_receivers);
        }
    }
  umber_module_anonymize_types (module);
  return TRUE;
}

const UmberPassInfo optimize_strip_pass = {
  .name = "strip",
  .run = run_strip,
};
