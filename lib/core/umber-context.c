/* Holds one compile's module, sources and code, and turns reports into diagnostics. */

#include "umber-context-private.h"

#include "umber-diagnostic-private.h"
#include "umber-files-private.h"
#include "umber-request-private.h"
#include "umber-run-private.h"
#include "umber-sources-private.h"

#define MAX_ERRORS 20
#define MAX_DIAGNOSTICS (10 * MAX_ERRORS)

/**
 * UmberContext:
 *
 * One compile, as its features see it. It is theirs only while they are called, and on that thread.
 * One that is kept for longer refuses whatever would change it, and so does its module.
 *
 * Since: 1.0
 */
struct _UmberContext
{
  GObject parent_instance;

  UmberPipeline *pipeline; /* NULL in a feature's unit test */
  gpointer thread;         /* that may use it now; NULL there too */
  UmberRequest *request;
  GCancellable *cancellable;
  UmberSources *sources;
  GBytes *inner_source; /* while one front end has called another */
  gboolean is_including;
  gboolean took_specializations;
  UmberModule *module;
  GBytes *code;
  GArray *statistics;

  GPtrArray *diagnostics; /* NULL until there is one */
  guint n_errors;
  gboolean dropping_notes;
};

G_DEFINE_FINAL_TYPE (UmberContext, umber_context, G_TYPE_OBJECT)

static void
umber_context_finalize (GObject *object)
{
  UmberContext *self = UMBER_CONTEXT (object);

  /* A context that no pipeline ran still holds its request. */
  if (self->request != NULL && self->pipeline == NULL)
    umber_context_end (self);

  g_clear_pointer (&self->sources, umber_sources_free);
  g_clear_object (&self->pipeline);
  g_clear_object (&self->request);
  g_clear_object (&self->cancellable);
  g_object_unref (self->module);
  g_bytes_unref (self->code);
  g_clear_pointer (&self->statistics, g_array_unref);
  g_clear_pointer (&self->diagnostics, g_ptr_array_unref);

  G_OBJECT_CLASS (umber_context_parent_class)->finalize (object);
}

static void
umber_context_class_init (UmberContextClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_context_finalize;
}

static void
umber_context_init (UmberContext *self)
{
  self->module = umber_module_new ();
}

/**
 * umber_context_new:
 * @request: what to compile; it refuses changes while the context lives
 * @cancellable: (nullable): cancels the compile
 * @error: return location for an error
 *
 * Checks the request and reads its source. A pipeline makes its own contexts; a feature's unit
 * tests can make one to call it with.
 *
 * Returns: (transfer full): a context with an empty module, or `NULL` with @error set
 * Since: 1.0
 */
UmberContext *
umber_context_new (UmberRequest  *request,
                   GCancellable  *cancellable,
                   GError       **error)
{
  UmberSources *sources;
  UmberContext *self;

  g_return_val_if_fail (UMBER_IS_REQUEST (request), NULL);
  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), NULL);

  if (!umber_request_validate (request, error))
    return NULL;
  sources = umber_sources_new (request, error);
  if (sources == NULL)
    return NULL;

  self = g_object_new (UMBER_TYPE_CONTEXT, NULL);
  self->request = g_object_ref (request);
  umber_request_set_compiling (request, TRUE);
  self->sources = sources;
  g_set_object (&self->cancellable, cancellable);
  return self;
}

gboolean
umber_context_is_usable (UmberContext *self)
{
  gpointer thread;

  if (!UMBER_IS_CONTEXT (self) || self->request == NULL)
    return FALSE;

  thread = g_atomic_pointer_get (&self->thread);
  return thread == NULL || thread == g_thread_self ();
}

static gboolean
require (gboolean     condition,
         const char  *message,
         GError     **error)
{
  if (!condition)
    g_set_error_literal (error, UMBER_ERROR, UMBER_ERROR_INVALID_HANDLE, message);
  return condition;
}

static gboolean
check_usable (UmberContext  *self,
              GError       **error)
{
  return require (umber_context_is_usable (self),
                  "a context can be used only while a feature is called with it, and on that thread",
                  error);
}

UmberAccess
umber_context_begin (UmberContext  *self,
                     UmberPipeline *pipeline)
{
  self->pipeline = g_object_ref (pipeline);
  self->thread = g_thread_self ();
  return umber_access_grant (self->module, UMBER_RIGHTS_NONE);
}

void
umber_context_end (UmberContext *self)
{
  /* The context is no thread, so it stands for nobody. */
  g_atomic_pointer_set (&self->thread, self);
  umber_request_set_compiling (self->request, FALSE);
}

