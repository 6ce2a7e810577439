/* What all parts of a reflection have in common. */

#pragma once

#include <glib-object.h>

#include "umber-version.h"

G_BEGIN_DECLS

#define UMBER_TYPE_REFLECTED (umber_reflected_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_DERIVABLE_TYPE (UmberReflected, umber_reflected, UMBER, REFLECTED, GObject)

struct _UmberReflectedClass
{
  /*< private >*/
  GObjectClass parent_class;
  gpointer padding[4];
};

UMBER_AVAILABLE_IN_1_0
const char *umber_reflected_get_name (UmberReflected *self);
UMBER_AVAILABLE_IN_1_0
const char *umber_reflected_get_target_name (UmberReflected *self);

UMBER_AVAILABLE_IN_1_0
GVariant *umber_reflected_get_fact (UmberReflected *self, const char *key);
UMBER_AVAILABLE_IN_1_0
GVariant *umber_reflected_get_target_fact (UmberReflected *self, const char *key);

G_END_DECLS
