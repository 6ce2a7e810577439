/* Threads take the shaders by number, and write their files as they go, so memory does not grow
 * with the batch.
 *
 * An output must never replace an input, and which files are included is known only once all
 * shaders are compiled. So a shader that would replace a text file is held back for a second round.
 * Any other file can be an input only as a source, and those are known from the start. */

#include "umber-build-private.h"

#include <stdint.h>
#include <sys/stat.h>

#include "umber-cache-private.h"
#include "umber-delivery-private.h"
#include "umber-feature-private.h"
#include "umber-result-private.h"

/* Past this, what is held back is dropped, and made again in the second round. */
#define MAX_HELD_BYTES (64 << 20)

/* The compiler and the file system drive each other out of the processor's caches, so small
 * shaders are read, compiled and written in bursts. */
#define MAX_BURST 32
#define MAX_BURST_TIME (10 * G_TIME_SPAN_MILLISECOND)

/* What a watch remembers of a shader that is in place. */
typedef struct
{
  GBytes *trail;
  UmberDigest key;
  GPtrArray *diagnostics; /* or NULL */
} Memory;

/* A shader on its way. */
typedef struct
{
  guint number;
  gboolean was_compiled;
  Memory *memory; /* NULL unless there is a watch, and the shader's key can be known */
  UmberDelivery delivery;
} Task;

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

  /* Of the round in progress */
  gboolean is_second_round;
  guint n_tasks;
  int next_task;
  UmberFileSet *inputs; /* made when first needed */

  GMutex mutex; /* for all below */
  UmberBatchReport *report;
  GHashTable *memory; /* by describe_outputs() */
  GArray *held;
  gsize held_bytes;
} Build;

typedef struct
{
  Build *build;
  UmberTracer *tracer;
  Task ready[MAX_BURST];
  guint n_ready;
  gint64 burst_began_at;
} Worker;

#define LOCK_UNTIL_RETURN(build) \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(build)->mutex)

static void
free_memory (gpointer data)
{
  Memory *memory = data;

  g_bytes_unref (memory->trail);
  g_clear_pointer (&memory->diagnostics, g_ptr_array_unref);
  g_free (memory);
}

static void
clear_task (Task *task)
{
  g_clear_pointer (&task->memory, free_memory);
  umber_delivery_clear (&task->delivery);
}

static GPtrArray *
share_diagnostics (GPtrArray *diagnostics)
{
  return diagnostics != NULL ? g_ptr_array_ref (diagnostics) : NULL;
}

static void
report_diagnostics (Build     *build,
                    guint      number,
                    GPtrArray *diagnostics)
{
  if (diagnostics != NULL)
    {
      LOCK_UNTIL_RETURN (build);

      umber_batch_report_add_diagnostics (build->report, number, diagnostics);
    }
}

static void
report_inputs (Build       *build,
               UmberResult *result)
{
  LOCK_UNTIL_RETURN (build);

  for (const char *const *path = umber_result_get_dependencies (result); *path != NULL; path++)
    if (!g_hash_table_contains (build->report->inputs, *path))
      g_hash_table_add (build->report->inputs, g_strdup (*path));
}

static void
warn_of_cache (Build  *build,
               guint   number,
               GError *error)
{
  LOCK_UNTIL_RETURN (build);

  umber_batch_report_add_error (build->report, number, UMBER_SEVERITY_WARNING, error);
}

/* Without an @error, the diagnostics tell why. */
static void
report_failure (Build        *build,
                guint         number,
                const GError *error)
{
  LOCK_UNTIL_RETURN (build);

  if (error != NULL)
    umber_batch_report_add_error (build->report, number, UMBER_SEVERITY_ERROR, error);
  g_array_append_val (build->report->failed, number);
}

