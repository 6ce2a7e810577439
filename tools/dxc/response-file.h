/* A word "@FILE" on a command line stands for the words in that file. */

#pragma once

#include <glib.h>

/* Adds the files' paths, which point into @words, to @files. */
char **expand_response_files (char **words, GPtrArray *files, GError **error);
