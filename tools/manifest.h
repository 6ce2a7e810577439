/* A batch's manifest, read into jobs. */

#pragma once

#include "job.h"

/* An array of Job, one for each shader. All is checked that can be without reading a source. */
GArray *read_manifest (const char *path, GError **error);
