/* A batch holds only settings. Each run reads the manifest and the files afresh. */

#include "umber-batch.h"

#include "umber-build-private.h"
#include "umber-delivery-private.h"
#include "umber-home-private.h"

/* Looking costs a stat() for each input, and works on any file system, a network's too. */
#define WATCH_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)
/* A watch that has many files to look at rests this many times as long as that takes. */
#define WATCH_REST 10

/**
 * UmberBatch:
 *
 * Builds the shaders of a manifest, on all cores or on a Slurm cluster.
 *
 * A batch does one run at a time, and refuses changes meanwhile.
 *
 * Since: 1.0
 */
struct _UmberBatch
{
  GObject parent_instance;

  UmberBatchSettings settings;
  UmberProgress progress;
  int is_running;
};

G_DEFINE_FINAL_TYPE (UmberBatch, umber_batch, G_TYPE_OBJECT)

static void
umber_batch_finalize (GObject *object)
{
  UmberBatchSettings *settings = &UMBER_BATCH (object)->settings;

  g_free (settings->manifest);
  g_clear_object (&settings->registry);
  g_clear_object (&settings->cache);
  g_free (settings->output_dir);
  g_ptr_array_unref (settings->defines);
  g_ptr_array_unref (settings->options);
  g_free (settings->report);
  g_free (settings->stamp);
  g_free (settings->depfile);
  g_free (settings->slurm_program);
  g_strfreev (settings->sbatch_arguments);

  G_OBJECT_CLASS (umber_batch_parent_class)->finalize (object);
}

static void
umber_batch_class_init (UmberBatchClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_batch_finalize;
}

static void
umber_batch_init (UmberBatch *self)
{
  self->settings.manifest = g_strdup ("");
  self->settings.defines = g_ptr_array_new_with_free_func (g_free);
  self->settings.options = g_ptr_array_new_with_free_func (g_free);
}

static gboolean
is_idle (UmberBatch *self)
{
  return UMBER_IS_BATCH (self) && !g_atomic_int_get (&self->is_running);
}

static void
set_text (char       **field,
          const char  *text)
{
  g_free (*field);
  *field = g_strdup (text);
}

/**
 * umber_batch_new:
 * @manifest: (type filename): the path of a manifest
 * @registry: (nullable): where names are looked up, or `NULL` for the default registry
 *
 * Returns: (transfer full): a batch that uses all cores and no cache
 * Since: 1.0
 */
UmberBatch *
umber_batch_new (const char    *manifest,
                 UmberRegistry *registry)
{
  UmberBatch *self;

  g_return_val_if_fail (manifest != NULL, NULL);
  g_return_val_if_fail (registry == NULL || UMBER_IS_REGISTRY (registry), NULL);

  self = g_object_new (UMBER_TYPE_BATCH, NULL);
  set_text (&self->settings.manifest, manifest);
  g_set_object (&self->settings.registry, registry);
  return self;
}

/**
 * umber_batch_set_cache:
 * @self: a batch
 * @cache: (nullable): where results are looked for and kept
 *
 * Since: 1.0
 */
void
umber_batch_set_cache (UmberBatch     *self,
                       UmberDiskCache *cache)
{
  g_return_if_fail (is_idle (self));
  g_return_if_fail (cache == NULL || UMBER_IS_DISK_CACHE (cache));

  g_set_object (&self->settings.cache, cache);
}

/**
 * umber_batch_set_n_threads:
 * @self: a batch
 * @n_threads: how many shaders to compile at once, or 0 for one a core; on Slurm, the CPUs of a task
 *
 * A batch whose registry has a feature that is not thread-safe uses one thread.
 *
 * Since: 1.0
 */
void
umber_batch_set_n_threads (UmberBatch *self,
                           guint       n_threads)
{
  g_return_if_fail (is_idle (self));

  self->settings.n_threads = n_threads;
}

