/* Writes a shader's files so that none is ever seen half-written, and none replaces an input. */

#pragma once

#include <glib.h>

typedef struct
{
  const char *path; /* "-" is standard output */
  GBytes *contents;
} Output;

/* A set of files, which knows each by whatever name it is reached. */
typedef GHashTable FileSet;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FileSet, g_hash_table_unref)

FileSet *file_set_new (void);
void file_set_add (FileSet *set, const char *path);

/* Nothing is replaced until all have been written in full. */
gboolean write_outputs (const Output *outputs, guint n_outputs, FileSet *inputs,
                        gboolean make_folders, GError **error);
