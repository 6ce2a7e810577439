/* Writes a shader's files so that none is ever seen half-written. */

#pragma once

#include <glib.h>

typedef struct
{
  const char *path; /* "-" is standard output */
  GBytes *contents;
} Output;

/* Nothing is replaced until all have been written in full, and no file in @inputs ever is. */
gboolean write_outputs (const Output *outputs, guint n_outputs, const char *const *inputs,
                        gboolean make_folders, GError **error);
