/* How a plugin hands over its features. The same code serves a module and a static build:
 *
 *   UMBER_DEFINE_PLUGIN (acme, plugin)
 *   {
 *     umber_plugin_add_feature (plugin, "acme", ACME_TYPE_BACKEND);
 *     umber_plugin_add_pass (plugin, &acme_lower_blend_pass);
 *   }
 *
 * Its manifest lists the same features; docs/plugins.md has the format. */

#pragma once

#include "umber-pass.h"

G_BEGIN_DECLS

#define UMBER_PLUGIN_ABI_VERSION 1

typedef struct _UmberPlugin UmberPlugin;

typedef struct
{
  guint abi_version;
  void (*add_features) (UmberPlugin *plugin);

  gpointer padding[4];
} UmberPluginEntry;

/* @type implements UmberFrontend, UmberPass, UmberBackend or UmberSerializer. */
UMBER_AVAILABLE_IN_1_0
void umber_plugin_add_feature (UmberPlugin *plugin, const char *name, GType type);
/* The same, but the class is not registered until a pipeline uses the feature. */
UMBER_AVAILABLE_IN_1_0
void umber_plugin_add_lazy_feature (UmberPlugin *plugin, const char *name, GType (*get_type) (void));
UMBER_AVAILABLE_IN_1_0
void umber_plugin_add_pass (UmberPlugin *plugin, const UmberPassInfo *info);

/* @name is the manifest's, with "_" for "-". The body runs when a feature is first needed. */
#define UMBER_DEFINE_PLUGIN(name, plugin)                                        \
  static void umber_add_features_of_##name (UmberPlugin *(plugin));              \
  G_BEGIN_DECLS                                                                  \
  UMBER_EXPORT const UmberPluginEntry umber_plugin_entry_##name;                 \
  G_END_DECLS                                                                    \
  const UmberPluginEntry umber_plugin_entry_##name = {                           \
    .abi_version = UMBER_PLUGIN_ABI_VERSION,                                     \
    .add_features = umber_add_features_of_##name,                                \
  };                                                                             \
  static void umber_add_features_of_##name (UmberPlugin *(plugin))

G_END_DECLS
