/* A plugin, from its manifest to the classes of its features. */

#pragma once

#include "umber-plugin-entry.h"

/* A plugin that is linked into the library. The build writes the table, which ends with NULLs. */
typedef struct
{
  const char *manifest;
  const UmberPluginEntry *entry;
} UmberStaticPlugin;

extern const UmberStaticPlugin umber_static_plugins[];

/* Both give the UmberFeatures that a manifest lists, and open no module. */
GPtrArray *umber_plugin_read_manifest (const char *path, GError **error);
GPtrArray *umber_plugin_read_static (const UmberStaticPlugin *plugin, GError **error);

void umber_plugin_unref (UmberPlugin *self);
const char *umber_plugin_get_name (UmberPlugin *self);

/* Opens the module the first time. Any thread may call. */
GType umber_plugin_find_type (UmberPlugin *self, const char *name, GType interface, GError **error);
