/* The files of one compile: its source, and what that includes. */

#pragma once

#include "umber-request.h"

typedef struct _UmberSources UmberSources;

/* Reads the source. The request must outlive the result. */
UmberSources *umber_sources_new (UmberRequest *request, GError **error);
void umber_sources_free (UmberSources *self);

GBytes *umber_sources_get_main (UmberSources *self);
/* As umber_context_read_include(). */
GBytes *umber_sources_include (UmberSources *self, const char *name, const char *includer,
                               gboolean angled, const char **path, gboolean *case_differs,
                               GError **error);

/* Each file that was read, once, in the order of reading. */
char **umber_sources_dup_dependencies (UmberSources *self);

/* A copy with a zero byte after its data, as every source has. */
GBytes *umber_copy_terminated (GBytes *bytes);