/* A text that changes if one of a shader's files is renamed, removed or written by anybody. */
static char *
describe_outputs (const Build *build,
                  guint        number)
{
  UmberShader shader = umber_plan_get_shader (build->plan, number);
  g_autoptr (GString) list = g_string_new (NULL);

  for (UmberOutputKind kind = 0; kind < UMBER_N_OUTPUT_KINDS; kind++)
    {
      g_autofree char *path = umber_plan_locate_output (build->plan, &shader, kind);
      struct stat status;

      if (path != NULL && stat (path, &status) == 0)
        g_string_append_printf (list, "%jd %jd.%ld ", (intmax_t) status.st_size,
                                (intmax_t) status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
      g_string_append_c (g_string_append (list, path != NULL ? path : ""), '\n');
    }

  return g_strdup (list->str);
}

static void
report_success (Build *build,
                Task  *task)
{
  char *outputs = task->memory != NULL ? describe_outputs (build, task->number) : NULL;
  LOCK_UNTIL_RETURN (build);

  build->report->n_compiled += task->was_compiled;
  build->report->n_reused += !task->was_compiled;
  build->report->n_changed += task->delivery.n_outputs > 0;
  if (outputs != NULL)
    g_hash_table_insert (build->memory, outputs, g_steal_pointer (&task->memory));
}

static gboolean
find_key (const Worker      *worker,
          const UmberDigest *slot,
          GBytes            *trail,
          UmberDigest       *key)
{
  const UmberDigest *state = umber_tracer_get_state (worker->tracer, trail);

  if (state != NULL)
    *key = umber_cache_make_key (slot, state);
  return state != NULL;
}

static void
memorize (Task              *task,
          GBytes            *trail,
          const UmberDigest *key,
          GPtrArray         *diagnostics)
{
  g_clear_pointer (&task->memory, free_memory);
  task->memory = g_new (Memory, 1);
  *task->memory = (Memory) { g_bytes_ref (trail), *key, share_diagnostics (diagnostics) };
}

/* Whether the last round of a watch left the shader's files as they should be now. */
static gboolean
is_untouched (const Worker      *worker,
              Task              *task,
              const UmberDigest *slot)
{
  Build *build = worker->build;
  g_autofree char *outputs = describe_outputs (build, task->number);
  const Memory *old = g_hash_table_lookup (build->old_memory, outputs);
  UmberDigest key;

  if (old == NULL || !find_key (worker, slot, old->trail, &key) ||
      !umber_digest_equal (&key, &old->key))
    return FALSE;

  memorize (task, old->trail, &key, old->diagnostics);
  report_diagnostics (build, task->number, old->diagnostics);
  return TRUE;
}

static UmberResult *
compile (const Worker       *worker,
         const UmberFamily  *family,
         UmberRequest       *request,
         GError            **error)
{
  const UmberRecipe *recipe = family->recipe;
  GCancellable *cancellable = worker->build->cancellable;
  g_autoptr (UmberResult) result = NULL;
  g_autoptr (UmberResult) named = NULL;

  umber_tracer_begin (worker->tracer, request, family->shares_source,
                      worker->build->plan->n_shaders > 1);
  result = umber_pipeline_compile (recipe->pipeline, request, cancellable, error);
  if (result == NULL || !umber_result_get_succeeded (result) || !recipe->reflects)
    return g_steal_pointer (&result);

  if (recipe->unstripped != NULL &&
      (named = umber_pipeline_compile (recipe->unstripped, request, cancellable, error)) == NULL)
    return NULL;

  return umber_result_new_from_parts (
    g_bytes_ref (umber_result_get_code (result)),
    share_diagnostics (umber_result_peek_diagnostics (result)),
    g_strdupv ((char **) umber_result_get_dependencies (result)),
    umber_result_dup_reflection_json (named && umber_result_get_succeeded (named) ? named : result));
}

/* From the cache if it is there, and else into it. */
static UmberResult *
obtain (const Worker       *worker,
        Task               *task,
        const UmberFamily  *family,
        UmberRequest       *request,
        UmberCacheQuery    *query,
        GError            **error)
{
  Build *build = worker->build;
  UmberDiskCache *cache = build->settings->cache;
  UmberResult *cached = cache != NULL ? umber_cache_look_up (cache, worker->tracer, query) : NULL;
  UmberResult *result = cached != NULL ? cached : compile (worker, family, request, error);
  g_autoptr (GError) trouble = NULL;
  GBytes *trail;
  UmberDigest key;

  task->was_compiled |= cached == NULL;
  if (result == NULL || !umber_result_get_succeeded (result) ||
      (cached != NULL && build->memory == NULL))
    return result;

  trail = cached != NULL ? query->trail : umber_tracer_end (worker->tracer);
  if (!find_key (worker, &query->slot, trail, &key))
    return result;

  if (build->memory != NULL)
    memorize (task, trail, &key, umber_result_peek_diagnostics (result));
  if (cache != NULL && cached == NULL)
    umber_cache_store (cache, query, trail, &key, result, family->recipe->reflects, &trouble);
  if (trouble != NULL)
    warn_of_cache (build, task->number, trouble);
  return result;
}

/* Fills in the task's delivery. FALSE without an error means that the shader is bad. */
static gboolean
produce (const Worker  *worker,
         Task          *task,
         GError       **error)
{
  Build *build = worker->build;
  UmberShader shader = umber_plan_get_shader (build->plan, task->number);
  g_autoptr (UmberRequest) request = umber_shader_make_request (&shader);
  g_autoptr (UmberResult) result = NULL;
  g_auto (UmberCacheQuery) query = { 0 };

  if (build->recipe_digests == NULL)
    {
      task->was_compiled = TRUE;
      result = compile (worker, shader.family, request, error);
    }
  else
    {
      query.slot = umber_cache_make_slot (&build->recipe_digests[shader.family->recipe->number],
                                          request);
      if (build->old_memory != NULL && is_untouched (worker, task, &query.slot))
        return TRUE;
      result = obtain (worker, task, shader.family, request, &query, error);
    }

  if (result == NULL)
    return FALSE;

  report_diagnostics (build, task->number, umber_result_peek_diagnostics (result));
  if (build->gathers_inputs)
    report_inputs (build, result);
  return umber_result_get_succeeded (result) &&
         umber_delivery_prepare (&task->delivery, build->plan, &shader, result, error);
}

static UmberFileSet *
get_inputs (Build *build)
{
  LOCK_UNTIL_RETURN (build);

  if (build->inputs == NULL)
    {
      build->inputs = umber_file_set_new ();
      for (guint i = 0; i < build->plan->families->len; i++)
        umber_file_set_add (build->inputs, g_array_index (build->plan->families, UmberFamily, i).path);
    }
  return build->inputs;
}

static void
hold (Build *build,
      Task  *task)
{
  LOCK_UNTIL_RETURN (build);

  build->held_bytes += umber_delivery_get_size (&task->delivery);
  if (build->held_bytes > MAX_HELD_BYTES)
    umber_delivery_clear (&task->delivery);
  g_array_append_val (build->held, *task);
  *task = (Task) { 0 };
}

static void
deliver (Build *build,
         Task  *task)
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
      clear_task (&worker->ready[i]);
    }
  worker->n_ready = 0;
  worker->burst_began_at = g_get_monotonic_time ();
}

