/* A report while it is put together. One thread adds to it at a time, in any order of shaders: the
 * finished report does not show it. */

#pragma once

#include "umber-batch-report.h"
#include "umber-diagnostic.h"
#include "umber-plan-private.h"

/* An error or a warning, and all the shaders that have it. */
typedef struct
{
  GPtrArray *diagnostics; /* it and its notes, as the first of those shaders has them */
  guint first;
  guint position; /* among that shader's problems */
  GArray *shaders;
} UmberProblem;

struct _UmberBatchReport
{
  GObject parent_instance;

  UmberPlan *plan;
  guint shard;
  guint n_shards;

  guint n_compiled;
  guint n_reused;
  guint n_changed;
  GArray *failed;
  GHashTable *inputs; /* paths; gathered only for a depfile or a shard */

  GPtrArray *problems;
  GHashTable *problems_by_text;
  GListModel *diagnostics; /* made when asked for */
};

UmberBatchReport *umber_batch_report_new (UmberPlan *plan, guint shard, guint n_shards);

/* Takes @diagnostics, which must not be empty. */
void umber_batch_report_add_problem (UmberBatchReport *self, const guint *shaders, guint n_shaders,
                                     guint position, GPtrArray *diagnostics);
void umber_batch_report_add_diagnostics (UmberBatchReport *self, guint shader,
                                         GPtrArray *diagnostics);
/* For what has no place in a source. Files that fail for one cause are one problem. */
void umber_batch_report_add_error (UmberBatchReport *self, guint number, UmberSeverity severity,
                                   const GError *error);
void umber_batch_report_finish (UmberBatchReport *self);

/* umber-batch-report-json.c: the report of the whole batch, from those of all its shards. */
UmberBatchReport *umber_batch_report_merge (UmberPlan *plan, const char *const *paths,
                                            GError **error);
