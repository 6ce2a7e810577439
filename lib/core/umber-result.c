/* Keeps what a caller wants of a finished compile. */

#include "umber-result-private.h"

#include "umber-context-private.h"
#include "umber-diagnostic-list-private.h"
#include "umber-executable-private.h"
#include "umber-executor.h"
#include "umber-pipeline-private.h"
#include "umber-reflection-private.h"

/**
 * UmberResult:
 *
 * What a compile gave: code and reflection if it succeeded, and diagnostics and dependencies
 * either way. Any thread may read it.
 *
 * Since: 1.0
 */
struct _UmberResult
{
  GObject parent_instance;

  GBytes *code;
  GPtrArray *diagnostics; /* NULL if there are none */
  GListModel *model;      /* of those; made only when asked for, since it loads GIO */
  char **dependencies;
  GArray *statistics;

  UmberPipeline *pipeline;
  UmberModule *module; /* until reflection is asked for, unless the target can run it */
  GMutex module_mutex;
  UmberReflection *reflection;
  char *reflection_json; /* a restored result has no pipeline or module, and perhaps this */
};

enum
{
  PROP_SUCCEEDED = 1,
};

G_DEFINE_FINAL_TYPE (UmberResult, umber_result, G_TYPE_OBJECT)

static void
umber_result_finalize (GObject *object)
{
  UmberResult *self = UMBER_RESULT (object);

  g_bytes_unref (self->code);
  g_clear_pointer (&self->diagnostics, g_ptr_array_unref);
  g_clear_object (&self->model);
  g_strfreev (self->dependencies);
  g_clear_pointer (&self->statistics, g_array_unref);
  g_clear_object (&self->pipeline);
  g_clear_object (&self->module);
  g_mutex_clear (&self->module_mutex);
  g_clear_object (&self->reflection);
  g_free (self->reflection_json);

  G_OBJECT_CLASS (umber_result_parent_class)->finalize (object);
}

