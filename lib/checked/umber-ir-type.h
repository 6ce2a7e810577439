/* A type as an object, and the checked way to make one. */

#pragma once

#include "umber-layout.h"

G_BEGIN_DECLS

#define UMBER_TYPE_IR_TYPE (umber_ir_type_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberIrType, umber_ir_type, UMBER, IR_TYPE, GObject)

UMBER_AVAILABLE_IN_1_0
UmberIrType *umber_ir_type_get_member (UmberIrType *self, guint index);
UMBER_AVAILABLE_IN_1_0
const char *umber_ir_type_get_member_name (UmberIrType *self, guint index);
UMBER_AVAILABLE_IN_1_0
gboolean umber_ir_type_get_member_layout (UmberIrType *self, guint index, guint *offset,
                                          guint *matrix_stride, gboolean *row_major);
UMBER_AVAILABLE_IN_1_0
char *umber_ir_type_to_string (UmberIrType *self);

UMBER_AVAILABLE_IN_1_0
UmberIrType *umber_type_cache_lookup (UmberTypeCache *self, const char *name, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrType *umber_type_cache_make_array (UmberTypeCache *self, UmberIrType *element, guint length,
                                          GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrType *umber_type_cache_make_struct (UmberTypeCache *self, const char *name,
                                           const char *const *member_names, guint n_member_names,
                                           UmberIrType **members, guint n_members, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrType *umber_type_cache_make_block (UmberTypeCache *self, UmberIrType *contents,
                                          UmberLayout layout, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrType *umber_type_cache_make_pointer (UmberTypeCache *self, UmberMode mode,
                                            UmberIrType *pointee, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrType *umber_type_cache_make_image (UmberTypeCache *self, UmberDimension dimension,
                                          UmberBase base, UmberImageFlags flags,
                                          UmberFormat format, GError **error);

G_END_DECLS
