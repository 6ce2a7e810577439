/* Builds any op by its name, and checks it against the op table first. */

#pragma once

#include "umber-ir-value.h"

G_BEGIN_DECLS

#define UMBER_TYPE_IR_BUILDER (umber_ir_builder_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberIrBuilder, umber_ir_builder, UMBER, IR_BUILDER, GObject)

UMBER_AVAILABLE_IN_1_0
UmberIrBuilder *umber_ir_builder_new_at_end (UmberIrRegion *region, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrBuilder *umber_ir_builder_new_before (UmberIrValue *instruction, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrBuilder *umber_ir_builder_new_after (UmberIrValue *instruction, GError **error);

UMBER_AVAILABLE_IN_1_0
void umber_ir_builder_set_location (UmberIrBuilder *self, guint32 location);

UMBER_AVAILABLE_IN_1_0
UmberIrValue *umber_ir_builder_build (UmberIrBuilder *self, const char *op, UmberIrValue **operands,
                                      guint n_operands, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberIrValue *umber_ir_builder_build_typed (UmberIrBuilder *self, const char *op, UmberIrType *type,
                                            UmberIrValue **operands, guint n_operands,
                                            GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_ir_builder_move_here (UmberIrBuilder *self, UmberIrValue *instruction,
                                     GError **error);

G_END_DECLS
