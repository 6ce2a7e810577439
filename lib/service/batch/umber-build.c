/* Threads take the shaders by number, and write their files as they go, so memory does not grow
 * with the batch.
 *
 * An output must never replace an input, and which files are included is known only once all
 * shaders are compiled. So a shader that would replace a text file is held back for a second round.
 * Any other file can be an input only as a source, and those are known from the start. */

#include "umber-build-private.h"

#include "umber-debug-private.h"
#include "umber-feature-private.h"
#include "umber-job-private.h"

/* Past this, what is held back is dropped, and made again in the second round. */
#define MAX_HELD_BYTES (64 << 20)

/* The compiler and the file system drive each other out of the processor's caches, so small
 * shaders are read, compiled and written in bursts. */
#define MAX_BURST 64
#define MAX_BURST_TIME (10 * G_TIME_SPAN_MILLISECOND)

/* So do the front end, the passes and the back end. A gang of small shaders goes through each before
 * the next. One whose phase takes longer than this gains nothing by waiting, and is finished at
 * once, so a gang never holds two large modules. */
#define MAX_GANG 8
#define MAX_PHASE_TIME G_TIME_SPAN_MILLISECOND

typedef struct
{
  UmberBuild *build;
  UmberJob jobs[MAX_GANG];
  UmberTask ready[MAX_BURST];
  guint n_ready;
  gint64 burst_began_at;
} Worker;

/* Without an @error, the diagnostics tell why. */
static void
report_failure (UmberBuild   *build,
                guint         number,
                const GError *error)
{
  LOCK_UNTIL_RETURN (build);

  if (error != NULL)
    umber_batch_report_add_error (build->report, number, UMBER_SEVERITY_ERROR, error);
  g_array_append_val (build->report->failed, number);
}

static void
report_success (UmberBuild *build,
                UmberTask  *task)
{
  char *outputs = task->memento != NULL ? umber_build_describe_outputs (build, task->number) : NULL;
  LOCK_UNTIL_RETURN (build);

  build->report->n_compiled += task->was_compiled;
  build->report->n_reused += !task->was_compiled;
  build->report->n_changed += task->delivery.n_outputs > 0;
  if (outputs != NULL)
    g_hash_table_insert (build->memory, outputs, g_steal_pointer (&task->memento));
}

static UmberFileSet *
get_inputs (UmberBuild *build)
{
  LOCK_UNTIL_RETURN (build);

  if (build->inputs == NULL)
    {
      build->inputs = umber_file_set_new ();
      for (guint i = 0; i < build->plan->families->len; i++)
        umber_file_set_add (build->inputs,
                            g_array_index (build->plan->families, UmberFamily, i).path);
    }
  return build->inputs;
}

static void
hold (UmberBuild *build,
      UmberTask  *task)
{
  LOCK_UNTIL_RETURN (build);

  build->held_bytes += umber_delivery_get_size (&task->delivery);
  if (build->held_bytes > MAX_HELD_BYTES)
    umber_delivery_clear (&task->delivery);
  g_array_append_val (build->held, *task);
  *task = (UmberTask) { 0 };
}

static void
deliver (UmberBuild *build,
         UmberTask  *task)
{
  UmberDelivery *delivery = &task->delivery;
  g_autoptr (GError) error = NULL;

  umber_delivery_drop_unchanged (delivery);
  if (delivery->replaces_text && !build->is_second_round)
    hold (build, task);
  else if (umber_write_outputs (delivery->outputs, delivery->n_outputs,
                                delivery->replaces ? get_inputs (build) : NULL, TRUE, &error))
    report_success (build, task);
  else
    report_failure (build, task->number, error);
}

static void
end_burst (Worker *worker)
{
  for (guint i = 0; i < worker->n_ready; i++)
    {
      deliver (worker->build, &worker->ready[i]);
      umber_task_clear (&worker->ready[i]);
    }
  worker->n_ready = 0;
  worker->burst_began_at = g_get_monotonic_time ();
}

static guint
get_shader_number (const UmberBuild *build,
                   guint             index)
{
  return build->settings->shard + index * MAX (build->settings->n_shards, 1);
}

