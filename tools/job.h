/* One shader on its way from a request to files. Every subcommand compiles through this, so they
 * all give the same bytes. */

#pragma once

#include "command.h"

#define DEFAULT_PIPELINE "vulkan"

typedef struct
{
  UmberRequest *request;
  UmberPipeline *pipeline;
  UmberPipeline *unstripped; /* gives the reflection, if the pipeline strips names */

  /* Any of these may be NULL. */
  char *output;
  char *reflect;
  char *depfile;
  gboolean make_folders;

  gboolean succeeded;
  GString *messages;
} Job;

void job_clear (Job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Job, job_clear)

/* Takes "NAME" or "NAME=VALUE". */
void request_add_define_word (UmberRequest *request, const char *word);

/* The serializer whose extension the output has, or NULL. */
const char *job_guess_target (const Job *job);
gboolean job_build_pipelines (Job *job, UmberPipelineBuilder *builder, gboolean strip,
                              GError **error);

/* Prints nothing, so any thread may call. */
void job_run (Job *job);
Status job_report (const Job *job);
