/* Makes the objects of a pipeline's features, and starts its compiles. */

#include "umber-pipeline-private.h"

#include "umber-backend.h"
#include "umber-context-private.h"
#include "umber-run-private.h"

/**
 * UmberPipeline:
 *
 * A front end, passes and a target, with their options.
 *
 * A pipeline is immutable, and any number of threads may compile with it at once.
 *
 * Since: 1.0
 */
G_DEFINE_FINAL_TYPE (UmberPipeline, umber_pipeline, G_TYPE_OBJECT)

/* The last reference to a pipeline may go on any thread. */
static void
release (UmberFeature *feature,
         GObject      *object)
{
  if (object != NULL)
    umber_home_unref (&feature->home, object);
}

static void
release_entry (gpointer feature,
               gpointer object,
               gpointer unused)
{
  release (feature, object);
}

static void
free_step (gpointer data)
{
  UmberStep *step = data;

  release (step->pass.feature, step->pass.object);
  g_clear_pointer (&step->repeated, g_ptr_array_unref);
  g_free (step);
}

static void
free_setting (gpointer data)
{
  UmberSetting *setting = data;

  g_value_unset (&setting->value);
  g_free (setting->place);
  g_free (setting);
}

static void
umber_pipeline_finalize (GObject *object)
{
  UmberPipeline *self = UMBER_PIPELINE (object);

  g_ptr_array_unref (self->settings);
  g_strfreev (self->dependencies);
  g_ptr_array_unref (self->steps);
  g_ptr_array_unref (self->lowerings);
  release (self->target.feature, self->target.object);
  g_mutex_clear (&self->mutex);
  g_hash_table_foreach (self->objects, release_entry, NULL);
  g_hash_table_unref (self->objects);
  g_clear_object (&self->registry);

  G_OBJECT_CLASS (umber_pipeline_parent_class)->finalize (object);
}

static void
umber_pipeline_class_init (UmberPipelineClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_pipeline_finalize;
}

static void
umber_pipeline_init (UmberPipeline *self)
{
  self->settings = g_ptr_array_new_with_free_func (free_setting);
  self->steps = g_ptr_array_new_with_free_func (free_step);
  self->lowerings = g_ptr_array_new ();
  g_mutex_init (&self->mutex);
  self->objects = g_hash_table_new (NULL, NULL);
}

UmberPipeline *
umber_pipeline_new_empty (UmberRegistry *registry)
{
  UmberPipeline *self = g_object_new (UMBER_TYPE_PIPELINE, NULL);

  self->registry = g_object_ref (registry);
  return self;
}

UmberStep *
umber_steps_add_pass (GPtrArray    *steps,
                      UmberFeature *pass)
{
  UmberStep *step = g_new0 (UmberStep, 1);

  step->pass.feature = pass;
  g_ptr_array_add (steps, step);
  return step;
}

UmberStep *
umber_steps_add_repeat (GPtrArray *steps)
{
  UmberStep *step = umber_steps_add_pass (steps, NULL);

  step->repeated = g_ptr_array_new_with_free_func (free_step);
  return step;
}

typedef struct
{
  UmberInstance *instance;
  const UmberStep *step;
  GType type;
  GPtrArray *settings;
  guint n_settings; /* only so many count */
  GError **error;
} Construction;

static gboolean
construct (gpointer data)
{
  Construction *c = data;
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (GValue));
  g_autoptr (GObject) object = NULL;

  for (guint i = c->n_settings; i-- > 0;)
    {
      const UmberSetting *setting = c->settings->pdata[i];

      if (setting->feature != c->instance->feature || (setting->step && setting->step != c->step) ||
          g_ptr_array_find (names, setting->option->name, NULL))
        continue;

      g_ptr_array_add (names, (char *) setting->option->name);
      g_array_append_vals (values, &setting->value, 1);
    }

  object = g_object_new_with_properties (c->type, names->len, (const char **) names->pdata,
                                         (gpointer) values->data);
  /* A script's constructor may throw. */
  if (object == NULL || !umber_feature_set_up (object, c->error))
    return FALSE;

  c->instance->object = g_steal_pointer (&object);
  return TRUE;
}

/* Takes settings back, from the last, until the feature is content. */
static const UmberSetting *
find_refused_setting (Construction trial)
{
  trial.error = NULL;
  while (trial.n_settings-- > 0)
    if (umber_feature_invoke (trial.instance->feature, construct, &trial, NULL))
      {
        release (trial.instance->feature, g_steal_pointer (&trial.instance->object));
        return trial.settings->pdata[trial.n_settings];
      }
  return NULL;
}