/* The snapshot keeps each source, or its fault, for whichever thread takes the shader. */
static void
read_burst (const UmberBuild *build,
            guint             first)
{
  for (guint index = first; index < MIN (first + MAX_BURST, build->n_tasks); index++)
    {
      UmberShader shader = umber_plan_get_shader (build->plan, get_shader_number (build, index));
      const UmberPlace *place = umber_snapshot_look (build->snapshot, shader.family->path);

      if (place->is_regular)
        umber_snapshot_file_read (place->file, NULL);
    }
}

static UmberTask
take_task (UmberBuild *build,
           guint       index)
{
  UmberTask task = { get_shader_number (build, index) };

  if (build->is_second_round)
    {
      task = g_array_index (build->held, UmberTask, index);
      g_array_index (build->held, UmberTask, index) = (UmberTask) { 0 };
    }
  else if (index % MAX_BURST == 0)
    read_burst (build, index);
  return task;
}

/* Without @is_ready the task has failed. */
static void
end_task (Worker       *worker,
          UmberTask    *task,
          gboolean      is_ready,
          const GError *error)
{
  if (is_ready)
    worker->ready[worker->n_ready++] = *task;
  else
    {
      report_failure (worker->build, task->number, error);
      umber_task_clear (task);
    }

  if (!worker->build->is_second_round)
    g_atomic_int_inc (&worker->build->progress->n_done);
  if (worker->n_ready == MAX_BURST ||
      g_get_monotonic_time () - worker->burst_began_at > MAX_BURST_TIME)
    end_burst (worker);
}

/* Says whether the job now waits for the rest of its gang. If not, it has ended. */
static gboolean
run_phase (Worker   *worker,
           UmberJob *job)
{
  gint64 began_at = g_get_monotonic_time ();
  g_autoptr (GError) error = NULL;
  gboolean is_ready;

  while (umber_job_advance (job))
    if (g_get_monotonic_time () - began_at < MAX_PHASE_TIME)
      return TRUE;

  is_ready = umber_job_end (job, &error);
  end_task (worker, &job->task, is_ready, error);
  return FALSE;
}

/* As run_phase(). A task that was held back may have its outputs still. */
static gboolean
start_job (Worker    *worker,
           UmberJob  *job,
           UmberTask  task)
{
  UmberBuild *build = worker->build;

  if (task.delivery.n_outputs > 0)
    {
      end_task (worker, &task, TRUE, NULL);
      return FALSE;
    }

  job->build = build;
  if (job->tracer == NULL)
    job->tracer = umber_tracer_new (build->snapshot, build->plan->registry,
                                    build->recipe_digests != NULL);
  umber_job_begin (job, task);
  return run_phase (worker, job);
}

/* Gangs shrink towards the end, so that the threads finish together. What is printed for debugging
 * stays in order. */
static guint
choose_gang_size (UmberBuild *build)
{
  guint n_taken = MIN ((guint) g_atomic_int_get (&build->next_task), build->n_tasks);

  if (umber_debug_is_on (UMBER_DEBUG_PRINT | UMBER_DEBUG_TIME))
    return 1;
  return CLAMP ((build->n_tasks - n_taken) / build->n_threads / 2, 1, MAX_GANG);
}

static gboolean
claim_index (UmberBuild *build,
             guint      *index)
{
  *index = g_atomic_int_add (&build->next_task, 1);
  return *index < build->n_tasks &&
         !(build->cancellable != NULL && g_cancellable_is_cancelled (build->cancellable));
}

/* Says whether there were tasks left to make one. */
static gboolean
run_gang (Worker *worker)
{
  UmberBuild *build = worker->build;
  UmberJob *waiting[MAX_GANG];
  guint n_waiting = 0, index;

  while (n_waiting < choose_gang_size (build) && claim_index (build, &index))
    {
      waiting[n_waiting] = &worker->jobs[n_waiting];
      if (start_job (worker, waiting[n_waiting], take_task (build, index)))
        n_waiting++;
    }
  if (n_waiting == 0)
    return FALSE;

  while (n_waiting > 0)
    {
      guint n_members = n_waiting;

      n_waiting = 0;
      for (guint i = 0; i < n_members; i++)
        if (run_phase (worker, waiting[i]))
          waiting[n_waiting++] = waiting[i];
    }
  return TRUE;
}

static gpointer
work (gpointer data)
{
  Worker worker = { data };

  while (run_gang (&worker))
    continue;

  end_burst (&worker);
  for (guint i = 0; i < MAX_GANG; i++)
    g_clear_pointer (&worker.jobs[i].tracer, umber_tracer_free);
  return NULL;
}

