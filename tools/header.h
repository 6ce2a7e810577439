/* Code as an array in a C header. */

#pragma once

#include <glib.h>

gboolean is_c_identifier (const char *name);

/* @variable must be an identifier. */
GBytes *format_header (const char *variable, GBytes *code);
