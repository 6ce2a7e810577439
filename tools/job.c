/* Builds a job's pipelines, compiles it, and gathers its messages and outputs. */

#include "job.h"

#include <stdio.h>
#include <stdlib.h>

#include "header.h"
#include "spirv-listing.h"
#include "umber-depfile.h"

void
job_clear (Job *job)
{
  g_clear_object (&job->request);
  g_clear_object (&job->pipeline);
  g_clear_object (&job->unstripped);
  g_clear_object (&job->client);
  g_clear_object (&job->description);
  g_clear_object (&job->unstripped_description);
  g_free (job->output);
  g_free (job->reflect);
  g_free (job->depfile);
  g_free (job->header);
  g_free (job->header_variable);
  g_free (job->listing);
  g_free (job->message_file);
  g_clear_pointer (&job->dependencies, g_ptr_array_unref);
  g_bytes_unref (job->code);
  g_bytes_unref (job->reflection);
  if (job->messages != NULL)
    g_string_free (job->messages, TRUE);
}

void
request_add_define_word (UmberRequest *request,
                         const char   *word)
{
  const char *equals = strchr (word, '=');
  g_autofree char *name = g_strndup (word, strcspn (word, "="));

  umber_request_add_define (request, name, equals != NULL ? equals + 1 : NULL);
}

static char *
resolve_path (const char *path)
{
  char *real = realpath (path, NULL);

  return real != NULL ? real : g_canonicalize_filename (path, NULL);
}

static gboolean
is_same_file (const char *a,
              const char *b)
{
  g_autofree char *first = NULL;
  g_autofree char *second = NULL;

  if (a == NULL || b == NULL || g_str_has_prefix (a, "/dev/"))
    return FALSE;

  first = resolve_path (a);
  second = resolve_path (b);
  return g_str_equal (first, second);
}

gboolean
job_outputs_collide (const Job *job)
{
  const char *paths[] = {
    job->output, job->reflect, job->depfile, job->header, job->listing, job->message_file,
  };

  for (guint i = 0; i < G_N_ELEMENTS (paths); i++)
    for (guint j = 0; j < i; j++)
      if (is_same_file (paths[i], paths[j]))
        return TRUE;
  return FALSE;
}

static void
add_first_passes (const Job            *job,
                  UmberPipelineBuilder *builder,
                  Also                  also)
{
  if (also & ALSO_ZERO_INITIALIZE)
    umber_pipeline_builder_add_first_pass (builder, "zero-initialize");
  if (umber_request_get_specializations (job->request)[0] != NULL)
    umber_pipeline_builder_add_first_pass (builder, "specialize");
}

void
job_describe_pipelines (Job                  *job,
                        UmberPipelineBuilder *builder,
                        UmberPipelineBuilder *twin,
                        Also                  also)
{
  job->description = g_object_ref (builder);
  add_first_passes (job, builder, also);
  if (also & ALSO_STRIP)
    umber_pipeline_builder_add_pass (builder, "strip");

  if ((also & ALSO_STRIP) && job->reflect != NULL)
    {
      job->unstripped_description = g_object_ref (twin);
      add_first_passes (job, twin, also);
    }
}

gboolean
job_build_pipelines (Job                   *job,
                     UmberPipelineBuilder  *builder,
                     Also                   also,
                     GError               **error)
{
  gboolean strip = (also & ALSO_STRIP) != 0;

  add_first_passes (job, builder, also);
  if (strip && job->reflect != NULL &&
      (job->unstripped = umber_pipeline_builder_build (builder, error)) == NULL)
    return FALSE;

  if (strip)
    umber_pipeline_builder_add_pass (builder, "strip");
  job->pipeline = umber_pipeline_builder_build (builder, error);
  return job->pipeline != NULL;
}

static UmberResult *
compile (const Job             *job,
         UmberPipeline         *pipeline,
         UmberPipelineBuilder  *description,
         GError               **error)
{
  if (job->client != NULL)
    return umber_client_compile (job->client, description, job->request, NULL, error);
  return umber_pipeline_compile (pipeline, job->request, NULL, error);
}

static GBytes *
reflect (const Job    *job,
         UmberResult  *result,
         GError      **error)
{
  g_autoptr (UmberResult) unstripped = NULL;
  char *json;

  if (job->unstripped != NULL || job->unstripped_description != NULL)
    {
      unstripped = compile (job, job->unstripped, job->unstripped_description, error);
      if (unstripped == NULL)
        return NULL;
      if (umber_result_get_succeeded (unstripped))
        result = unstripped;
    }

  json = umber_reflection_to_json (umber_result_get_reflection (result));
  return g_bytes_new_take (json, strlen (json));
}

