/* A shader's interface: its entry points, resources and constants. */

#pragma once

#include <glib-object.h>

#include "umber-version.h"

G_BEGIN_DECLS

#define UMBER_TYPE_REFLECTION (umber_reflection_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberReflection, umber_reflection, UMBER, REFLECTION, GObject)

UMBER_AVAILABLE_IN_1_0
char *umber_reflection_to_json (UmberReflection *self);

G_END_DECLS