static guint
get_shader_number (const Build *build,
                   guint        index)
{
  return build->settings->shard + index * MAX (build->settings->n_shards, 1);
}

/* The snapshot keeps each source, or its fault, for whichever thread takes the shader. */
static void
read_burst (const Build *build,
            guint        first)
{
  for (guint index = first; index < MIN (first + MAX_BURST, build->n_tasks); index++)
    {
      UmberShader shader = umber_plan_get_shader (build->plan, get_shader_number (build, index));
      const UmberPlace *place = umber_snapshot_look (build->snapshot, shader.family->path);

      if (place->is_regular)
        umber_snapshot_file_read (place->file, NULL);
    }
}

static Task
take_task (Build *build,
           guint  index)
{
  Task task = { get_shader_number (build, index) };

  if (build->is_second_round)
    {
      task = g_array_index (build->held, Task, index);
      g_array_index (build->held, Task, index) = (Task) { 0 };
    }
  else if (index % MAX_BURST == 0)
    read_burst (build, index);
  return task;
}

static void
run_task (Worker *worker,
          Task    task)
{
  g_autoptr (GError) error = NULL;

  if (task.delivery.n_outputs > 0 || produce (worker, &task, &error))
    worker->ready[worker->n_ready++] = task;
  else
    {
      report_failure (worker->build, task.number, error);
      clear_task (&task);
    }

  if (!worker->build->is_second_round)
    g_atomic_int_inc (&worker->build->progress->n_done);
  if (worker->n_ready == MAX_BURST ||
      g_get_monotonic_time () - worker->burst_began_at > MAX_BURST_TIME)
    end_burst (worker);
}

