/* The IR as objects whose every call is checked, for languages other than C. Plugins in C use the
 * plain handles of umber-value.h and umber-region.h, which cost nothing and check nothing. */

#pragma once

#include "umber-attribute.h"
#include "umber-ir-type.h"

G_BEGIN_DECLS

#define UMBER_TYPE_IR_VALUE (umber_ir_value_get_type ())
#define UMBER_TYPE_IR_REGION (umber_ir_region_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberIrValue, umber_ir_value, UMBER, IR_VALUE, GObject)
UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberIrRegion, umber_ir_region, UMBER, IR_REGION, GObject)

UMBER_AVAILABLE_IN_1_0
UmberIrValue *umber_literal (const GValue *literal);

UMBER_AVAILABLE_IN_1_0
guint umber_ir_value_get_id (UmberIrValue *self);
UMBER_AVAILABLE_IN_1_0
gboolean umber_ir_value_is_removed (UmberIrValue *self, GError **error);
UMBER_AVAILABLE_IN_1_0
const char *umber_ir_value_get_op (UmberIrValue *self, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrType *umber_ir_value_get_value_type (UmberIrValue *self, GError **error);
UMBER_AVAILABLE_IN_1_0
const char *umber_ir_value_get_name (UmberIrValue *self, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberValueFlags umber_ir_value_get_flags (UmberIrValue *self, GError **error);
UMBER_AVAILABLE_IN_1_0
guint32 umber_ir_value_get_location (UmberIrValue *self, GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_ir_value_is_pure (UmberIrValue *self, GError **error);
UMBER_AVAILABLE_IN_1_0
GValue *umber_ir_value_get_constant (UmberIrValue *self, GError **error);
UMBER_AVAILABLE_IN_1_0
GValue *umber_ir_value_get_attribute (UmberIrValue *self, UmberAttribute attribute, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrValue *umber_ir_value_get_operand (UmberIrValue *self, const char *name, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrValue **umber_ir_value_get_operands (UmberIrValue *self, guint *length, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrValue **umber_ir_value_find_users (UmberIrValue *self, guint *length, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrRegion *umber_ir_value_get_parent (UmberIrValue *self, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrRegion **umber_ir_value_get_regions (UmberIrValue *self, guint *length, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrValue **umber_ir_value_get_results (UmberIrValue *self, guint *length, GError **error);

UMBER_AVAILABLE_IN_1_0
gboolean umber_ir_value_set_name (UmberIrValue *self, const char *name, GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_ir_value_set_flags (UmberIrValue *self, UmberValueFlags flags, GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_ir_value_set_attribute (UmberIrValue *self, UmberAttribute attribute,
                                       const GValue *setting, GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_ir_value_set_operand (UmberIrValue *self, const char *name, const GValue *operand,
                                     GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_ir_value_set_operands (UmberIrValue *self, UmberIrValue **operands, guint n_operands,
                                      GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrValue *umber_ir_value_add_result (UmberIrValue *self, UmberIrType *type, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrRegion *umber_ir_value_add_case (UmberIrValue *self, UmberIrValue **labels, guint n_labels,
                                        GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_ir_value_replace (UmberIrValue *self, const GValue *replacement, GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_ir_value_remove (UmberIrValue *self, GError **error);

UMBER_AVAILABLE_IN_1_0
UmberIrValue *umber_ir_region_get_owner (UmberIrRegion *self, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrValue **umber_ir_region_get_instructions (UmberIrRegion *self, guint *length,
                                                 GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrValue **umber_ir_region_walk (UmberIrRegion *self, guint *length, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrValue **umber_ir_region_get_labels (UmberIrRegion *self, guint *length, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrValue **umber_ir_region_get_parameters (UmberIrRegion *self, guint *length, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrValue *umber_ir_region_add_parameter (UmberIrRegion *self, UmberIrType *type,
                                             GError **error);

G_END_DECLS
