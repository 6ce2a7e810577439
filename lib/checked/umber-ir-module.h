/* The checked ways into a module, and to and from its stored forms. */

#pragma once

#include "umber-ir-value.h"

G_BEGIN_DECLS

UMBER_AVAILABLE_IN_1_0
UmberIrRegion *umber_module_get_root_region (UmberModule *self, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrValue **umber_module_find (UmberModule *self, const char *op, guint *length, GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_module_check (UmberModule *self, GError **error);

UMBER_AVAILABLE_IN_1_0
GBytes *umber_module_serialize (UmberModule *self, const char *serializer, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberModule *umber_module_deserialize (const char *serializer, GBytes *bytes, GError **error);

G_END_DECLS
