/* Types and their members, as reflection shows them. */

#pragma once

#include "umber-enums.h"
#include "umber-reflected.h"

G_BEGIN_DECLS

#define UMBER_TYPE_DATA_TYPE (umber_data_type_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberDataType, umber_data_type, UMBER, DATA_TYPE, UmberReflected)

#define UMBER_TYPE_FIELD (umber_field_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberField, umber_field, UMBER, FIELD, UmberReflected)

UMBER_AVAILABLE_IN_1_0
UmberTypeKind umber_data_type_get_kind (UmberDataType *self);
UMBER_AVAILABLE_IN_1_0
UmberBase umber_data_type_get_base (UmberDataType *self);
UMBER_AVAILABLE_IN_1_0
guint umber_data_type_get_lanes (UmberDataType *self);
UMBER_AVAILABLE_IN_1_0
guint umber_data_type_get_columns (UmberDataType *self);
UMBER_AVAILABLE_IN_1_0
guint umber_data_type_get_rows (UmberDataType *self);
UMBER_AVAILABLE_IN_1_0
gint64 umber_data_type_get_length (UmberDataType *self);
UMBER_AVAILABLE_IN_1_0
guint umber_data_type_get_stride (UmberDataType *self);
UMBER_AVAILABLE_IN_1_0
UmberDataType *umber_data_type_get_element (UmberDataType *self);
UMBER_AVAILABLE_IN_1_0
guint umber_data_type_get_size (UmberDataType *self);
UMBER_AVAILABLE_IN_1_0
GPtrArray *umber_data_type_get_members (UmberDataType *self);
UMBER_AVAILABLE_IN_1_0
UmberField *umber_data_type_find_member (UmberDataType *self, const char *name);

UMBER_AVAILABLE_IN_1_0
UmberDataType *umber_field_get_data_type (UmberField *self);
UMBER_AVAILABLE_IN_1_0
guint umber_field_get_offset (UmberField *self);
UMBER_AVAILABLE_IN_1_0
guint umber_field_get_size (UmberField *self);
UMBER_AVAILABLE_IN_1_0
guint umber_field_get_matrix_stride (UmberField *self);
UMBER_AVAILABLE_IN_1_0
gboolean umber_field_get_row_major (UmberField *self);

G_END_DECLS
