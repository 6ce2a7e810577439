/* Builds the shaders of a manifest. */

#pragma once

#include "umber-batch-report.h"
#include "umber-disk-cache.h"
#include "umber-pipeline.h"
#include "umber-registry.h"

G_BEGIN_DECLS

/**
 * UmberBatchWatcher:
 * @report: (nullable): how the round went, or `NULL` if the batch could not be run
 * @error: (nullable): why not
 * @user_data: (closure): what was given with the function
 *
 * Hears of each round of [method@Umber.Batch.watch].
 *
 * Returns: whether to go on watching
 * Since: 1.0
 */
typedef gboolean (*UmberBatchWatcher) (UmberBatchReport *report, const GError *error,
                                       gpointer user_data);

/**
 * UmberBatchVisitor:
 * @output: (type filename): the name that the shader's code has in the output folder
 * @pipeline: what compiled it
 * @result: what its compile gave
 * @user_data: (closure): what was given with the function
 *
 * Hears of each shader of [method@Umber.Batch.visit].
 *
 * Since: 1.0
 */
typedef void (*UmberBatchVisitor) (const char *output, UmberPipeline *pipeline, UmberResult *result,
                                   gpointer user_data);

#define UMBER_TYPE_BATCH (umber_batch_get_type ())

UMBER_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (UmberBatch, umber_batch, UMBER, BATCH, GObject)

UMBER_AVAILABLE_IN_1_0
UmberBatch *umber_batch_new (const char *manifest, UmberRegistry *registry);

UMBER_AVAILABLE_IN_1_0
void umber_batch_set_cache (UmberBatch *self, UmberDiskCache *cache);
UMBER_AVAILABLE_IN_1_0
void umber_batch_set_n_threads (UmberBatch *self, guint n_threads);
UMBER_AVAILABLE_IN_1_0
void umber_batch_set_shard (UmberBatch *self, guint index, guint count);
UMBER_AVAILABLE_IN_1_0
void umber_batch_set_slurm (UmberBatch *self, guint n_tasks, const char *program,
                            const char *const *sbatch_arguments);

/* These win over the manifest. */
UMBER_AVAILABLE_IN_1_0
void umber_batch_set_output_dir (UmberBatch *self, const char *path);
UMBER_AVAILABLE_IN_1_0
void umber_batch_add_define (UmberBatch *self, const char *name, const char *value);
UMBER_AVAILABLE_IN_1_0
void umber_batch_set_option (UmberBatch *self, const char *name, const char *value);

UMBER_AVAILABLE_IN_1_0
void umber_batch_set_report_path (UmberBatch *self, const char *path);
UMBER_AVAILABLE_IN_1_0
void umber_batch_set_stamp (UmberBatch *self, const char *stamp, const char *depfile);

UMBER_AVAILABLE_IN_1_0
UmberBatchReport *umber_batch_run (UmberBatch *self, GCancellable *cancellable, GError **error);
UMBER_AVAILABLE_IN_1_0
void umber_batch_run_async (UmberBatch *self, GCancellable *cancellable,
                            GAsyncReadyCallback callback, gpointer user_data);
UMBER_AVAILABLE_IN_1_0
UmberBatchReport *umber_batch_run_finish (UmberBatch *self, GAsyncResult *result, GError **error);
UMBER_AVAILABLE_IN_1_0
gboolean umber_batch_get_progress (UmberBatch *self, guint *n_done, guint *n_shaders);

UMBER_AVAILABLE_IN_1_0
void umber_batch_watch (UmberBatch *self, GCancellable *cancellable, UmberBatchWatcher watcher,
                        gpointer user_data);
UMBER_AVAILABLE_IN_1_0
gboolean umber_batch_visit (UmberBatch *self, GCancellable *cancellable, UmberBatchVisitor visitor,
                            gpointer user_data, GError **error);
UMBER_AVAILABLE_IN_1_0
UmberBatchReport *umber_batch_merge (UmberBatch *self, const char *const *reports, GError **error);

G_END_DECLS
