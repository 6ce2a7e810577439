/* One shader on its way from a request to files. "compile" and "dxc" both go through this, so
 * they give the same bytes. */

#pragma once

#include "command.h"
#include "umber-output.h"

#define DEFAULT_PIPELINE "vulkan"

typedef struct
{
  UmberRequest *request;
  UmberPipeline *pipeline;
  UmberPipeline *unstripped; /* gives the reflection, if the pipeline strips names */

  /* With a server, descriptions stand for those two pipelines. */
  UmberClient *client;
  UmberPipelineBuilder *description;
  UmberPipelineBuilder *unstripped_description;

  /* Any of these may be NULL. */
  char *output;
  char *reflect;
  char *depfile;
  char *header;
  char *header_variable;
  char *listing;
  char *message_file;
  GPtrArray *response_files; /* not owned */
  gboolean shows_includes;

  /* What the compile gave. */
  GPtrArray *dependencies;
  GBytes *code;
  GBytes *reflection;

  gboolean succeeded;
  GString *messages;
} Job;

void job_clear (Job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Job, job_clear)

/* Takes "NAME" or "NAME=VALUE". */
void request_add_define_word (UmberRequest *request, const char *word);

gboolean job_outputs_collide (const Job *job);

/* The passes that a command's own words add to any pipeline. */
typedef enum
{
  ALSO_STRIP = 1 << 0,
  ALSO_ZERO_INITIALIZE = 1 << 1,
} Also;

/* For a job that has a client. The job keeps the builders, which describe the same pipeline; the
 * second may be NULL unless the job both strips and reflects. */
void job_describe_pipelines (Job *job, UmberPipelineBuilder *builder, UmberPipelineBuilder *twin,
                             Also also);
gboolean job_build_pipelines (Job *job, UmberPipelineBuilder *builder, Also also,
                              GError **error);

/* Compiles, and writes the files. */
void job_run (Job *job);

/* Prints the messages, or writes them to their file. */
Status job_report (const Job *job);
