/* Finds files as Windows would, for includes that were written there. */

#pragma once

#include <glib.h>

/* The regular file whose path is @path but for the case of ASCII letters after its first @n_exact
 * bytes. NULL without an error means that there is none, and with one that there are several. */
char *umber_find_in_any_case (const char *path, gsize n_exact, GError **error);