/* Fails the job, if there is an @error. */
static void
add_error (Job          *job,
           const GError *error)
{
  const char *name = umber_request_get_name (job->request);

  if (error == NULL)
    return;

  /* An error about a file names the file, and one about a pipeline is not the shader's. */
  if (error->domain == G_FILE_ERROR ||
      g_error_matches (error, UMBER_ERROR, UMBER_ERROR_INVALID_PIPELINE))
    name = NULL;
  append_message (job->messages, UMBER_SEVERITY_ERROR, name, error->message);
  job->succeeded = FALSE;
}

static void
add_dependencies (Job               *job,
                  const char *const *paths)
{
  for (; *paths != NULL; paths++)
    g_ptr_array_add (job->dependencies, g_strdup (*paths));
}

/* In DXC's words, which build scripts parse. The first of @paths is the source. */
static void
show_includes (Job               *job,
               const char *const *paths)
{
  for (guint i = 0; paths[0] != NULL && paths[i + 1] != NULL; i++)
    g_string_append_printf (job->messages, "; Opening file [%s], stack top [%u]\n", paths[i + 1], i);
}

static void
job_compile (Job *job)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (UmberResult) result = NULL;

  job->messages = g_string_new (NULL);
  job->dependencies = g_ptr_array_new_null_terminated (4, g_free, TRUE);
  result = compile (job, job->pipeline, job->description, &error);
  if (result != NULL)
    {
      if (job->shows_includes)
        show_includes (job, umber_result_get_dependencies (result));
      append_diagnostics (job->messages, result);
      add_dependencies (job, umber_result_get_dependencies (result));
      job->succeeded = umber_result_get_succeeded (result);
    }
  add_dependencies (job, job->client != NULL
                           ? umber_pipeline_builder_get_dependencies (job->description)
                           : umber_pipeline_get_dependencies (job->pipeline));
  if (job->response_files != NULL)
    add_dependencies (job, (const char *const *) job->response_files->pdata);

  if (job->succeeded)
    job->code = g_bytes_ref (umber_result_get_code (result));
  if (job->succeeded && job->reflect != NULL)
    job->reflection = reflect (job, result, &error);
  add_error (job, error);
}

static void
job_list_inputs (const Job    *job,
                 UmberFileSet *inputs)
{
  for (guint i = 0; i < job->dependencies->len; i++)
    umber_file_set_add (inputs, job->dependencies->pdata[i]);
}

/* As in DXC, a rule without an output is for the source. */
static const char *
get_rule_target (const Job *job)
{
  if (job->output != NULL)
    return job->output;
  return job->header != NULL ? job->header : umber_request_get_name (job->request);
}

static void
job_write (Job          *job,
           UmberFileSet *inputs)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) rule = NULL;
  g_autoptr (GBytes) header = NULL;
  g_autoptr (GBytes) listing = NULL;
  UmberOutput outputs[5];
  guint n_outputs = 0;

  if (!job->succeeded)
    return;
  if (job->depfile != NULL)
    rule = umber_format_depfile (get_rule_target (job),
                                 (const char *const *) job->dependencies->pdata, &error);
  if (job->header != NULL)
    header = format_header (job->header_variable, job->code);
  if (job->listing != NULL)
    listing = format_spirv_listing (job->code);

  /* The code comes last: once a build system sees it, the rest is there too. */
  if (job->reflect != NULL)
    outputs[n_outputs++] = (UmberOutput) { job->reflect, job->reflection };
  if (job->depfile != NULL)
    outputs[n_outputs++] = (UmberOutput) { job->depfile, rule };
  if (job->header != NULL)
    outputs[n_outputs++] = (UmberOutput) { job->header, header };
  if (job->listing != NULL)
    outputs[n_outputs++] = (UmberOutput) { job->listing, listing };
  if (job->output != NULL)
    outputs[n_outputs++] = (UmberOutput) { job->output, job->code };

  if (error == NULL)
    umber_write_outputs (outputs, n_outputs, inputs, FALSE, &error);
  add_error (job, error);
}

void
job_run (Job *job)
{
  g_autoptr (UmberFileSet) inputs = umber_file_set_new ();

  job_compile (job);
  job_list_inputs (job, inputs);
  job_write (job, inputs);
}

static Status
write_messages (const Job *job)
{
  g_autoptr (GBytes) text = g_bytes_new (job->messages->str, job->messages->len);
  g_autoptr (UmberFileSet) inputs = umber_file_set_new ();
  g_autoptr (GError) error = NULL;

  /* A compile that never started has not listed its source. */
  umber_file_set_add (inputs, umber_request_get_name (job->request));
  job_list_inputs (job, inputs);
  if (!umber_write_outputs (&(UmberOutput) { job->message_file, text }, 1, inputs, FALSE, &error))
    {
      fputs (job->messages->str, stderr);
      return fail ("%s", error->message);
    }
  return job->succeeded ? STATUS_DONE : fail ("the errors are in '%s'", job->message_file);
}

Status
job_report (const Job *job)
{
  if (job->message_file != NULL)
    return write_messages (job);

  fputs (job->messages->str, stderr);
  return job->succeeded ? STATUS_DONE : STATUS_BAD_INPUT;
}
