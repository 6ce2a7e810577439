/* Reads whole files, up to a limit. Both the library and the command link this in. */

#pragma once

#include <glib.h>
#include <sys/stat.h>

#define UMBER_MAX_FILE_MIB 256

/* A zero byte follows the data. A file is read and never mapped, since an editor may truncate it
 * meanwhile. @status may be NULL. */
GBytes *umber_read_file (const char *path, struct stat *status, GError **error);

/* The same text for all the names of one file. */
char *umber_identify_file (const struct stat *status);

/* "cannot VERB 'PATH': CAUSE", from errno. Returns FALSE. */
gboolean umber_set_file_error (GError **error, const char *verb, const char *path);

/* @name as seen from the folder that holds the file @anchor. Its backslashes are separators. */
char *umber_path_beside (const char *anchor, const char *name);

/* What follows the last dot of the file's own name, or "". */
const char *umber_path_get_extension (const char *path);
/* In any letter case. @extensions may be NULL. */
gboolean umber_extensions_contain (const char *const *extensions, const char *extension);
