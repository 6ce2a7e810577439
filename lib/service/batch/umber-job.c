/* A shader is left alone if a watch remembers it as it should be. Else it comes from the cache if
 * it is there, and else it is compiled and goes into the cache. */

#include "umber-job-private.h"

#include <stdint.h>
#include <sys/stat.h>

#include "umber-result-private.h"

void
umber_memento_free (gpointer data)
{
  UmberMemento *memento = data;

  g_bytes_unref (memento->trail);
  g_clear_pointer (&memento->diagnostics, g_ptr_array_unref);
  g_free (memento);
}

void
umber_task_clear (UmberTask *task)
{
  g_clear_pointer (&task->memento, umber_memento_free);
  umber_delivery_clear (&task->delivery);
}

static GPtrArray *
share_diagnostics (GPtrArray *diagnostics)
{
  return diagnostics != NULL ? g_ptr_array_ref (diagnostics) : NULL;
}

static void
report_diagnostics (UmberBuild *build,
                    guint       number,
                    GPtrArray  *diagnostics)
{
  if (diagnostics != NULL)
    {
      LOCK_UNTIL_RETURN (build);

      umber_batch_report_add_diagnostics (build->report, number, diagnostics);
    }
}

static void
report_inputs (UmberBuild  *build,
               UmberResult *result)
{
  LOCK_UNTIL_RETURN (build);

  for (const char *const *path = umber_result_get_dependencies (result); *path != NULL; path++)
    if (!g_hash_table_contains (build->report->inputs, *path))
      g_hash_table_add (build->report->inputs, g_strdup (*path));
}

static void
warn_of_cache (UmberBuild *build,
               guint       number,
               GError     *error)
{
  LOCK_UNTIL_RETURN (build);

  umber_batch_report_add_error (build->report, number, UMBER_SEVERITY_WARNING, error);
}

char *
umber_build_describe_outputs (const UmberBuild *build,
                              guint             number)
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

static gboolean
find_key (const UmberJob *self,
          GBytes         *trail,
          UmberDigest    *key)
{
  const UmberDigest *state = umber_tracer_get_state (self->tracer, trail);

  if (state != NULL)
    *key = umber_cache_make_key (&self->query.slot, state);
  return state != NULL;
}

static void
memorize (UmberTask         *task,
          GBytes            *trail,
          const UmberDigest *key,
          GPtrArray         *diagnostics)
{
  g_clear_pointer (&task->memento, umber_memento_free);
  task->memento = g_new (UmberMemento, 1);
  *task->memento = (UmberMemento) { g_bytes_ref (trail), *key, share_diagnostics (diagnostics) };
}

/* Whether the last round of a watch left the shader's files as they should be now. */
static gboolean
is_untouched (UmberJob *self)
{
  g_autofree char *outputs = umber_build_describe_outputs (self->build, self->task.number);
  const UmberMemento *old = g_hash_table_lookup (self->build->old_memory, outputs);
  UmberDigest key;

  if (old == NULL || !find_key (self, old->trail, &key) || !umber_digest_equal (&key, &old->key))
    return FALSE;

  memorize (&self->task, old->trail, &key, old->diagnostics);
  report_diagnostics (self->build, self->task.number, old->diagnostics);
  return TRUE;
}

static gboolean
try_reusing (UmberJob *self)
{
  UmberBuild *build = self->build;

  self->query.slot = umber_cache_make_slot (
    &build->recipe_digests[self->shader.family->recipe->number], self->request);
  self->is_in_place = build->old_memory != NULL && is_untouched (self);
  if (!self->is_in_place && build->settings->cache != NULL)
    self->cached = umber_cache_look_up (build->settings->cache, self->tracer, &self->query);
  return self->is_in_place || self->cached != NULL;
}

void
umber_job_begin (UmberJob  *self,
                 UmberTask  task)
{
  UmberBuild *build = self->build;

  *self = (UmberJob) { build, self->tracer, task, umber_plan_get_shader (build->plan, task.number) };
  self->request = umber_shader_make_request (&self->shader);
  if (build->recipe_digests != NULL && try_reusing (self))
    return;

  self->task.was_compiled = TRUE;
  umber_tracer_begin (self->tracer, self->request, self->shader.family->shares_source,
                      build->plan->n_shaders > 1);
  self->is_compiling = umber_compile_begin (&self->compile, self->shader.family->recipe->pipeline,
                                            self->request, build->cancellable, &self->error);
}

gboolean
umber_job_advance (UmberJob *self)
{
  return self->is_compiling && umber_compile_advance (&self->compile);
}

static UmberResult *
end_compile (UmberJob *self)
{
  const UmberRecipe *recipe = self->shader.family->recipe;
  g_autoptr (UmberResult) result = umber_compile_end (&self->compile, &self->error);
  g_autoptr (UmberResult) named = NULL;

  if (result == NULL || !umber_result_get_succeeded (result) || !recipe->reflects)
    return g_steal_pointer (&result);

  if (recipe->unstripped != NULL &&
      (named = umber_pipeline_compile (recipe->unstripped, self->request, self->build->cancellable,
                                       &self->error)) == NULL)
    return NULL;

  return umber_result_new_from_parts (
    g_bytes_ref (umber_result_get_code (result)),
    share_diagnostics (umber_result_peek_diagnostics (result)),
    g_strdupv ((char **) umber_result_get_dependencies (result)),
    umber_result_dup_reflection_json (named && umber_result_get_succeeded (named) ? named : result));
}

/* For the watch and for the cache, if there are any. */
static void
keep_result (UmberJob    *self,
             UmberResult *result)
{
  UmberBuild *build = self->build;
  g_autoptr (GError) trouble = NULL;
  GBytes *trail;
  UmberDigest key;

  if (build->recipe_digests == NULL || (!self->is_compiling && build->memory == NULL))
    return;

  trail = self->is_compiling ? umber_tracer_end (self->tracer) : self->query.trail;
  if (!find_key (self, trail, &key))
    return;

  if (build->memory != NULL)
    memorize (&self->task, trail, &key, umber_result_peek_diagnostics (result));
  if (build->settings->cache != NULL && self->is_compiling)
    umber_cache_store (build->settings->cache, &self->query, trail, &key, result,
                       self->shader.family->recipe->reflects, &trouble);
  if (trouble != NULL)
    warn_of_cache (build, self->task.number, trouble);
}

static gboolean
take_result (UmberJob    *self,
             UmberResult *result)
{
  UmberBuild *build = self->build;

  if (umber_result_get_succeeded (result))
    keep_result (self, result);
  report_diagnostics (build, self->task.number, umber_result_peek_diagnostics (result));
  if (build->gathers_inputs)
    report_inputs (build, result);
  return umber_result_get_succeeded (result) &&
         umber_delivery_prepare (&self->task.delivery, build->plan, &self->shader, result,
                                 &self->error);
}

gboolean
umber_job_end (UmberJob  *self,
               GError   **error)
{
  g_autoptr (UmberResult) result = self->is_compiling ? end_compile (self) : self->cached;
  gboolean succeeded = result != NULL ? take_result (self, result) : self->is_in_place;

  if (self->error != NULL)
    g_propagate_error (error, self->error);
  umber_cache_query_clear (&self->query);
  g_object_unref (self->request);
  return succeeded;
}
