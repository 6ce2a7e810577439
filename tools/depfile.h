/* The files that a shader depends on, for build systems. */

#pragma once

#include <glib.h>

/* A rule that Make and Ninja both read. It fails for a name that they cannot. */
GBytes *format_depfile (const char *target, const char *const *dependencies, GError **error);
