/* The features and stock pipelines that pipelines can name. */

#pragma once

#include "umber-feature.h"

G_BEGIN_DECLS

/**
 * UmberFeatureFlags:
 * @UMBER_FEATURE_FLAGS_NONE: the feature runs on the main context that registered it
 * @UMBER_FEATURE_FLAGS_THREAD_SAFE: any number of threads may run the feature at once
 *
 * What an application promises of a feature of its own.
 *
 * Since: 1.0
 */
typedef enum /*< flags >*/
{
  UMBER_FEATURE_FLAGS_NONE = 0,
  UMBER_FEATURE_FLAGS_THREAD_SAFE = 1 << 0,
} UmberFeatureFlags;

#define UMBER_TYPE_REGISTRY (umber_registry_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberRegistry, umber_registry, UMBER, REGISTRY, GObject)

UMBER_AVAILABLE_IN_1_0
UmberRegistry *umber_registry_get_default (void);
UMBER_AVAILABLE_IN_1_0
UmberRegistry *umber_registry_new (void);

UMBER_AVAILABLE_IN_1_0
void umber_registry_add_plugin_dir (UmberRegistry *self, const char *path);
UMBER_AVAILABLE_IN_1_0
gboolean umber_registry_add_feature (UmberRegistry *self, const char *name, const char *summary,
                                     GType type, UmberFeatureFlags flags, GError **error);

UMBER_AVAILABLE_IN_1_0
UmberFeature *umber_registry_lookup (UmberRegistry *self, UmberFeatureKind kind, const char *name);
UMBER_AVAILABLE_IN_1_0
UmberFeature *umber_registry_find_for_file (UmberRegistry *self, UmberFeatureKind kind,
                                            const char *name);
UMBER_AVAILABLE_IN_1_0
GPtrArray *umber_registry_list_features (UmberRegistry *self);
UMBER_AVAILABLE_IN_1_0
char **umber_registry_list_pipelines (UmberRegistry *self);
UMBER_AVAILABLE_IN_1_0
char *umber_registry_dup_pipeline_summary (UmberRegistry *self, const char *name, GError **error);
UMBER_AVAILABLE_IN_1_0
char **umber_registry_list_problems (UmberRegistry *self);

G_END_DECLS