static gpointer
work (gpointer data)
{
  Build *build = data;
  Worker worker = {
    build, umber_tracer_new (build->snapshot, build->plan->registry, build->recipe_digests != NULL),
  };
  guint index;

  while ((index = g_atomic_int_add (&build->next_task, 1)) < build->n_tasks &&
         !(build->cancellable != NULL && g_cancellable_is_cancelled (build->cancellable)))
    run_task (&worker, take_task (build, index));

  end_burst (&worker);
  umber_tracer_free (worker.tracer);
  return NULL;
}

/* The calling thread works too. Where the system grants fewer threads, those do it all. */
static void
run_round (Build *build,
           guint  n_tasks,
           guint  n_threads)
{
  g_autoptr (GPtrArray) threads = g_ptr_array_new ();
  GThread *thread;

  build->n_tasks = n_tasks;
  build->next_task = 0;
  while (threads->len + 1 < MIN (n_threads, n_tasks) &&
         (thread = g_thread_try_new ("umber-batch", work, build, NULL)) != NULL)
    g_ptr_array_add (threads, thread);
  work (build);
  for (guint i = 0; i < threads->len; i++)
    g_thread_join (threads->pdata[i]);
}

/* Other threads would wait in vain for a feature that may run only on the caller's. Any in the
 * registry counts, since a shader picks its own front end and lowerings. */
static guint
count_threads (const Build *build)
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
run_rounds (Build *build)
{
  guint stride = MAX (build->settings->n_shards, 1);
  guint n_shaders = (build->plan->n_shaders + stride - 1 - build->settings->shard) / stride;
  guint n_threads = count_threads (build);

  g_atomic_int_set (&build->progress->n_done, 0);
  g_atomic_int_set (&build->progress->n_shaders, n_shaders);
  run_round (build, n_shaders, n_threads);

  if (build->held->len > 0)
    {
      umber_snapshot_list_files (build->snapshot, get_inputs (build));
      build->is_second_round = TRUE;
      run_round (build, build->held->len, n_threads);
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
  g_autoptr (GArray) held = g_array_new (FALSE, FALSE, sizeof (Task));
  Build build = {
    settings, plan, snapshot, cancellable, progress, digests,
    .gathers_inputs = settings->depfile != NULL || settings->n_shards > 0,
    .old_memory = old_memory, .report = report, .held = held,
  };

  /* What is remembered of a shader does not include its inputs. */
  if (memory != NULL && !build.gathers_inputs)
    *memory = build.memory = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_memory);

  g_array_set_clear_func (held, (GDestroyNotify) clear_task);
  g_mutex_init (&build.mutex);
  run_rounds (&build);
  g_mutex_clear (&build.mutex);
  g_clear_pointer (&build.inputs, g_hash_table_unref);

  if (cancellable != NULL && g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  umber_batch_report_finish (report);
  return g_steal_pointer (&report);
}
