/* A plugin that was built for an ABI that does not exist yet. */

#include <umber-plugin.h>

UMBER_EXPORT const UmberPluginEntry umber_plugin_entry_future;

const UmberPluginEntry umber_plugin_entry_future = { UMBER_PLUGIN_ABI_VERSION + 1 };