/**
 * umber_batch_set_shard:
 * @self: a batch
 * @index: which shard, from 0
 * @count: how many there are, or 0 for the whole batch
 *
 * Has the batch build only every @count-th shader, and no index. [method@Umber.Batch.merge] makes
 * that from the reports of all shards.
 *
 * Since: 1.0
 */
void
umber_batch_set_shard (UmberBatch *self,
                       guint       index,
                       guint       count)
{
  g_return_if_fail (is_idle (self));
  g_return_if_fail (index < MAX (count, 1) && count <= UMBER_MAX_PERMUTATIONS);

  self->settings.shard = index;
  self->settings.n_shards = count;
}

/**
 * umber_batch_set_slurm:
 * @self: a batch
 * @n_tasks: how many shards to make, or 0 to build in this process
 * @program: (type filename) (nullable): the `umber` command on the nodes, or `NULL` for that of the
 *   `PATH`
 * @sbatch_arguments: (array zero-terminated=1) (nullable): more for `sbatch`, such as
 *   `--partition=short`
 *
 * Has a run submit the whole batch as a job array, wait for it, and merge its reports. The nodes
 * must see the working directory, the inputs and the output folder at the same paths. They know
 * nothing of this process's registry.
 *
 * Since: 1.0
 */
void
umber_batch_set_slurm (UmberBatch        *self,
                       guint              n_tasks,
                       const char        *program,
                       const char *const *sbatch_arguments)
{
  g_return_if_fail (is_idle (self));
  g_return_if_fail (n_tasks <= UMBER_MAX_PERMUTATIONS);

  self->settings.n_slurm_tasks = n_tasks;
  set_text (&self->settings.slurm_program, program != NULL ? program : "umber");
  g_strfreev (self->settings.sbatch_arguments);
  self->settings.sbatch_arguments = g_strdupv ((char **) sbatch_arguments);
}

/**
 * umber_batch_set_output_dir:
 * @self: a batch
 * @path: (type filename) (nullable): a folder in place of the manifest's `output-dir`
 *
 * Since: 1.0
 */
void
umber_batch_set_output_dir (UmberBatch *self,
                            const char *path)
{
  g_return_if_fail (is_idle (self));

  set_text (&self->settings.output_dir, path);
}

/**
 * umber_batch_add_define:
 * @self: a batch
 * @name: a macro's name
 * @value: (nullable): its text, or `NULL` for `1`
 *
 * Defines a macro for every shader. Where the manifest gives it a list of values, only the
 * permutations with this one are built.
 *
 * Since: 1.0
 */
void
umber_batch_add_define (UmberBatch *self,
                        const char *name,
                        const char *value)
{
  g_return_if_fail (is_idle (self));
  g_return_if_fail (name != NULL);

  g_ptr_array_add (self->settings.defines, g_strdup (name));
  g_ptr_array_add (self->settings.defines, g_strdup (value != NULL ? value : "1"));
}

/**
 * umber_batch_set_option:
 * @self: a batch
 * @name: as for [method@Umber.PipelineBuilder.set_option]
 * @value: likewise; a run fails if the option cannot take it
 *
 * Sets an option in every pipeline of the manifest.
 *
 * Since: 1.0
 */
void
umber_batch_set_option (UmberBatch *self,
                        const char *name,
                        const char *value)
{
  g_return_if_fail (is_idle (self));
  g_return_if_fail (name != NULL && value != NULL);

  g_ptr_array_add (self->settings.options, g_strdup (name));
  g_ptr_array_add (self->settings.options, g_strdup (value));
}

/**
 * umber_batch_set_report_path:
 * @self: a batch
 * @path: (type filename) (nullable): where a run writes its report as JSON
 *
 * Since: 1.0
 */
void
umber_batch_set_report_path (UmberBatch *self,
                             const char *path)
{
  g_return_if_fail (is_idle (self));

  set_text (&self->settings.report, path);
}

/**
 * umber_batch_set_stamp:
 * @self: a batch
 * @stamp: (type filename) (nullable): an empty file, which a run writes last if no shader failed
 * @depfile: (type filename) (nullable): gets a rule by which @stamp depends on every input
 *
 * For a build system, which cannot go by the outputs: those that are unchanged keep their time.
 *
 * Since: 1.0
 */
