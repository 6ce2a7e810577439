/* What a pipeline needs of a context, and features do not. */

#pragma once

#include "umber-access-private.h"
#include "umber-context.h"
#include "umber-pipeline.h"

typedef struct
{
  const char *name; /* interned */
  guint64 amount;
} UmberStatistic;

/* Between these two the context serves only the calling thread, and after them its request may change
 * again. The module is closed to the checked API for good, unless what held before is restored. */
UmberAccess umber_context_begin (UmberContext *self, UmberPipeline *pipeline);
void umber_context_end (UmberContext *self);
/* Calls @function where @feature may run, and lends it the context. An application's feature gets
 * @rights to the module too. */
gboolean umber_context_lend (UmberContext *self, UmberFeature *feature, UmberRights rights,
                             GSourceFunc function, gpointer data, GError **error);

/* Whether the calling thread may change it now. */
gboolean umber_context_is_usable (UmberContext *self);

void umber_context_set_module (UmberContext *self, UmberModule *module);
gboolean umber_context_has_untaken_specializations (UmberContext *self);
GPtrArray *umber_context_steal_diagnostics (UmberContext *self);

/* NULL if none was set. */
GBytes *umber_context_get_code (UmberContext *self);
GBytes *umber_context_steal_code (UmberContext *self);
/* Of UmberStatistic, or NULL if there is none. */
GArray *umber_context_steal_statistics (UmberContext *self);
char **umber_context_dup_dependencies (UmberContext *self);
