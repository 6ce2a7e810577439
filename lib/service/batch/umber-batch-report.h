/* How a batch went. */

#pragma once

#include <gio/gio.h>

#include "umber-version.h"

G_BEGIN_DECLS

#define UMBER_TYPE_BATCH_REPORT (umber_batch_report_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberBatchReport, umber_batch_report, UMBER, BATCH_REPORT, GObject)

UMBER_AVAILABLE_IN_1_0
guint umber_batch_report_get_n_shaders (UmberBatchReport *self);
UMBER_AVAILABLE_IN_1_0
guint umber_batch_report_get_n_compiled (UmberBatchReport *self);
UMBER_AVAILABLE_IN_1_0
guint umber_batch_report_get_n_reused (UmberBatchReport *self);
UMBER_AVAILABLE_IN_1_0
guint umber_batch_report_get_n_failed (UmberBatchReport *self);
UMBER_AVAILABLE_IN_1_0
guint umber_batch_report_get_n_changed (UmberBatchReport *self);

UMBER_AVAILABLE_IN_1_0
GListModel *umber_batch_report_get_diagnostics (UmberBatchReport *self);
UMBER_AVAILABLE_IN_1_0
char *umber_batch_report_to_json (UmberBatchReport *self);

G_END_DECLS