/* Makes the object of @instance, which is that of @step unless this is NULL. */
static gboolean
instantiate (UmberPipeline    *self,
             UmberInstance    *instance,
             const UmberStep  *step,
             GError          **error)
{
  GObjectClass *klass = umber_feature_load (instance->feature, error);
  g_autoptr (GError) cause = NULL;
  Construction construction = { instance, step, 0, self->settings, self->settings->len, &cause };
  GError *unreached = NULL;
  const UmberSetting *refused;
  const char *reason;

  if (klass == NULL)
    return FALSE;

  construction.type = G_TYPE_FROM_CLASS (klass);
  if (umber_feature_invoke (instance->feature, construct, &construction, &unreached))
    return TRUE;
  if (unreached != NULL)
    {
      g_propagate_error (error, unreached);
      return FALSE;
    }

  reason = cause != NULL ? cause->message : "it does not say why";
  refused = find_refused_setting (construction);
  if (refused != NULL)
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_PIPELINE, "%s: %s", refused->place,
                 reason);
  else
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_PLUGIN, "'%s' cannot be set up: %s",
                 instance->feature->name, reason);
  return FALSE;
}

static gboolean
instantiate_steps (UmberPipeline  *self,
                   GPtrArray      *steps,
                   GError        **error)
{
  for (guint i = 0; i < steps->len; i++)
    {
      UmberStep *step = steps->pdata[i];

      if (step->repeated != NULL ? !instantiate_steps (self, step->repeated, error)
                                 : !instantiate (self, &step->pass, step, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
add_lowerings (UmberPipeline  *self,
               GError        **error)
{
  UmberBackend *backend = UMBER_BACKEND (self->target.object);
  UmberBackendInterface *iface = UMBER_BACKEND_GET_IFACE (backend);
  const char *const *names = iface->get_lowerings != NULL ? iface->get_lowerings (backend) : NULL;

  /* All that shows of a script's exception. To go on would skip what the back end relies on. */
  if (iface->get_lowerings != NULL && names == NULL)
    {
      g_set_error (error, UMBER_ERROR, UMBER_ERROR_PLUGIN,
                   "the back end '%s' gave no list of lowerings", self->target.feature->name);
      return FALSE;
    }

  for (guint i = 0; names != NULL && names[i] != NULL; i++)
    {
      UmberFeature *pass = umber_registry_find (self->registry, UMBER_KINDS (PASS), "pass",
                                                names[i], error);

      if (pass == NULL)
        {
          g_prefix_error (error, "the back end '%s' lacks a lowering: ",
                          self->target.feature->name);
          return FALSE;
        }
      g_ptr_array_add (self->lowerings, pass);
    }

  return TRUE;
}

typedef struct
{
  UmberPipeline *pipeline;
  GError **error;
} LoweringsCall;

static gboolean
call_add_lowerings (gpointer data)
{
  LoweringsCall *call = data;

  return add_lowerings (call->pipeline, call->error);
}

gboolean
umber_pipeline_complete (UmberPipeline  *self,
                         GError        **error)
{
  UmberFeature *target = self->target.feature;
  UmberInstance unused;

  if (self->frontend != NULL &&
      !umber_pipeline_get_instance (self, self->frontend, &unused, error))
    return FALSE;

  /* A feature that only some shader will call for must still refuse its options now. */
  for (guint i = 0; i < self->settings->len; i++)
    {
      const UmberSetting *setting = self->settings->pdata[i];

      if (setting->step == NULL && setting->feature != target &&
          !umber_pipeline_get_instance (self, setting->feature, &unused, error))
        return FALSE;
    }

  if (!instantiate (self, &self->target, NULL, error))
    return FALSE;
  if (target->kind == UMBER_FEATURE_BACKEND &&
      !umber_feature_invoke (target, call_add_lowerings, &(LoweringsCall) { self, error }, error))
    return FALSE;

  return instantiate_steps (self, self->steps, error);
}

gboolean
umber_pipeline_get_instance (UmberPipeline  *self,
                             UmberFeature   *feature,
                             UmberInstance  *instance,
                             GError        **error)
{
  UmberInstance made = { feature };

  g_mutex_lock (&self->mutex);
  *instance = (UmberInstance) { feature, g_hash_table_lookup (self->objects, feature) };
  g_mutex_unlock (&self->mutex);
  if (instance->object != NULL)
    return TRUE;

  /* This may wait for another thread, so the lock is not held, and the first to finish wins. */
  if (!instantiate (self, &made, NULL, error))
    return FALSE;

  g_mutex_lock (&self->mutex);
  if (!g_hash_table_contains (self->objects, feature))
    g_hash_table_insert (self->objects, feature, g_steal_pointer (&made.object));
  instance->object = g_hash_table_lookup (self->objects, feature);
  g_mutex_unlock (&self->mutex);

  release (feature, made.object);
  return TRUE;
}

/**
 * umber_pipeline_new:
 * @name_or_path: (type filename): as for [method@Umber.PipelineBuilder.load]
 * @error: return location for an error
 *
 * Builds a stock pipeline, such as `vulkan`, or the one that a file describes.
 *
 * Returns: (transfer full): the pipeline, or `NULL` with @error set
 * Since: 1.0
 */
UmberPipeline *
umber_pipeline_new (const char  *name_or_path,
                    GError     **error)
{
  g_autoptr (UmberPipelineBuilder) builder = umber_pipeline_builder_new (NULL);

  if (!umber_pipeline_builder_load (builder, name_or_path, error))
    return NULL;
  return umber_pipeline_builder_build (builder, error);
}

/**
 * umber_pipeline_new_from_json:
 * @json: a pipeline's description
 * @error: return location for an error
 *
 * Builds the pipeline that @json describes. A mistake in it fails with
 * [error@Umber.Error.INVALID_PIPELINE], and the message gives its JSON path.
 *
 * Returns: (transfer full): the pipeline, or `NULL` with @error set
 * Since: 1.0
 */
UmberPipeline *
umber_pipeline_new_from_json (const char  *json,
                              GError     **error)
{
  g_autoptr (UmberPipelineBuilder) builder = umber_pipeline_builder_new (NULL);

  if (!umber_pipeline_builder_load_json (builder, json, error))
    return NULL;
  return umber_pipeline_builder_build (builder, error);
}

/**
 * umber_pipeline_get_target:
 * @self: a pipeline
 *
 * Returns: (transfer none): the back end or the serializer that makes its code
 * Since: 1.0
 */
UmberFeature *
umber_pipeline_get_target (UmberPipeline *self)
{
  g_return_val_if_fail (UMBER_IS_PIPELINE (self), NULL);

  return self->target.feature;
}

/**
 * umber_pipeline_get_dependencies:
 * @self: a pipeline
 *
 * Lists the files that describe it. Stock pipelines are part of Umber, and are left out.
 *
 * Returns: (transfer none) (array zero-terminated=1) (element-type filename): their paths
 * Since: 1.0
 */
const char *const *
umber_pipeline_get_dependencies (UmberPipeline *self)
{
  g_return_val_if_fail (UMBER_IS_PIPELINE (self), NULL);

  return (const char *const *) self->dependencies;
}

/**
 * umber_pipeline_compile:
 * @self: a pipeline
 * @request: the shader
 * @cancellable: (nullable): cancels the compile
 * @error: return location for an error
 *
 * Compiles a shader. A bad shader still gives a result, which has its diagnostics. @error is for
 * an invalid request, a source that cannot be read, a broken plugin, and cancellation.
 *
 * Returns: (transfer full): the result, or `NULL` with @error set
 * Since: 1.0
 */
UmberResult *
umber_pipeline_compile (UmberPipeline  *self,
                        UmberRequest   *request,
                        GCancellable   *cancellable,
                        GError        **error)
{
  return umber_pipeline_trace (self, request, cancellable, NULL, NULL, error);
}

/**
 * umber_pipeline_trace:
 * @self: a pipeline
 * @request: the shader
 * @cancellable: (nullable): cancels the compile
 * @func: (scope call) (nullable): gets the IR after the front end and after each pass that runs,
 *   the back end's lowerings too
 * @user_data: passed to @func
 * @error: return location for an error
 *
 * As [method@Umber.Pipeline.compile], and shows each step on the way.
 *
 * Returns: (transfer full): the result, or `NULL` with @error set
 * Since: 1.0
 */
UmberResult *
umber_pipeline_trace (UmberPipeline   *self,
                      UmberRequest    *request,
                      GCancellable    *cancellable,
                      UmberTraceFunc   func,
                      gpointer         user_data,
                      GError         **error)
{
  UmberCompile compile;

  g_return_val_if_fail (UMBER_IS_PIPELINE (self), NULL);
  g_return_val_if_fail (UMBER_IS_REQUEST (request), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  if (self->registry == NULL)
    {
      g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_PIPELINE, "the pipeline was never built");
      return NULL;
    }

  if (!umber_compile_begin (&compile, self, request, cancellable, error))
    return NULL;

  compile.run.trace = func;
  compile.run.trace_data = user_data;
  while (umber_compile_advance (&compile))
    continue;
  return umber_compile_end (&compile, error);
}