static void
umber_result_get_property (GObject    *object,
                           guint       id,
                           GValue     *value,
                           GParamSpec *pspec)
{
  if (id == PROP_SUCCEEDED)
    g_value_set_boolean (value, umber_result_get_succeeded (UMBER_RESULT (object)));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
umber_result_class_init (UmberResultClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = umber_result_finalize;
  object_class->get_property = umber_result_get_property;
  g_object_class_install_property (object_class, PROP_SUCCEEDED,
                                   g_param_spec_boolean ("succeeded", NULL, NULL, FALSE,
                                                         G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

static void
umber_result_init (UmberResult *self)
{
  g_mutex_init (&self->module_mutex);
}

/* A script's class can name the interface, but cannot give the function. */
static gboolean
can_run (UmberPipeline *pipeline)
{
  return UMBER_IS_EXECUTOR (pipeline->target.object) &&
         UMBER_EXECUTOR_GET_IFACE (pipeline->target.object)->create_executable != NULL;
}

UmberResult *
umber_result_new (UmberContext  *context,
                  UmberPipeline *pipeline)
{
  UmberResult *self = g_object_new (UMBER_TYPE_RESULT, NULL);

  self->diagnostics = umber_context_steal_diagnostics (context);
  self->dependencies = umber_context_dup_dependencies (context);
  if (!umber_context_has_errors (context))
    {
      self->code = umber_context_steal_code (context);
      self->statistics = umber_context_steal_statistics (context);
      self->pipeline = g_object_ref (pipeline);
      self->module = g_object_ref (umber_context_get_module (context));
    }

  return self;
}

UmberResult *
umber_result_new_from_parts (GBytes      *code,
                             GPtrArray   *diagnostics,
                             char       **dependencies,
                             char        *reflection_json)
{
  UmberResult *self = g_object_new (UMBER_TYPE_RESULT, NULL);

  self->code = code;
  self->diagnostics = diagnostics;
  self->dependencies = dependencies;
  self->reflection_json = reflection_json;
  return self;
}

GPtrArray *
umber_result_peek_diagnostics (UmberResult *self)
{
  return self->diagnostics;
}

char *
umber_result_dup_reflection_json (UmberResult *self)
{
  if (self->pipeline == NULL)
    return g_strdup (self->reflection_json);
  return umber_reflection_to_json (umber_result_get_reflection (self));
}

/**
 * umber_result_get_succeeded:
 * @self: a result
 *
 * Returns: whether the shader compiled; if not, an error is among the diagnostics
 * Since: 1.0
 */
gboolean
umber_result_get_succeeded (UmberResult *self)
{
  g_return_val_if_fail (UMBER_IS_RESULT (self), FALSE);

  return self->code != NULL;
}

/**
 * umber_result_get_code:
 * @self: a result
 *
 * Returns: (transfer none) (nullable): the target's code, or `NULL` if the compile failed
 * Since: 1.0
 */
GBytes *
umber_result_get_code (UmberResult *self)
{
  g_return_val_if_fail (UMBER_IS_RESULT (self), NULL);

  return self->code;
}

/**
 * umber_result_get_diagnostics:
 * @self: a result
 *
 * Returns: (transfer none): a list of [class@Umber.Diagnostic], in the order of reporting
 * Since: 1.0
 */
GListModel *
umber_result_get_diagnostics (UmberResult *self)
{
  g_return_val_if_fail (UMBER_IS_RESULT (self), NULL);

  if (g_once_init_enter (&self->model))
    g_once_init_leave (&self->model, umber_diagnostic_list_new (self->diagnostics));
  return self->model;
}

/**
 * umber_result_get_n_diagnostics:
 * @self: a result
 *
 * Returns: the length of [method@Umber.Result.get_diagnostics]
 * Since: 1.0
 */
guint
umber_result_get_n_diagnostics (UmberResult *self)
{
  g_return_val_if_fail (UMBER_IS_RESULT (self), 0);

  return self->diagnostics != NULL ? self->diagnostics->len : 0;
}

/**
 * umber_result_get_diagnostic:
 * @self: a result
 * @index: a position in [method@Umber.Result.get_diagnostics]
 *
 * Returns: (transfer none) (nullable): the diagnostic, or `NULL` past the last one
 * Since: 1.0
 */
UmberDiagnostic *
umber_result_get_diagnostic (UmberResult *self,
                             guint        index)
{
  return index < umber_result_get_n_diagnostics (self) ? self->diagnostics->pdata[index] : NULL;
}

/**
 * umber_result_get_dependencies:
 * @self: a result
 *
 * Returns: (transfer none) (array zero-terminated=1) (element-type filename): the source's path,
 *   if it was a file, and then that of each include, once
 * Since: 1.0
 */
const char *const *
umber_result_get_dependencies (UmberResult *self)
{
  g_return_val_if_fail (UMBER_IS_RESULT (self), NULL);

  return (const char *const *) self->dependencies;
}

/**
 * umber_result_dup_statistics:
 * @self: a result
 *
 * Gives what the compile's features counted, such as the code's `instructions`. A failed compile
 * has none, nor has a result from a server or a cache.
 *
 * Returns: (transfer full): an `a{st}` of names and counts
 * Since: 1.0
 */
GVariant *
umber_result_dup_statistics (UmberResult *self)
{
  GVariantBuilder counts;

  g_return_val_if_fail (UMBER_IS_RESULT (self), NULL);

  g_variant_builder_init (&counts, G_VARIANT_TYPE ("a{st}"));
  for (guint i = 0; self->statistics != NULL && i < self->statistics->len; i++)
    {
      const UmberStatistic *it = &g_array_index (self->statistics, UmberStatistic, i);

      g_variant_builder_add (&counts, "{st}", it->name, it->amount);
    }
  return g_variant_ref_sink (g_variant_builder_end (&counts));
}

/**
 * umber_result_get_reflection:
 * @self: a result
 *
 * Works out the shader's interface, the first time that it is asked for.
 *
 * Returns: (transfer none) (nullable): the reflection, or `NULL` if the compile failed
 * Since: 1.0
 */
UmberReflection *
umber_result_get_reflection (UmberResult *self)
{
  g_return_val_if_fail (UMBER_IS_RESULT (self), NULL);

  if (self->pipeline != NULL && g_once_init_enter (&self->reflection))
    {
      G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->module_mutex);

      g_once_init_leave (&self->reflection, umber_reflection_new (self->module));
      if (!can_run (self->pipeline))
        g_clear_object (&self->module);
    }
  else if (self->reflection_json != NULL)
    {
      G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->module_mutex);

      if (self->reflection == NULL)
        self->reflection = umber_reflection_new_from_json (self->reflection_json, NULL);
    }

  return self->reflection;
}

typedef struct
{
  UmberResult *result;
  const char *entry;
  GError **error;
  UmberExecutable *executable;
} Creation;

static gboolean
create_executable (gpointer data)
{
  Creation *creation = data;
  UmberResult *self = creation->result;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->module_mutex);
  UmberAccess before = umber_access_grant (self->module, UMBER_RIGHTS_READ);

  creation->executable = umber_executor_create_executable (
    UMBER_EXECUTOR (self->pipeline->target.object), self->module, self->code, creation->entry,
    creation->error);
  if (creation->executable != NULL)
    umber_executable_set_result (creation->executable, self, self->module);
  umber_access_restore (self->module, before);
  return creation->executable != NULL;
}

/**
 * umber_result_create_executable:
 * @self: a result
 * @entry: (nullable): the name of an entry point, or `NULL` for the only one
 * @error: return location for an error
 *
 * Makes the shader ready to run, with nothing bound. The compile must have succeeded, and its
 * target must be an [iface@Umber.Executor], such as `interpreter`. Each call gives a new
 * executable, so several threads can run one shader.
 *
 * Returns: (transfer full): the executable, or `NULL` with @error set
 * Since: 1.0
 */
UmberExecutable *
umber_result_create_executable (UmberResult  *self,
                                const char   *entry,
                                GError      **error)
{
  Creation creation = { self, entry, error };

  g_return_val_if_fail (UMBER_IS_RESULT (self), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  if (self->code == NULL)
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST, "the shader did not compile");
  else if (self->pipeline == NULL)
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST,
                 "a result from a server or a cache cannot be run");
  else if (!can_run (self->pipeline))
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_PIPELINE,
                 "the target '%s' cannot run shaders", self->pipeline->target.feature->name);
  else
    umber_feature_invoke (self->pipeline->target.feature, create_executable, &creation, error);
  return creation.executable;
}
