/* Puts a batch's files in place. One that already has the right contents is left alone. */

#pragma once

#include "umber-batch-report-private.h"

/* The files of one shader. */
typedef struct
{
  UmberOutput outputs[UMBER_N_OUTPUT_KINDS]; /* it owns what they point to */
  guint n_outputs;
  gboolean replaces;
  gboolean replaces_text; /* so it may be about to overwrite somebody's include */
} UmberDelivery;

void umber_delivery_clear (UmberDelivery *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UmberDelivery, umber_delivery_clear)

gboolean umber_delivery_prepare (UmberDelivery *self, const UmberPlan *plan,
                                 const UmberShader *shader, UmberResult *result, GError **error);
/* Leaves the outputs that differ from what is on disk, and notes what they would replace. */
void umber_delivery_drop_unchanged (UmberDelivery *self);
gsize umber_delivery_get_size (const UmberDelivery *self);

/* The index, the report, the depfile and the stamp, as far as they are wanted. None replaces a file
 * of @snapshot's, or an input that @report knows of. */
gboolean umber_deliver_summaries (const UmberBatchSettings *settings, UmberBatchReport *report,
                                  UmberSnapshot *snapshot, GError **error);
