/* What a compile gives: code, diagnostics, dependencies and reflection. */

#pragma once

#include "umber-executable.h"
#include "umber-gio-types.h"
#include "umber-reflection.h"

G_BEGIN_DECLS

#define UMBER_TYPE_RESULT (umber_result_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberResult, umber_result, UMBER, RESULT, GObject)

UMBER_AVAILABLE_IN_1_0
gboolean umber_result_get_succeeded (UmberResult *self);
UMBER_AVAILABLE_IN_1_0
GBytes *umber_result_get_code (UmberResult *self);
UMBER_AVAILABLE_IN_1_0
GListModel *umber_result_get_diagnostics (UmberResult *self);
UMBER_AVAILABLE_IN_1_0
guint umber_result_get_n_diagnostics (UmberResult *self);
UMBER_AVAILABLE_IN_1_0
UmberDiagnostic *umber_result_get_diagnostic (UmberResult *self, guint index);
UMBER_AVAILABLE_IN_1_0
const char *const *umber_result_get_dependencies (UmberResult *self);
UMBER_AVAILABLE_IN_1_0
GVariant *umber_result_dup_statistics (UmberResult *self);
UMBER_AVAILABLE_IN_1_0
UmberReflection *umber_result_get_reflection (UmberResult *self);

UMBER_AVAILABLE_IN_1_0
UmberExecutable *umber_result_create_executable (UmberResult *self, const char *entry,
                                                 GError **error);

G_END_DECLS