/* The calling thread works too. Where the system grants fewer threads, those do it all. */
static void
run_round (UmberBuild *build,
           guint       n_tasks)
{
  g_autoptr (GPtrArray) threads = g_ptr_array_new ();
  GThread *thread;

  build->n_tasks = n_tasks;
  build->next_task = 0;
  while (threads->len + 1 < MIN (build->n_threads, n_tasks) &&
         (thread = g_thread_try_new ("umber-batch", work, build, NULL)) != NULL)
    g_ptr_array_add (threads, thread);
  work (build);
  for (guint i = 0; i < threads->len; i++)
    g_thread_join (threads->pdata[i]);
}

/* Other threads would wait in vain for a feature that may run only on the caller's. Any in the
 * registry counts, since a shader picks its own front end and lowerings. */
static guint
count_threads (const UmberBuild *build)
{
  guint n_wanted = build->settings->n_threads;
  g_autoptr (GPtrArray) features = NULL;

  if (n_wanted == 1)
    return 1;

  features = umber_registry_list_features (build->plan->registry);
  for (guint i = 0; i < features->len; i++)
    if (UMBER_FEATURE (features->pdata[i])->home.context != NULL)
      return 1;
  return n_wanted > 0 ? n_wanted : g_get_num_processors ();
}

static UmberDigest *
digest_recipes (const UmberPlan *plan)
{
  g_autofree UmberDigest *digests = g_new (UmberDigest, plan->recipes->len);

  for (guint i = 0; i < plan->recipes->len; i++)
    {
      const UmberRecipe *recipe = plan->recipes->pdata[i];
      g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

      umber_checksum_add_number (checksum, recipe->reflects + (recipe->unstripped != NULL));
      if (!umber_checksum_add_pipeline (checksum, recipe->pipeline))
        return NULL;
      digests[i] = umber_checksum_finish (checksum);
    }

  return g_steal_pointer (&digests);
}

static void
run_rounds (UmberBuild *build)
{
  guint stride = MAX (build->settings->n_shards, 1);
  guint n_shaders = (build->plan->n_shaders + stride - 1 - build->settings->shard) / stride;

  build->n_threads = count_threads (build);
  g_atomic_int_set (&build->progress->n_done, 0);
  g_atomic_int_set (&build->progress->n_shaders, n_shaders);
  run_round (build, n_shaders);

  if (build->held->len > 0)
    {
      umber_snapshot_list_files (build->snapshot, get_inputs (build));
      build->is_second_round = TRUE;
      run_round (build, build->held->len);
    }
  g_atomic_int_set (&build->progress->n_shaders, 0);
}

UmberBatchReport *
umber_plan_build (const UmberBatchSettings  *settings,
                  UmberPlan                 *plan,
                  UmberSnapshot             *snapshot,
                  GHashTable               **memory,
                  UmberProgress             *progress,
                  GCancellable              *cancellable,
                  GError                   **error)
{
  g_autoptr (UmberBatchReport) report = umber_batch_report_new (plan, settings->shard,
                                                                settings->n_shards);
  g_autofree UmberDigest *digests = settings->cache || memory ? digest_recipes (plan) : NULL;
  g_autoptr (GHashTable) old_memory = memory != NULL ? g_steal_pointer (memory) : NULL;
  g_autoptr (GArray) held = g_array_new (FALSE, FALSE, sizeof (UmberTask));
  UmberBuild build = {
    settings, plan, snapshot, cancellable, progress, digests,
    .gathers_inputs = settings->depfile != NULL || settings->n_shards > 0,
    .old_memory = old_memory, .report = report, .held = held,
  };

  /* What is remembered of a shader does not include its inputs. */
  if (memory != NULL && !build.gathers_inputs)
    *memory = build.memory =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, umber_memento_free);

  g_array_set_clear_func (held, (GDestroyNotify) umber_task_clear);
  g_mutex_init (&build.mutex);
  run_rounds (&build);
  g_mutex_clear (&build.mutex);
  g_clear_pointer (&build.inputs, g_hash_table_unref);

  if (cancellable != NULL && g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  umber_batch_report_finish (report);
  return g_steal_pointer (&report);
}
