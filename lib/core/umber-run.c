/* The course of a compile: read, run the passes, lower, write. */

#include "umber-run-private.h"

#include "umber-attribute.h"
#include "umber-backend.h"
#include "umber-context-private.h"
#include "umber-debug-private.h"
#include "umber-enum-types.h"
#include "umber-files-private.h"
#include "umber-frontend.h"
#include "umber-limits-private.h"
#include "umber-region.h"
#include "umber-result-private.h"
#include "umber-serializer.h"
#include "umber-value.h"

/* Passes that undo one another's work would repeat for ever. */
#define MAX_ROUNDS 16

#define GET_IFACE(Kind, instance) \
  ((Umber##Kind##Interface *) umber_feature_get_iface ((instance)->feature, (instance)->object))

/* What each interface's working function looks like. */
typedef gboolean (*UmberWork) (gpointer object, UmberContext *context, GError **error);

typedef struct
{
  const UmberRun *run;
  gpointer object;
  UmberWork work;
} Call;

static gboolean
make_call (gpointer data)
{
  Call *call = data;

  return call->work (call->object, call->run->context, call->run->error);
}

static gboolean
blame (const UmberRun     *run,
       const UmberFeature *feature,
       const char         *fault)
{
  g_set_error (run->error, UMBER_ERROR, UMBER_ERROR_PLUGIN, "the %s '%s' %s",
               umber_feature_kind_get_noun (feature->kind), feature->name, fault);
  return FALSE;
}

static gboolean
is_cancelled (const UmberRun *run)
{
  GCancellable *cancellable = umber_context_get_cancellable (run->context);

  return cancellable != NULL && g_cancellable_set_error_if_cancelled (cancellable, run->error);
}

/* Has a feature do its work, on the right thread, and holds it to the rules of failing. */
static gboolean
run_work (const UmberRun      *run,
          const UmberInstance *instance,
          UmberWork            work,
          UmberRights          rights)
{
  gint64 start = umber_debug_is_on (UMBER_DEBUG_TIME) ? g_get_monotonic_time () : 0;
  UmberRequest *request = umber_context_get_request (run->context);
  const UmberFiles *files = umber_request_get_files (request);
  gboolean succeeded;

  if (work == NULL)
    return blame (run, instance->feature, "lacks the function for this");
  if (is_cancelled (run))
    return FALSE;
  if (files->note_feature != NULL)
    files->note_feature (request, instance->feature);

  succeeded = umber_context_lend (run->context, instance->feature, rights, make_call,
                                  &(Call) { run, instance->object, work }, run->error);
  if (start != 0)
    umber_debug_print ("%6" G_GINT64_FORMAT " us  %s", g_get_monotonic_time () - start,
                       instance->feature->name);

  if (*run->error != NULL || is_cancelled (run) || umber_context_has_errors (run->context))
    return FALSE;
  return succeeded || blame (run, instance->feature,
                             instance->feature->plugin != NULL
                               ? "failed without saying why"
                               : "failed without saying why: it raised an exception that is no "
                                 "GError, or did not return true");
}

gboolean
umber_run_pass (const UmberRun      *run,
                const UmberInstance *pass)
{
  if (umber_debug_skips (pass->feature->name))
    return TRUE;

  return run_work (run, pass, (UmberWork) GET_IFACE (Pass, pass)->run, UMBER_RIGHTS_EDIT) &&
         umber_run_validate (run, pass->feature) && umber_run_watch (run, pass->feature);
}

static gboolean run_step (const UmberRun *run, const UmberStep *step);

/* Goes round until every step has seen the module as it is, and left it so. */
static gboolean
repeat_steps (const UmberRun *run,
              GPtrArray      *steps)
{
  UmberModule *module = umber_context_get_module (run->context);
  guint n_idle = 0;

  for (guint i = 0; n_idle < steps->len && i < MAX_ROUNDS * steps->len; i++)
    {
      guint64 revision = umber_module_get_revision (module);

      if (!run_step (run, steps->pdata[i % steps->len]))
        return FALSE;
      n_idle = umber_module_get_revision (module) == revision ? n_idle + 1 : 0;
    }

  return TRUE;
}

static gboolean
run_step (const UmberRun  *run,
          const UmberStep *step)
{
  return step->repeated != NULL ? repeat_steps (run, step->repeated)
                                : umber_run_pass (run, &step->pass);
}

static gboolean
run_steps (const UmberRun *run,
           GPtrArray      *steps)
{
  for (guint i = 0; i < steps->len; i++)
    if (!run_step (run, steps->pdata[i]))
      return FALSE;
  return TRUE;
}

/* Stored IR is the user's input, so its faults are diagnostics. */
static gboolean
check_stored_ir (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);
  g_autoptr (GError) fault = NULL;
  UmberValue culprit = UMBER_NONE;

  if (umber_module_find_fault (module, &culprit, &fault))
    return TRUE;

  umber_context_report_literal (context, UMBER_SEVERITY_ERROR,
                                umber_value_get_location (module, culprit), 0, fault->message);
  return FALSE;
}

static gboolean
is_requested (UmberRequest *request,
              UmberModule  *module,
              UmberValue    entry_point)
{
  const char *name = umber_request_get_entry (request);
  UmberStage wanted = umber_request_get_stage (request);
  guint32 stage = UMBER_STAGE_NONE;

  umber_value_get_attribute (module, entry_point, UMBER_ATTRIBUTE_STAGE, &stage);
  return (wanted == UMBER_STAGE_NONE || wanted == stage) &&
         (name == NULL || g_strcmp0 (name, umber_value_get_name (module, entry_point)) == 0);
}

/* Keeps those that have the request's name and stage, where it gives any. */
static gboolean
pick_entry_points (UmberContext *context)
{
  g_autoptr (GEnumClass) stages = g_type_class_ref (UMBER_TYPE_STAGE);
  UmberRequest *request = umber_context_get_request (context);
  UmberModule *module = umber_context_get_module (context);
  const char *name = umber_request_get_entry (request);
  UmberStage stage = umber_request_get_stage (request);
  guint n_requested = 0;

  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    {
      if (umber_value_get_op (module, value) != UMBER_OP_ENTRY_POINT)
        continue;

      if (is_requested (request, module, value))
        n_requested++;
      else
        umber_value_remove (module, value);
    }

  if (n_requested == 0 && name != NULL && stage == UMBER_STAGE_NONE)
    umber_context_report (context, UMBER_SEVERITY_ERROR, UMBER_NONE, 0,
                          "the IR has no entry point '%s'", name);
  else if (n_requested == 0 && stage != UMBER_STAGE_NONE)
    umber_context_report (context, UMBER_SEVERITY_ERROR, UMBER_NONE, 0,
                          name != NULL ? "the IR has no %s entry point '%s'"
                                       : "the IR has no %s entry point%s",
                          g_enum_get_value (stages, stage)->value_nick, name != NULL ? name : "");
  return !umber_context_has_errors (context);
}

gboolean
umber_run_read (const UmberRun      *run,
                const UmberInstance *input)
{
  const UmberSerializerInterface *iface;

  if (input->feature->kind == UMBER_FEATURE_FRONTEND)
    return run_work (run, input, (UmberWork) GET_IFACE (Frontend, input)->translate,
                     UMBER_RIGHTS_EDIT) &&
           umber_run_validate (run, input->feature);

  iface = GET_IFACE (Serializer, input);
  return run_work (run, input, (UmberWork) iface->read, UMBER_RIGHTS_EDIT) &&
         (iface->validates || check_stored_ir (run->context));
}

gboolean
umber_run_write (const UmberRun      *run,
                 const UmberInstance *target)
{
  UmberWork write = target->feature->kind == UMBER_FEATURE_SERIALIZER
                      ? (UmberWork) GET_IFACE (Serializer, target)->write
                      : (UmberWork) GET_IFACE (Backend, target)->emit;

  return run_work (run, target, write, UMBER_RIGHTS_READ) &&
         (umber_context_get_code (run->context) != NULL ||
          blame (run, target->feature, "gave no code"));
}

static gboolean
read_source (const UmberRun *run)
{
  const char *name = umber_request_get_name (umber_context_get_request (run->context));
  UmberFeature *feature = run->pipeline->frontend;
  UmberInstance input;

  if (feature == NULL)
    feature = umber_registry_find_input (run->pipeline->registry, name,
                                         umber_context_get_source (run->context), run->error);
  if (feature == NULL || !umber_pipeline_get_instance (run->pipeline, feature, &input, run->error))
    return FALSE;

  return umber_run_read (run, &input) &&
         (feature->kind == UMBER_FEATURE_FRONTEND || pick_entry_points (run->context)) &&
         umber_run_watch (run, feature);
}

/* Back ends recurse along chains of derefs, which inlining and unrolling join end to end. */
static gboolean
check_chains (UmberContext *context)
{
  UmberModule *module = umber_context_get_module (context);
  UmberValue culprit;
  const char *excess = umber_module_find_long_chain (module, &culprit);

  if (excess != NULL)
    umber_context_report_literal (context, UMBER_SEVERITY_ERROR,
                                  umber_value_get_location (module, culprit), 0, excess);
  return excess == NULL;
}

static gboolean
write_code (const UmberRun *run)
{
  const UmberInstance *target = &run->pipeline->target;

  if (target->feature->kind == UMBER_FEATURE_BACKEND &&
      !(check_chains (run->context) && umber_run_lower (run)))
    return FALSE;

  if (umber_context_has_untaken_specializations (run->context))
    umber_context_report_literal (run->context, UMBER_SEVERITY_ERROR, UMBER_NONE, 0,
                                  "values are given for specialization constants, but no pass of "
                                  "the pipeline takes them");
  return !umber_context_has_errors (run->context) && umber_run_write (run, target);
}

static gboolean
run_passes (const UmberRun *run)
{
  return run_steps (run, run->pipeline->steps);
}

gboolean
umber_compile_begin (UmberCompile   *self,
                     UmberPipeline  *pipeline,
                     UmberRequest   *request,
                     GCancellable   *cancellable,
                     GError        **error)
{
  *self = (UmberCompile) { { pipeline, umber_context_new (request, cancellable, error) } };
  if (self->run.context == NULL)
    return FALSE;

  self->run.error = &self->cause;
  umber_context_begin (self->run.context, pipeline);
  return TRUE;
}

gboolean
umber_compile_advance (UmberCompile *self)
{
  static gboolean (*const phases[]) (const UmberRun *run) = { read_source, run_passes, write_code };

  /* A front end that only preprocesses gives the code itself. */
  return phases[self->n_phases_run++](&self->run) && self->n_phases_run < G_N_ELEMENTS (phases) &&
         (self->n_phases_run > 1 || umber_context_get_code (self->run.context) == NULL);
}

UmberResult *
umber_compile_end (UmberCompile  *self,
                   GError       **error)
{
  g_autoptr (UmberContext) context = self->run.context;
  UmberResult *result = self->cause == NULL ? umber_result_new (context, self->run.pipeline) : NULL;

  if (result == NULL)
    g_propagate_error (error, self->cause);
  umber_context_end (context);
  return result;
}
