/* What the threads of a batch share, and the work on one of its shaders. */

#pragma once

#include "umber-build-private.h"
#include "umber-cache-private.h"
#include "umber-delivery-private.h"
#include "umber-run-private.h"

/* What a watch remembers of a shader that is in place. */
typedef struct
{
  GBytes *trail;
  UmberDigest key;
  GPtrArray *diagnostics; /* or NULL */
} UmberMemento;

/* A shader on its way. */
typedef struct
{
  guint number;
  gboolean was_compiled;
  UmberMemento *memento; /* NULL unless there is a watch, and the shader's key can be known */
  UmberDelivery delivery;
} UmberTask;

typedef struct
{
  const UmberBatchSettings *settings;
  const UmberPlan *plan;
  UmberSnapshot *snapshot;
  GCancellable *cancellable;
  UmberProgress *progress;
  UmberDigest *recipe_digests; /* NULL if nothing is to be reused */
  gboolean gathers_inputs;
  GHashTable *old_memory;
  guint n_threads;

  /* Of the round in progress */
  gboolean is_second_round;
  guint n_tasks;
  int next_task;
  UmberFileSet *inputs; /* made when first needed */

  GMutex mutex; /* for all below */
  UmberBatchReport *report;
  GHashTable *memory; /* by umber_build_describe_outputs() */
  GArray *held;
  gsize held_bytes;
} UmberBuild;

#define LOCK_UNTIL_RETURN(build) \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(build)->mutex)

/* Fills in a task's delivery, by a compile or from what an earlier one left. */
typedef struct
{
  UmberBuild *build;
  UmberTracer *tracer; /* it outlasts the job, and serves the next */
  UmberTask task;

  UmberShader shader;
  UmberRequest *request;
  UmberCacheQuery query;
  gboolean is_in_place;
  UmberResult *cached;
  gboolean is_compiling;
  UmberCompile compile;
  GError *error;
} UmberJob;

void umber_job_begin (UmberJob *self, UmberTask task);
/* Runs a phase of the compile, if there is one, and says whether another follows. */
gboolean umber_job_advance (UmberJob *self);
/* FALSE without an error means that the shader is bad. The caller takes the task. */
gboolean umber_job_end (UmberJob *self, GError **error);

void umber_task_clear (UmberTask *task);
void umber_memento_free (gpointer data);

/* A text that changes if one of a shader's files is renamed, removed or written by anybody. */
char *umber_build_describe_outputs (const UmberBuild *build, guint number);
