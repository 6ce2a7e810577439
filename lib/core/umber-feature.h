/* A front end, a pass, a back end or a serializer, as a registry lists it. */

#pragma once

#include <glib-object.h>

#include "umber-version.h"

G_BEGIN_DECLS

/**
 * UmberFeatureKind:
 * @UMBER_FEATURE_FRONTEND: implements [iface@Umber.Frontend]
 * @UMBER_FEATURE_PASS: implements [iface@Umber.Pass]
 * @UMBER_FEATURE_BACKEND: implements [iface@Umber.Backend]
 * @UMBER_FEATURE_SERIALIZER: implements [iface@Umber.Serializer]
 *
 * What a feature does. Features of different kinds may share a name.
 *
 * Since: 1.0
 */
typedef enum
{
  UMBER_FEATURE_FRONTEND,
  UMBER_FEATURE_PASS,
  UMBER_FEATURE_BACKEND,
  UMBER_FEATURE_SERIALIZER,
} UmberFeatureKind;

#define UMBER_TYPE_FEATURE (umber_feature_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberFeature, umber_feature, UMBER, FEATURE, GObject)

UMBER_AVAILABLE_IN_1_0
const char *umber_feature_get_name (UmberFeature *self);
UMBER_AVAILABLE_IN_1_0
UmberFeatureKind umber_feature_get_kind (UmberFeature *self);
UMBER_AVAILABLE_IN_1_0
const char *umber_feature_get_summary (UmberFeature *self);
UMBER_AVAILABLE_IN_1_0
const char *const *umber_feature_get_extensions (UmberFeature *self);
UMBER_AVAILABLE_IN_1_0
const char *umber_feature_get_plugin_name (UmberFeature *self);
UMBER_AVAILABLE_IN_1_0
GPtrArray *umber_feature_list_options (UmberFeature *self, GError **error);

G_END_DECLS
