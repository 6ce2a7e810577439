/* umber run: compiles a shader, runs it once, and saves what it made. */

#include "run.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Cancels when the time is up, unless it is ended first. */
typedef struct
{
  GCancellable *cancellable;
  double seconds;
  GAsyncQueue *endings;
  GThread *thread;
} Timer;

static gpointer
wait_for_end (gpointer data)
{
  Timer *timer = data;

  if (!g_async_queue_timeout_pop (timer->endings, (guint64) (fmin (timer->seconds, 1e9) * G_USEC_PER_SEC)))
    g_cancellable_cancel (timer->cancellable);
  return NULL;
}

static void
timer_start (Timer *self,
             double seconds)
{
  *self = (Timer) { g_cancellable_new (), seconds, g_async_queue_new () };
  if (seconds > 0)
    self->thread = g_thread_new ("timeout", wait_for_end, self);
}

static void
timer_end (Timer *self)
{
  g_async_queue_push (self->endings, self);
  g_clear_pointer (&self->thread, g_thread_join);
  g_async_queue_unref (self->endings);
  g_object_unref (self->cancellable);
}

/* Compiling */

static UmberRequest *
make_request (const Options *options)
{
  UmberRequest *request = umber_request_new_for_path (options->source);

  umber_request_set_profile (request, options->profile);
  umber_request_set_entry (request, options->entry);
  FOREACH_PAIR (pair, options, LIST_DEFINE)
    umber_request_add_define (request, pair->name, pair->value);
  FOREACH_PAIR (pair, options, LIST_SPECIALIZE)
    umber_request_add_specialization (request, pair->name, pair->value);
  FOREACH_PAIR (pair, options, LIST_INCLUDE_DIR)
    umber_request_add_include_dir (request, pair->name);
  return request;
}

static gboolean
is_for_cpu (UmberPipeline *pipeline)
{
  const char *target = umber_feature_get_name (umber_pipeline_get_target (pipeline));

  return g_str_equal (target, "cpu") || g_str_equal (target, "interpreter");
}

/* A pipeline for another target lends its front end and its passes. */
static UmberPipeline *
make_pipeline (const Options *options,
               UmberRequest  *request,
               GError       **error)
{
  g_autoptr (UmberPipelineBuilder) builder = umber_pipeline_builder_new (NULL);
  g_autoptr (UmberPipeline) pipeline = NULL;

  if (!umber_pipeline_builder_load (builder, options->pipeline, error))
    return NULL;
  if (options->target != NULL)
    umber_pipeline_builder_set_target (builder, options->target);
  if (options->level != NULL)
    umber_pipeline_builder_set_optimize (builder, options->level[0] != '0');
  if (options->zero_initialize)
    umber_pipeline_builder_add_first_pass (builder, "zero-initialize");
  if (umber_request_get_specializations (request)[0] != NULL)
    umber_pipeline_builder_add_first_pass (builder, "specialize");
  FOREACH_PAIR (pair, options, LIST_SET)
    if (!umber_pipeline_builder_set_option (builder, pair->name, pair->value, error))
      {
        blame_pair (pair, error);
        return NULL;
      }

  pipeline = umber_pipeline_builder_build (builder, error);
  if (pipeline == NULL || options->target != NULL || is_for_cpu (pipeline))
    return g_steal_pointer (&pipeline);

  if (!umber_pipeline_builder_load_json (builder, "{\"backend\": [\"cpu\", \"interpreter\"]}", error))
    return NULL;
  return umber_pipeline_builder_build (builder, error);
}

/* Running */

static Status
check_stage (const Options *options,
             UmberStage     stage)
{
  if (stage == UMBER_STAGE_FRAGMENT && options->stage != stage)
    return fail_usage ("a pixel shader needs --size WxH");
  if (stage == UMBER_STAGE_VERTEX && options->stage != stage)
    return fail_usage ("a vertex shader needs --vertices N");
  if (stage == UMBER_STAGE_COMPUTE && options->stage != stage && options->stage != UMBER_STAGE_NONE)
    return fail_usage ("a compute shader takes --groups, not --size or --vertices");
  return STATUS_DONE;
}

