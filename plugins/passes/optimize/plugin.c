/* The `optimize` plugin. docs/passes.md says what each of its passes does. */

#include "passes.h"

UMBER_DEFINE_PLUGIN (optimize, plugin)
{
  umber_plugin_add_pass (plugin, &optimize_dead_code_pass);
  umber_plugin_add_pass (plugin, &optimize_dead_stores_pass);
  umber_plugin_add_pass (plugin, &optimize_dead_variables_pass);
  umber_plugin_add_pass (plugin, &optimize_flatten_resource_arrays_pass);
  umber_plugin_add_pass (plugin, &optimize_fold_pass);
  umber_plugin_add_pass (plugin, &optimize_hoist_invariants_pass);
  umber_plugin_add_pass (plugin, &optimize_inline_pass);
  umber_plugin_add_pass (plugin, &optimize_legalize_pass);
  umber_plugin_add_pass (plugin, &optimize_lower_copies_pass);
  umber_plugin_add_pass (plugin, &optimize_lower_exits_pass);
  umber_plugin_add_pass (plugin, &optimize_promote_variables_pass);
  umber_plugin_add_pass (plugin, &optimize_share_values_pass);
  umber_plugin_add_pass (plugin, &optimize_simplify_loops_pass);
  umber_plugin_add_pass (plugin, &optimize_simplify_pass);
  umber_plugin_add_pass (plugin, &optimize_specialize_pass);
  umber_plugin_add_pass (plugin, &optimize_split_variables_pass);
  umber_plugin_add_pass (plugin, &optimize_strip_pass);
  umber_plugin_add_pass (plugin, &optimize_unroll_pass);
  umber_plugin_add_lazy_feature (plugin, "zero-initialize", optimize_zero_initialize_get_type);
}
