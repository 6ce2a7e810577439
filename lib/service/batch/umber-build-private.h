/* Compiles the shaders of a plan, here or on a cluster. */

#pragma once

#include "umber-batch-report-private.h"

/* Other threads read it meanwhile, atomically. */
typedef struct
{
  int n_done;
  int n_shaders;
} UmberProgress;

/* umber-build.c. @memory is NULL, or points to what the last round of a watch left for the next,
 * which is NULL at first. It fails only if it is cancelled. */
UmberBatchReport *umber_plan_build (const UmberBatchSettings *settings, UmberPlan *plan,
                               UmberSnapshot *snapshot, GHashTable **memory, UmberProgress *progress,
                               GCancellable *cancellable, GError **error);

/* umber-slurm.c */
UmberBatchReport *umber_plan_build_on_slurm (const UmberBatchSettings *settings, UmberPlan *plan,
                                        GCancellable *cancellable, GError **error);
