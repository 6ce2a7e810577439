/* What a pipeline needs of a context, and features do not. */

#pragma once

#include "umber-context.h"
#include "umber-pipeline.h"

/* For its settings, and its choice of what to do with warnings. */
gboolean umber_context_has_untaken_specializations (UmberContext *self);
void umber_context_set_pipeline (UmberContext *self, UmberPipeline *pipeline);
guint umber_context_count_diagnostics (UmberContext *self);

/* NULL if none was set. */
GBytes *umber_context_get_code (UmberContext *self);
GBytes *umber_context_steal_code (UmberContext *self);
char **umber_context_dup_dependencies (UmberContext *self);