/* Each file takes one thing, and so does standard output. */
static Status
check_paths (const Options *options,
             gboolean      *has_standard_output)
{
  g_autoptr (GHashTable) paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (List list = LIST_SAVE; list <= LIST_SAVE_OUTPUT; list++)
    FOREACH_PAIR (pair, options, list)
      {
        *has_standard_output |= g_str_equal (pair->value, "-");
        if (!g_hash_table_add (paths, g_canonicalize_filename (pair->value, NULL)))
          return fail_usage ("'%s' is written twice", pair->value);
      }
  return STATUS_DONE;
}

static void
add_inputs (UmberFileSet      *inputs,
            const char *const *paths)
{
  for (; *paths != NULL; paths++)
    umber_file_set_add (inputs, *paths);
}

static Status
fail_with (const Options *options,
           const GError  *error)
{
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return fail ("the shader did not end within the --timeout of %g s", options->timeout);
  return fail ("%s", error->message);
}

static Status
run_result (const Options *options,
            UmberPipeline *pipeline,
            UmberResult   *result,
            GArray        *snapshots,
            GCancellable  *cancellable)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (UmberExecutable) executable = umber_result_create_executable (result, NULL, &error);
  g_autoptr (UmberFileSet) inputs = umber_file_set_new ();
  g_autoptr (GPtrArray) things = NULL;
  g_autofree char *printed = NULL;
  UmberReflection *reflection = umber_result_get_reflection (result);
  gboolean has_standard_output = FALSE, has_ended;

  if (executable == NULL)
    return fail_with (options, error);
  if (check_stage (options, umber_executable_get_stage (executable)) != STATUS_DONE ||
      check_paths (options, &has_standard_output) != STATUS_DONE)
    return STATUS_BAD_USAGE;

  add_inputs (inputs, umber_result_get_dependencies (result));
  add_inputs (inputs, umber_pipeline_get_dependencies (pipeline));
  if ((things = things_load (options, reflection, inputs, &error)) == NULL ||
      !set_up (executable, options, reflection, things, &error) ||
      (options->check_passes && !check_passes (options, snapshots, things, cancellable, &error)))
    return fail_with (options, error);

  /* What was printed before a timeout may say why. */
  has_ended = launch (executable, options, cancellable, &error);
  printed = umber_executable_take_printed (executable);
  if (has_standard_output)
    fputs (printed, stderr);
  else if (print (printed) != STATUS_DONE)
    return STATUS_BAD_INPUT;

  return has_ended && things_save (things, inputs, &error) ? STATUS_DONE : fail_with (options, error);
}

static Status
run (const Options *options,
     GCancellable  *cancellable)
{
  g_autoptr (UmberRequest) request = make_request (options);
  g_autoptr (GArray) snapshots = snapshots_new ();
  g_autoptr (UmberPipeline) pipeline = NULL;
  g_autoptr (UmberResult) result = NULL;
  g_autoptr (GError) error = NULL;

  if (!umber_request_validate (request, &error))
    return fail_usage ("%s", error->message);

  if ((pipeline = make_pipeline (options, request, &error)) != NULL)
    result = options->check_passes
               ? umber_pipeline_trace (pipeline, request, cancellable, take_snapshot, snapshots, &error)
               : umber_pipeline_compile (pipeline, request, cancellable, &error);
  if (result == NULL)
    return fail_with (options, error);

  print_diagnostics (result);
  if (!umber_result_get_succeeded (result))
    return STATUS_BAD_INPUT;
  return run_result (options, pipeline, result, snapshots, cancellable);
}

int
main (int    argc,
      char **argv)
{
  g_autoptr (GArray) pairs = g_array_sized_new (FALSE, FALSE, sizeof (Pair), 1);
  Options options = { .pairs = pairs };
  Status status = options_read (&options, argc, argv);
  Timer timer;

  if (status != STATUS_DONE)
    return status;
  if (options.help)
    return print (run_usage);

  timer_start (&timer, options.timeout);
  status = run (&options, timer.cancellable);
  timer_end (&timer);
  return status;
}
