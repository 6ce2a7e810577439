/* Makes a failing program small enough to read. */

#pragma once

#include <glib.h>

typedef gboolean (*FailsFunc) (const char *text, gpointer data);

/* Takes instructions out of the IR in @text for as long as it stays valid and @fails holds. */
char *reduce (const char *text, FailsFunc fails, gpointer data);
