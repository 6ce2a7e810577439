/* One compile in progress. Each function returns FALSE when it must stop: with an error for a
 * fault of Umber's or a plugin's, and without one for a bad shader. */

#pragma once

#include "umber-backend.h"
#include "umber-context-private.h"
#include "umber-pipeline-private.h"

typedef struct
{
  UmberPipeline *pipeline;
  UmberContext *context;
  GError **error; /* never NULL */
  UmberTraceFunc trace;
  gpointer trace_data;
} UmberRun;

/* A whole compile, which its caller takes through the phases: reading, the passes, and writing.
 * It must stay at one address, and on one thread. */
typedef struct
{
  UmberRun run;
  GError *cause;
  guint n_phases_run;
} UmberCompile;

gboolean umber_compile_begin (UmberCompile *self, UmberPipeline *pipeline, UmberRequest *request,
                              GCancellable *cancellable, GError **error);
/* Runs the next phase, and says whether another follows. */
gboolean umber_compile_advance (UmberCompile *self);
UmberResult *umber_compile_end (UmberCompile *self, GError **error);

/* The work of a front end or a serializer, and that of a back end or a serializer. */
gboolean umber_run_read (const UmberRun *run, const UmberInstance *input);
gboolean umber_run_write (const UmberRun *run, const UmberInstance *target);
gboolean umber_run_pass (const UmberRun *run, const UmberInstance *pass);

/* umber-run-lower.c: brings the module within what the back end accepts, or refuses it. */
gboolean umber_run_lower (const UmberRun *run);

/* umber-run-survey.c. Adds the passes for the ops that the back end lacks, and says whether there
 * are any. If it lacks none, sets @accepted to the module's revision, to spare the check a walk. */
gboolean umber_run_find_lowerings (const UmberRun *run, GPtrArray *lowerings, guint64 *accepted);
gboolean umber_run_check_accepted (const UmberRun *run, guint64 accepted);
gboolean umber_run_check_stages (const UmberRun *run);

/* umber-signature.c */
gboolean umber_backend_accepts (UmberBackend *backend, UmberModule *module, UmberOp op,
                                UmberType result, UmberType operand);

/* umber-run-watch.c: what comes after @feature has changed the module. */
gboolean umber_run_validate (const UmberRun *run, UmberFeature *feature);
/* What UMBER_DEBUG and a trace ask for. */
gboolean umber_run_watch (const UmberRun *run, UmberFeature *feature);
