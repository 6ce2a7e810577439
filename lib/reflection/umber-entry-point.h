/* Entry points with their inputs and outputs, as reflection shows them. */

#pragma once

#include "umber-data-type.h"

G_BEGIN_DECLS

#define UMBER_TYPE_ENTRY_POINT (umber_entry_point_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberEntryPoint, umber_entry_point, UMBER, ENTRY_POINT, UmberReflected)

#define UMBER_TYPE_VARYING (umber_varying_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberVarying, umber_varying, UMBER, VARYING, UmberReflected)

UMBER_AVAILABLE_IN_1_0
UmberStage umber_entry_point_get_stage (UmberEntryPoint *self);
UMBER_AVAILABLE_IN_1_0
GPtrArray *umber_entry_point_get_inputs (UmberEntryPoint *self);
UMBER_AVAILABLE_IN_1_0
GPtrArray *umber_entry_point_get_outputs (UmberEntryPoint *self);
UMBER_AVAILABLE_IN_1_0
guint umber_entry_point_get_workgroup_size (UmberEntryPoint *self, guint axis);

UMBER_AVAILABLE_IN_1_0
gint64 umber_varying_get_location (UmberVarying *self);
UMBER_AVAILABLE_IN_1_0
const char *umber_varying_get_builtin (UmberVarying *self);
UMBER_AVAILABLE_IN_1_0
const char *umber_varying_get_semantic (UmberVarying *self);
UMBER_AVAILABLE_IN_1_0
gboolean umber_varying_get_used (UmberVarying *self);
UMBER_AVAILABLE_IN_1_0
UmberDataType *umber_varying_get_data_type (UmberVarying *self);

G_END_DECLS