void
umber_batch_set_stamp (UmberBatch *self,
                       const char *stamp,
                       const char *depfile)
{
  g_return_if_fail (is_idle (self));
  g_return_if_fail (stamp != NULL || depfile == NULL);

  set_text (&self->settings.stamp, stamp);
  set_text (&self->settings.depfile, depfile);
}

/* One reading of the manifest, and what was seen of the files since. */
typedef struct
{
  UmberSnapshot *snapshot;
  UmberPlan *plan; /* NULL if the manifest is bad */
  gboolean has_pipeline_files;
} Round;

static void
clear_round (Round *round)
{
  g_clear_pointer (&round->plan, umber_plan_unref);
  g_clear_pointer (&round->snapshot, umber_snapshot_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Round, clear_round)

/* The files of pipelines are inputs too, though they are not read through the snapshot. */
static void
look_at_descriptions (Round *round)
{
  g_autoptr (GHashTable) set = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char **paths = NULL;

  umber_plan_list_descriptions (round->plan, set);
  paths = umber_sort_paths (set);
  for (guint i = 0; paths[i] != NULL; i++)
    umber_snapshot_look (round->snapshot, paths[i]);
  round->has_pipeline_files = g_hash_table_size (set) > 1;
}

static Round
begin_round (UmberBatch  *self,
             GError     **error)
{
  Round round = { umber_snapshot_new () };

  round.plan = umber_plan_new (&self->settings, round.snapshot, error);
  if (round.plan != NULL)
    look_at_descriptions (&round);
  return round;
}

/* An edit between the reading of a pipeline's file and the look at it would never be noticed, so
 * those files are read again after the look. */
static Round
begin_watched_round (UmberBatch  *self,
                     GError     **error)
{
  Round round = begin_round (self, error);

  if (round.has_pipeline_files)
    {
      umber_plan_unref (round.plan);
      round.plan = umber_plan_new (&self->settings, round.snapshot, error);
      if (round.plan != NULL)
        look_at_descriptions (&round);
    }
  return round;
}

/* Takes @report, which may be NULL with @error set. */
static UmberBatchReport *
end_round (UmberBatch        *self,
           const Round       *round,
           UmberBatchReport  *report,
           GError           **error)
{
  if (report != NULL && !umber_deliver_summaries (&self->settings, report, round->snapshot, error))
    g_clear_object (&report);
  return report;
}

static UmberBatchReport *
run (UmberBatch    *self,
     GCancellable  *cancellable,
     GError       **error)
{
  g_auto (Round) round = begin_round (self, error);
  UmberBatchReport *report = NULL;

  if (round.plan != NULL && self->settings.n_slurm_tasks > 0)
    report = umber_plan_build_on_slurm (&self->settings, round.plan, cancellable, error);
  else if (round.plan != NULL)
    report = umber_plan_build (&self->settings, round.plan, round.snapshot, NULL, &self->progress,
                               cancellable, error);

  report = end_round (self, &round, report, error);
  g_atomic_int_set (&self->is_running, FALSE);
  return report;
}

/**
 * umber_batch_run:
 * @self: a batch
 * @cancellable: (nullable): stops the run; what was written by then stays
 * @error: return location for an error
 *
 * Checks the manifest, and then builds its shaders. One that fails does not stop the others, and is
 * told of in the report. @error is for a bad manifest, for cancellation, for trouble with Slurm, and
 * for an index, a report or a stamp that cannot be written.
 *
 * Returns: (transfer full): the report, or `NULL` with @error set
 * Since: 1.0
 */
UmberBatchReport *
umber_batch_run (UmberBatch    *self,
                 GCancellable  *cancellable,
                 GError       **error)
{
  g_return_val_if_fail (is_idle (self), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  g_atomic_int_set (&self->is_running, TRUE);
  return run (self, cancellable, error);
}

static void
run_in_thread (GTask        *task,
               gpointer      self,
               gpointer      unused,
               GCancellable *cancellable)
{
  GError *error = NULL;
  UmberBatchReport *report;

  umber_home_set_patient (TRUE);
  report = run (self, cancellable, &error);
  umber_home_set_patient (FALSE);

  if (report != NULL)
    g_task_return_pointer (task, report, g_object_unref);
  else
    g_task_return_error (task, error);
}

/**
 * umber_batch_run_async:
 * @self: a batch
 * @cancellable: (nullable): stops the run
 * @callback: (scope async): called on this thread's default main context
 * @user_data: passed to @callback
 *
 * Runs [method@Umber.Batch.run] on another thread.
 *
 * Since: 1.0
 */
void
umber_batch_run_async (UmberBatch          *self,
                       GCancellable        *cancellable,
                       GAsyncReadyCallback  callback,
                       gpointer             user_data)
{
  g_autoptr (GTask) task = NULL;

  g_return_if_fail (is_idle (self));

  g_atomic_int_set (&self->is_running, TRUE);
  task = g_task_new (self, cancellable, callback, user_data);
  g_task_set_source_tag (task, umber_batch_run_async);
  g_task_run_in_thread (task, run_in_thread);
}

/**
 * umber_batch_run_finish:
 * @self: a batch
 * @result: what the callback was given
 * @error: return location for an error
 *
 * Returns: (transfer full): as for [method@Umber.Batch.run]
 * Since: 1.0
 */
UmberBatchReport *
umber_batch_run_finish (UmberBatch    *self,
                        GAsyncResult  *result,
                        GError       **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

/**
 * umber_batch_get_progress:
 * @self: a batch
 * @n_done: (out): how many shaders have been compiled or reused
 * @n_shaders: (out): how many there are
 *
 * Any thread may ask, as often as it redraws.
 *
 * Returns: whether this process is building shaders just now
 * Since: 1.0
 */
gboolean
umber_batch_get_progress (UmberBatch *self,
                          guint      *n_done,
                          guint      *n_shaders)
{
  guint counted;

  g_return_val_if_fail (UMBER_IS_BATCH (self), FALSE);

  *n_shaders = g_atomic_int_get (&self->progress.n_shaders);
  counted = g_atomic_int_get (&self->progress.n_done);
  *n_done = MIN (counted, *n_shaders);
  return *n_shaders > 0;
}

/* A bad manifest leaves no list of what it depends on, so it is read until it says something else. */
static gboolean
has_changed (UmberBatch   *self,
             const Round  *round,
             const char   *problem)
{
  g_autoptr (GError) error = NULL;
  g_auto (Round) trial = { NULL };

  if (round->plan != NULL)
    return umber_snapshot_is_stale (round->snapshot) || umber_plan_has_stale_globs (round->plan);

  trial = begin_round (self, &error);
  return trial.plan != NULL || g_strcmp0 (error->message, problem) != 0;
}

/* FALSE if it is cancelled. */
static gboolean
wait_for_change (UmberBatch   *self,
                 const Round  *round,
                 const char   *problem,
                 GCancellable *cancellable)
{
  gint64 next_look = 0;

  while (!g_cancellable_is_cancelled (cancellable))
    {
      gint64 start = g_get_monotonic_time ();
      gboolean changed = start >= next_look && has_changed (self, round, problem);

      next_look = MAX (next_look, start + (g_get_monotonic_time () - start) * WATCH_REST);

      /* Also after a change, since an editor may be in the middle of saving. */
      g_usleep (WATCH_INTERVAL);
      if (changed)
        return TRUE;
    }

  return FALSE;
}

/**
 * umber_batch_watch:
 * @self: a batch
 * @cancellable: (nullable): ends the watch
 * @watcher: (scope call) (closure user_data): called on this thread after each round
 * @user_data: passed to @watcher
 *
 * Runs the batch in this process, and again whenever an input changes, a missing include appears or
 * a glob matches other files. A later round compiles only the shaders that the change touches, and
 * those that had failed. It returns when it is cancelled, or when @watcher says so.
 *
 * Since: 1.0
 */
void
umber_batch_watch (UmberBatch        *self,
                   GCancellable      *cancellable,
                   UmberBatchWatcher  watcher,
                   gpointer           user_data)
{
  g_autoptr (GHashTable) memory = NULL;
  gboolean goes_on = TRUE;

  g_return_if_fail (is_idle (self));
  g_return_if_fail (watcher != NULL);

  g_atomic_int_set (&self->is_running, TRUE);
  while (goes_on)
    {
      g_autoptr (GError) error = NULL;
      g_auto (Round) round = begin_watched_round (self, &error);
      g_autoptr (UmberBatchReport) report = NULL;

      if (round.plan != NULL)
        report = umber_plan_build (&self->settings, round.plan, round.snapshot, &memory,
                                   &self->progress, cancellable, &error);
      report = end_round (self, &round, report, &error);

      goes_on = !g_cancellable_is_cancelled (cancellable) && watcher (report, error, user_data) &&
                wait_for_change (self, &round, error != NULL ? error->message : NULL, cancellable);
    }
  g_atomic_int_set (&self->is_running, FALSE);
}

static gboolean
visit_shader (const UmberShader  *shader,
              GCancellable       *cancellable,
              UmberBatchVisitor   visitor,
              gpointer            user_data,
              GError            **error)
{
  g_autofree char *output = umber_shader_name_output (shader, UMBER_OUTPUT_CODE);
  g_autoptr (UmberRequest) request = umber_shader_make_request (shader);
  UmberPipeline *pipeline = shader->family->recipe->pipeline;
  g_autoptr (UmberResult) result = umber_pipeline_compile (pipeline, request, cancellable, error);

  if (result != NULL)
    visitor (output, pipeline, result, user_data);
  return result != NULL;
}

/**
 * umber_batch_visit:
 * @self: a batch
 * @cancellable: (nullable): stops the visit
 * @visitor: (scope call) (closure user_data): called for each shader, also if it fails
 * @user_data: passed to @visitor
 * @error: return location for an error
 *
 * Compiles all the shaders on this thread, in the manifest's order. It uses no cache and writes no
 * file. @error is for a bad manifest, a source that cannot be read, and cancellation.
 *
 * Returns: whether every shader was visited
 * Since: 1.0
 */
gboolean
umber_batch_visit (UmberBatch         *self,
                   GCancellable       *cancellable,
                   UmberBatchVisitor   visitor,
                   gpointer            user_data,
                   GError            **error)
{
  g_auto (Round) round = { NULL };
  gboolean goes_on;

  g_return_val_if_fail (is_idle (self), FALSE);
  g_return_val_if_fail (visitor != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  g_atomic_int_set (&self->is_running, TRUE);
  round = begin_round (self, error);
  goes_on = round.plan != NULL;
  for (guint number = 0; goes_on && number < round.plan->n_shaders; number++)
    {
      UmberShader shader = umber_plan_get_shader (round.plan, number);

      goes_on = visit_shader (&shader, cancellable, visitor, user_data, error);
    }
  g_atomic_int_set (&self->is_running, FALSE);
  return goes_on;
}

/**
 * umber_batch_merge:
 * @self: a batch, with the manifest and the defines that the shards had
 * @reports: (array zero-terminated=1) (element-type filename): the paths of all the shards' reports
 * @error: return location for an error
 *
 * Compiles nothing, but writes the index, the report and the stamp as a whole run would.
 *
 * Returns: (transfer full): the report of the whole batch, or `NULL` with @error set
 * Since: 1.0
 */
UmberBatchReport *
umber_batch_merge (UmberBatch         *self,
                   const char *const  *reports,
                   GError            **error)
{
  g_auto (Round) round = { NULL };

  g_return_val_if_fail (is_idle (self), NULL);
  g_return_val_if_fail (reports != NULL && reports[0] != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  round = begin_round (self, error);
  if (round.plan == NULL)
    return NULL;
  return end_round (self, &round, umber_batch_report_merge (round.plan, reports, error), error);
}
