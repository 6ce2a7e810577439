#include "job.h"

#include <stdio.h>

#include "depfile.h"
#include "output.h"

void
job_clear (Job *job)
{
  g_clear_object (&job->request);
  g_clear_object (&job->pipeline);
  g_clear_object (&job->unstripped);
  g_free (job->output);
  g_free (job->reflect);
  g_free (job->depfile);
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

const char *
job_guess_target (const Job *job)
{
  UmberFeature *serializer = NULL;

  if (job->output != NULL)
    serializer = umber_registry_find_for_file (umber_registry_get_default (),
                                               UMBER_FEATURE_SERIALIZER, job->output);
  return serializer != NULL ? umber_feature_get_name (serializer) : NULL;
}

gboolean
job_build_pipelines (Job                   *job,
                     UmberPipelineBuilder  *builder,
                     gboolean               strip,
                     GError               **error)
{
  if (strip && job->reflect != NULL &&
      (job->unstripped = umber_pipeline_builder_build (builder, error)) == NULL)
    return FALSE;

  if (strip)
    umber_pipeline_builder_add_pass (builder, "strip");
  job->pipeline = umber_pipeline_builder_build (builder, error);
  return job->pipeline != NULL;
}

static void
add_message (Job        *job,
             const char *text)
{
  if (job->messages == NULL)
    job->messages = g_string_new (NULL);
  g_string_append (job->messages, text);
}

static void
add_diagnostics (Job        *job,
                 GListModel *diagnostics)
{
  for (guint i = 0; i < g_list_model_get_n_items (diagnostics); i++)
    {
      g_autoptr (UmberDiagnostic) diagnostic = g_list_model_get_item (diagnostics, i);
      g_autofree char *text = umber_diagnostic_format (diagnostic);

      add_message (job, text);
    }
}

static GBytes *
reflect (const Job    *job,
         UmberResult  *result,
         GError      **error)
{
  g_autoptr (UmberResult) unstripped = NULL;
  char *json;

  if (job->unstripped != NULL)
    {
      unstripped = umber_pipeline_compile (job->unstripped, job->request, NULL, error);
      if (unstripped == NULL)
        return NULL;
      if (umber_result_get_succeeded (unstripped))
        result = unstripped;
    }

  json = umber_reflection_to_json (umber_result_get_reflection (result));
  return g_bytes_new_take (json, strlen (json));
}

static gboolean
write_result (const Job    *job,
              UmberResult  *result,
              GError      **error)
{
  const char *const *dependencies = umber_result_get_dependencies (result);
  g_autoptr (GBytes) reflection = NULL;
  g_autoptr (GBytes) rule = NULL;
  Output outputs[3];
  guint n_outputs = 0;

  if (job->reflect != NULL && (reflection = reflect (job, result, error)) == NULL)
    return FALSE;
  if (job->depfile != NULL && (rule = format_depfile (job->output, dependencies, error)) == NULL)
    return FALSE;

  /* The code comes last: once a build system sees it, the rest is there too. */
  if (reflection != NULL)
    outputs[n_outputs++] = (Output) { job->reflect, reflection };
  if (rule != NULL)
    outputs[n_outputs++] = (Output) { job->depfile, rule };
  if (job->output != NULL)
    outputs[n_outputs++] = (Output) { job->output, umber_result_get_code (result) };

  return write_outputs (outputs, n_outputs, dependencies, job->make_folders, error);
}

void
job_run (Job *job)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (UmberResult) result = NULL;

  result = umber_pipeline_compile (job->pipeline, job->request, NULL, &error);
  if (result != NULL)
    {
      add_diagnostics (job, umber_result_get_diagnostics (result));
      job->succeeded = umber_result_get_succeeded (result) && write_result (job, result, &error);
    }

  if (error != NULL)
    {
      /* An error about a file names the file. */
      const char *subject = error->domain == G_FILE_ERROR ? "umber"
                                                          : umber_request_get_name (job->request);
      g_autofree char *text = g_strdup_printf ("%s: error: %s\n", subject, error->message);

      add_message (job, text);
    }
}

Status
job_report (const Job *job)
{
  if (job->messages != NULL)
    fputs (job->messages->str, stderr);
  return job->succeeded ? STATUS_DONE : STATUS_BAD_INPUT;
}