typedef struct
{
  UmberContext *context;
  UmberRights rights;
  GSourceFunc function;
  gpointer data;
} Loan;

static gboolean
run_loan (gpointer data)
{
  const Loan *loan = data;
  UmberContext *self = loan->context;
  UmberAccess access = umber_access_grant (self->module, loan->rights);
  gpointer lender = self->thread;
  gboolean answer;

  g_atomic_pointer_set (&self->thread, g_thread_self ());
  answer = loan->function (loan->data);
  umber_access_restore (self->module, access);
  g_atomic_pointer_set (&self->thread, lender);
  return answer;
}

gboolean
umber_context_lend (UmberContext  *self,
                    UmberFeature  *feature,
                    UmberRights    rights,
                    GSourceFunc    function,
                    gpointer       data,
                    GError       **error)
{
  Loan loan = { self, feature->plugin == NULL ? rights : UMBER_RIGHTS_NONE, function, data };

  return umber_home_call (&feature->home, feature->name, run_loan, &loan, self->cancellable, error);
}

void
umber_context_set_module (UmberContext *self,
                          UmberModule  *module)
{
  g_set_object (&self->module, module);
}

/**
 * umber_context_get_module:
 * @self: a context
 *
 * Returns: (transfer none): the module that is being compiled
 * Since: 1.0
 */
UmberModule *
umber_context_get_module (UmberContext *self)
{
  g_return_val_if_fail (UMBER_IS_CONTEXT (self), NULL);

  return self->module;
}

/**
 * umber_context_get_request:
 * @self: a context
 *
 * Returns: (transfer none): the request, which must not be changed
 * Since: 1.0
 */
UmberRequest *
umber_context_get_request (UmberContext *self)
{
  g_return_val_if_fail (UMBER_IS_CONTEXT (self), NULL);

  return self->request;
}

/**
 * umber_context_get_cancellable:
 * @self: a context
 *
 * Returns: (transfer none) (nullable): what a feature that runs for long should check
 * Since: 1.0
 */
GCancellable *
umber_context_get_cancellable (UmberContext *self)
{
  g_return_val_if_fail (UMBER_IS_CONTEXT (self), NULL);

  return self->cancellable;
}

/**
 * umber_context_get_source:
 * @self: a context
 *
 * Returns: (transfer none): the request's source
 * Since: 1.0
 */
GBytes *
umber_context_get_source (UmberContext *self)
{
  g_return_val_if_fail (UMBER_IS_CONTEXT (self) && self->sources != NULL, NULL);

  if (umber_context_is_usable (self) && self->inner_source != NULL)
    return self->inner_source;
  return umber_sources_get_main (self->sources);
}

/**
 * umber_context_add_source:
 * @self: a context
 * @name: (type filename): what diagnostics call it
 * @text: the source, or an included file
 * @error: return location for an error
 *
 * Gives a text its locations, by which a front end's instructions and diagnostics point into it.
 *
 * Returns: the location of its first byte, and byte N has that plus N; or 0 with @error set
 * Since: 1.0
 */
guint32
umber_context_add_source (UmberContext  *self,
                          const char    *name,
                          GBytes        *text,
                          GError       **error)
{
  UmberLocation start;

  g_return_val_if_fail (name != NULL && text != NULL, UMBER_NONE);

  if (!check_usable (self, error))
    return UMBER_NONE;

  start = umber_module_add_source (self->module, name, text);
  if (start == UMBER_NONE)
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_FAILED, "the sources pass the limit of 4 GiB");
  return start;
}

/**
 * umber_context_translate:
 * @self: a context
 * @frontend: the name of a front end
 * @source: what it gets in place of the request's source
 * @error: return location for an error
 *
 * Has another front end fill the module, which must be empty. It may not call a third.
 *
 * Returns: `FALSE` if the source was bad, which is reported; or with @error set
 * Since: 1.0
 */
