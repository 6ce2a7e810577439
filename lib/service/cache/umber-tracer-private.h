/* Serves a thread's compiles their files, and writes down each one's trail: the places where it
 * looked, with or without success, and the features that ran.
 *
 * A trail holds questions and no answers. Its state is the digest of the answers that they have in
 * this batch. If a request and a pipeline are the same as before, and so is the state of the trail
 * that they left, then another compile would ask the same and give the same. */

#pragma once

#include "umber-registry.h"
#include "umber-snapshot-private.h"

typedef struct _UmberTracer UmberTracer;

UmberTracer *umber_tracer_new (UmberSnapshot *snapshot, UmberRegistry *registry,
                               gboolean keeps_trails);
void umber_tracer_free (UmberTracer *self);

/* Starts a trail. The flags say whether other compiles may read the same files. */
void umber_tracer_begin (UmberTracer *self, UmberRequest *request, gboolean shares_source,
                         gboolean shares_includes);
/* The tracer owns the trail, and gives equal ones as one. */
GBytes *umber_tracer_end (UmberTracer *self);

/* NULL if the state cannot be known: a file is unreadable, or a feature has no build ID, as none of
 * an application's own has. */
const UmberDigest *umber_tracer_get_state (UmberTracer *self, GBytes *trail);
