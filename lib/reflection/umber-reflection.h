/* A shader's interface: its entry points, resources and constants. */

#pragma once

#include "umber-entry-point.h"
#include "umber-resource.h"

G_BEGIN_DECLS

#define UMBER_TYPE_REFLECTION (umber_reflection_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberReflection, umber_reflection, UMBER, REFLECTION, UmberReflected)

UMBER_AVAILABLE_IN_1_0
UmberReflection *umber_reflection_new_from_json (const char *json, GError **error);
UMBER_AVAILABLE_IN_1_0
char *umber_reflection_to_json (UmberReflection *self);

UMBER_AVAILABLE_IN_1_0
GPtrArray *umber_reflection_get_entry_points (UmberReflection *self);
UMBER_AVAILABLE_IN_1_0
UmberEntryPoint *umber_reflection_find_entry_point (UmberReflection *self, const char *name);
UMBER_AVAILABLE_IN_1_0
GPtrArray *umber_reflection_get_resources (UmberReflection *self);
UMBER_AVAILABLE_IN_1_0
UmberResource *umber_reflection_find_resource (UmberReflection *self, const char *name);
UMBER_AVAILABLE_IN_1_0
GPtrArray *umber_reflection_get_specialization_constants (UmberReflection *self);
UMBER_AVAILABLE_IN_1_0
GPtrArray *umber_reflection_get_payloads (UmberReflection *self);
UMBER_AVAILABLE_IN_1_0
GPtrArray *umber_reflection_get_combined_samplers (UmberReflection *self);

G_END_DECLS