gboolean
umber_context_translate (UmberContext  *self,
                         const char    *frontend,
                         GBytes        *source,
                         GError       **error)
{
  UmberInstance inner;
  GError *cause = NULL;
  gboolean succeeded;

  g_return_val_if_fail (frontend != NULL && source != NULL, FALSE);

  if (!check_usable (self, error) ||
      !require (self->pipeline != NULL && self->inner_source == NULL &&
                  umber_module_get_revision (self->module) == 0,
                "only a pipeline's own front end can call another, on an empty module", error))
    return FALSE;

  inner.feature = umber_registry_find (self->pipeline->registry, UMBER_KINDS (FRONTEND), "front end",
                                       frontend, error);
  if (inner.feature == NULL ||
      !umber_pipeline_get_instance (self->pipeline, inner.feature, &inner, error))
    return FALSE;

  self->inner_source = umber_copy_terminated (source);
  succeeded = umber_run_read (&(UmberRun) { self->pipeline, self, &cause }, &inner);
  g_clear_pointer (&self->inner_source, g_bytes_unref);
  if (cause != NULL)
    g_propagate_error (error, cause);
  return succeeded;
}

/**
 * umber_context_take_specializations:
 * @self: a context
 *
 * For the feature that gives specialization constants their values. Only the first call gets any.
 *
 * Returns: (transfer none) (array zero-terminated=1): the request's, each as `KEY=VALUE`
 * Since: 1.0
 */
const char *const *
umber_context_take_specializations (UmberContext *self)
{
  static const char *const none[] = { NULL };

  g_return_val_if_fail (umber_context_is_usable (self), NULL);

  if (self->took_specializations)
    return none;

  self->took_specializations = TRUE;
  return umber_request_get_specializations (self->request);
}

gboolean
umber_context_has_untaken_specializations (UmberContext *self)
{
  return !self->took_specializations && umber_request_get_specializations (self->request)[0] != NULL;
}

/**
 * umber_context_read_include:
 * @self: a context
 * @name: (type filename): the name as the source has it
 * @includer: (type filename): the request's name, or the @path of the file that includes it
 * @angled: whether the name is in angle brackets
 * @location: where the name stands, for warnings; or 0
 * @path: (out) (transfer none) (type filename): where it was found
 * @error: return location for an error
 *
 * Looks beside @includer, then beside each file that led to it, then in the request's include
 * folders. For an angled name, those folders come first.
 *
 * Returns: (transfer none): the contents, or `NULL` with @error set
 * Since: 1.0
 */
GBytes *
umber_context_read_include (UmberContext  *self,
                            const char    *name,
                            const char    *includer,
                            gboolean       angled,
                            guint32        location,
                            const char   **path,
                            GError       **error)
{
  gboolean case_differs;
  GBytes *bytes;

  g_return_val_if_fail (name != NULL && path != NULL, NULL);

  if (!check_usable (self, error) ||
      !require (!self->is_including, "a resolver cannot ask for an include", error))
    return NULL;

  self->is_including = TRUE;
  bytes = umber_sources_include (self->sources, name, includer, angled, path, &case_differs, error);
  self->is_including = FALSE;
  if (bytes != NULL && case_differs)
    {
      g_autofree char *message = g_strdup_printf (
        "'%s' includes '%s', whose letter case differs from that of '%s'",
        includer != NULL ? includer : umber_request_get_name (self->request), name, *path);

      umber_context_report_with_code (self, UMBER_SEVERITY_WARNING, "nonportable-include-path",
                                      location, 0, message);
    }
  return bytes;
}

gconstpointer
umber_context_prepare_once (UmberContext     *self,
                            GBytes           *file,
                            UmberPrepareFunc  prepare,
                            GDestroyNotify    destroy)
{
  const UmberFiles *files;

  g_return_val_if_fail (UMBER_IS_CONTEXT (self) && self->request != NULL, NULL);
  g_return_val_if_fail (file != NULL && prepare != NULL && destroy != NULL, NULL);

  files = umber_request_get_files (self->request);
  return files->share != NULL ? files->share (self->request, file, prepare, destroy) : NULL;
}

char **
umber_context_dup_dependencies (UmberContext *self)
{
  return umber_sources_dup_dependencies (self->sources);
}

/**
 * umber_context_set_code:
 * @self: a context
 * @code: what a back end or a serializer made
 *
 * Since: 1.0
 */
void
umber_context_set_code (UmberContext *self,
                        GBytes       *code)
{
  g_return_if_fail (umber_context_is_usable (self));
  g_return_if_fail (code != NULL);

  g_bytes_ref (code);
  g_bytes_unref (self->code);
  self->code = code;
}

GBytes *
umber_context_get_code (UmberContext *self)
{
  return self->code;
}

GBytes *
umber_context_steal_code (UmberContext *self)
{
  return g_steal_pointer (&self->code);
}

/**
 * umber_context_add_statistic:
 * @self: a context
 * @name: what is counted, such as `instructions`, `spills` or `vector-registers`
 * @amount: how many to add
 *
 * Adds to a count that [method@Umber.Result.dup_statistics] gives. Less is better.
 *
 * Since: 1.0
 */
