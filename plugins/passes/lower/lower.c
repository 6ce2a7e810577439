/* The plugin's entry. */

#include "lower.h"

UMBER_DEFINE_PLUGIN (lower, plugin)
{
  umber_plugin_add_pass (plugin, &lower_copies_pass);
  umber_plugin_add_pass (plugin, &lower_exits_pass);
}