void
umber_context_add_statistic (UmberContext *self,
                             const char   *name,
                             guint64       amount)
{
  UmberStatistic added;

  g_return_if_fail (umber_context_is_usable (self));
  g_return_if_fail (name != NULL && g_utf8_validate (name, -1, NULL));

  added = (UmberStatistic) { g_intern_string (name), amount };
  if (self->statistics == NULL)
    self->statistics = g_array_new (FALSE, FALSE, sizeof added);

  for (guint i = 0; i < self->statistics->len; i++)
    if (g_array_index (self->statistics, UmberStatistic, i).name == added.name)
      {
        g_array_index (self->statistics, UmberStatistic, i).amount += amount;
        return;
      }
  g_array_append_val (self->statistics, added);
}

GArray *
umber_context_steal_statistics (UmberContext *self)
{
  return g_steal_pointer (&self->statistics);
}

/**
 * umber_context_has_errors:
 * @self: a context
 *
 * Returns: whether an error was reported
 * Since: 1.0
 */
gboolean
umber_context_has_errors (UmberContext *self)
{
  g_return_val_if_fail (UMBER_IS_CONTEXT (self), FALSE);

  return self->n_errors > 0;
}

/**
 * umber_context_has_too_many_errors:
 * @self: a context
 *
 * Returns: whether so many errors were reported that no more are recorded
 * Since: 1.0
 */
gboolean
umber_context_has_too_many_errors (UmberContext *self)
{
  g_return_val_if_fail (UMBER_IS_CONTEXT (self), FALSE);

  return self->n_errors >= MAX_ERRORS;
}

/**
 * umber_context_get_n_diagnostics:
 * @self: a context
 *
 * Returns: how many diagnostics were recorded so far
 * Since: 1.0
 */
guint
umber_context_get_n_diagnostics (UmberContext *self)
{
  g_return_val_if_fail (umber_context_is_usable (self), 0);

  return self->diagnostics != NULL ? self->diagnostics->len : 0;
}

/**
 * umber_context_get_diagnostic:
 * @self: a context
 * @index: counts from 0, in the order of reporting
 *
 * Returns: (transfer none) (nullable): the diagnostic, or `NULL` past the last one
 * Since: 1.0
 */
UmberDiagnostic *
umber_context_get_diagnostic (UmberContext *self,
                              guint         index)
{
  return index < umber_context_get_n_diagnostics (self) ? self->diagnostics->pdata[index] : NULL;
}

GPtrArray *
umber_context_steal_diagnostics (UmberContext *self)
{
  return g_steal_pointer (&self->diagnostics);
}

/**
 * umber_context_get_target:
 * @self: a context
 *
 * Returns: (transfer none) (nullable): the back end or the serializer that will make the code, or
 *   `NULL` outside a pipeline
 * Since: 1.0
 */
UmberFeature *
umber_context_get_target (UmberContext *self)
{
  g_return_val_if_fail (UMBER_IS_CONTEXT (self), NULL);

  return self->pipeline != NULL ? self->pipeline->target.feature : NULL;
}

gboolean
umber_context_target_accepts (UmberContext *self,
                              UmberOp       op,
                              UmberType     result,
                              UmberType     operand)
{
  g_return_val_if_fail (self != NULL, FALSE);

  return self->pipeline == NULL || self->pipeline->target.feature->kind != UMBER_FEATURE_BACKEND ||
         umber_backend_accepts ((UmberBackend *) self->pipeline->target.object, self->module, op,
                                result, operand);
}

/**
 * umber_context_get_option:
 * @self: a context
 * @feature: the name of a feature, such as `spirv`
 * @option: the name of one of its options
 *
 * Lets one feature adapt to another, as a macro does that tells of the target.
 *
 * Returns: (transfer none) (nullable): the value that the pipeline gives the option, or `NULL` if
 *   it leaves the default
 * Since: 1.0
 */
const GValue *
umber_context_get_option (UmberContext *self,
                          const char   *feature,
                          const char   *option)
{
  g_return_val_if_fail (UMBER_IS_CONTEXT (self), NULL);
  g_return_val_if_fail (feature != NULL && option != NULL, NULL);

  for (guint i = self->pipeline != NULL ? self->pipeline->settings->len : 0; i-- > 0;)
    {
      const UmberSetting *setting = self->pipeline->settings->pdata[i];

      if (g_str_equal (setting->feature->name, feature) &&
          g_str_equal (setting->option->name, option))
        return &setting->value;
    }

  return NULL;
}

static void
record (UmberContext  *self,
        UmberSeverity  severity,
        const char    *code,
        UmberLocation  location,
        guint          length,
        const char    *message)
{
  guint column = umber_location_get_column (self->module, location);
  g_autofree char *placed = column > 0 && umber_location_get_file (self->module, location) == NULL
                              ? g_strdup_printf ("at byte %u: %s", column - 1, message)
                              : NULL;
  UmberDiagnostic *diagnostic =
    umber_diagnostic_new (severity, code, placed != NULL ? placed : message, self->module,
                          placed != NULL ? UMBER_NONE : location, length,
                          umber_request_get_name (self->request));

  if (self->diagnostics == NULL)
    self->diagnostics = g_ptr_array_new_with_free_func (g_object_unref);
  g_ptr_array_add (self->diagnostics, diagnostic);
}

/* A flood of warnings never keeps an error out. */
static gboolean
admits (UmberContext  *self,
        UmberSeverity  severity,
        UmberWarnings  policy)
{
  gboolean has_room = umber_context_get_n_diagnostics (self) < MAX_DIAGNOSTICS;

  if (severity == UMBER_SEVERITY_NOTE)
    return has_room && !self->dropping_notes;
  if (severity == UMBER_SEVERITY_WARNING && (!has_room || policy == UMBER_WARNINGS_IGNORE))
    return FALSE;
  return !umber_context_has_too_many_errors (self);
}

/**
 * umber_context_report_literal:
 * @self: a context
 * @severity: how much it matters
 * @location: a location in the module, or 0 for the whole source
 * @length: how many bytes it is about
 * @message: one line, which starts in lower case and has no full stop
 *
 * Records a diagnostic. After an error, the compile fails when the feature returns.
 *
 * Since: 1.0
 */
void
umber_context_report_literal (UmberContext  *self,
                              UmberSeverity  severity,
                              guint32        location,
                              guint          length,
                              const char    *message)
{
  umber_context_report_with_code (self, severity, NULL, location, length, message);
}

/**
 * umber_context_report_with_code:
 * @self: a context
 * @severity: how much it matters
 * @code: (nullable): the name of its kind, in lower case and with hyphens
 * @location: a location in the module, or 0 for the whole source
 * @length: how many bytes it is about
 * @message: one line, which starts in lower case and has no full stop
 *
 * As [method@Umber.Context.report_literal]. By its code, a request may drop a warning or make it
 * an error.
 *
 * Since: 1.0
 */
void
umber_context_report_with_code (UmberContext  *self,
                                UmberSeverity  severity,
                                const char    *code,
                                guint32        location,
                                guint          length,
                                const char    *message)
{
  UmberWarnings policy;
  gboolean admitted;

  g_return_if_fail (umber_context_is_usable (self));
  g_return_if_fail (severity <= UMBER_SEVERITY_ERROR);
  g_return_if_fail (message != NULL);

  policy = umber_request_get_warnings (self->request, code,
                                       self->pipeline != NULL ? self->pipeline->warnings
                                                              : UMBER_WARNINGS_REPORT);
  if (severity == UMBER_SEVERITY_WARNING && policy == UMBER_WARNINGS_ERROR)
    severity = UMBER_SEVERITY_ERROR;

  admitted = admits (self, severity, policy);
  self->dropping_notes = !admitted;
  if (!admitted)
    return;

  record (self, severity, code, location, length, message);
  self->n_errors += severity == UMBER_SEVERITY_ERROR;
  if (severity == UMBER_SEVERITY_ERROR && umber_context_has_too_many_errors (self))
    {
      record (self, UMBER_SEVERITY_NOTE, NULL, UMBER_NONE, 0,
              "stopping at the limit of " G_STRINGIFY (MAX_ERRORS) " errors");
      self->dropping_notes = TRUE;
    }
}

void
umber_context_report_valist (UmberContext  *self,
                             UmberSeverity  severity,
                             UmberLocation  location,
                             guint          length,
                             const char    *format,
                             va_list        arguments)
{
  g_autofree char *message = g_strdup_vprintf (format, arguments);

  umber_context_report_literal (self, severity, location, length, message);
}

void
umber_context_report (UmberContext  *self,
                      UmberSeverity  severity,
                      UmberLocation  location,
                      guint          length,
                      const char    *format,
                      ...)
{
  va_list arguments;

  va_start (arguments, format);
  umber_context_report_valist (self, severity, location, length, format, arguments);
  va_end (arguments);
}
